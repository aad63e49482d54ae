"""Scoring tags with a model's base alone: the textbook first-order HMM."""

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.model.base import UNSEEN, Base, require_possible
from hmmtag.scoring.protocol import Placed, Tokens
from hmmtag.scoring.tags.layout import place
from hmmtag.text.text import Spans, Text


class PlainScorer:
    exact = True

    def __init__(self, base: Base) -> None:
        self.base = base

    def place(self, tokens: Tokens, forced: Ints | None) -> Placed:
        positions, edges = place(tokens.offsets)
        symbols = np.zeros(edges[-1] + 1, np.int64)
        symbols[positions] = self.base.number(tokens.typed.words(tokens.typed_spans))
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
            symbols,
            lambda slots: slots - 1,
            lambda: symbols[positions] == UNSEEN,
        )

    def check(self, placed: Placed, path: Ints, text: Text, words: Spans) -> None:
        if not path.take(placed.positions).all():
            require_possible(placed.stream, placed.symbols, text, words, placed.positions)
