"""Scoring tags with a model's base alone: the textbook first-order HMM."""

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.model.base import UNSEEN, Base
from hmmtag.scoring.tags.layout import Placed, place
from hmmtag.text.text import Spans, Text


class PlainScorer:
    def __init__(self, base: Base) -> None:
        self.base = base

    def read(self, text: Text, words: Spans, offsets: Ints) -> Ints:
        return self.base.number(text.words(words))

    def place(self, words: Ints, offsets: Ints, forced: Ints | None) -> Placed:
        """The stream of what `read` gave. `forced` holds a word to one tag, where it is not -1."""
        positions, edges = place(offsets)
        symbols = np.zeros(edges[-1] + 1, np.int64)
        symbols[positions] = words
        if forced is None:
            stream = self.base.stream(symbols)
        else:
            tags = len(self.base.tables.start)
            limits = np.zeros_like(symbols)
            limits[positions] = forced + 1
            allowed = np.vstack([np.ones(tags, bool), np.eye(tags, dtype=bool)])
            stream = self.base.stream(symbols, limits, allowed)
        return Placed(
            stream,
            positions,
            edges,
            lambda slots: slots - 1,
            lambda: symbols[positions] == UNSEEN,
            symbols,
        )
