"""Scoring cuts with a model's base alone: the textbook HMM over B, M, E and S."""

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.viterbi import best_path
from hmmtag.model.base import UNSEEN, Base, require_possible
from hmmtag.scoring.cuts.gaps import Gaps, minimal_gaps
from hmmtag.text import bmes
from hmmtag.text.characters import SPACE, CharacterTable, kind_of
from hmmtag.text.text import Excerpt, Spans, Text

_ALLOWED = np.array([[True] * 4, bmes.CLOSES_WORD, ~bmes.CLOSES_WORD])  # free, cut, joined
_CUT_AFTER = np.append(True, bmes.CLOSES_WORD)  # by slot: the edge, then the labels


class PlainScorer:
    """Whitespace is an edge, so each run of characters is a sequence of its own."""

    exact = True
    unseen = UNSEEN
    word_length = 2.0  # it is compiled without its words
    fallbacks: Ints = np.zeros((0, 2), np.int64)
    lead = 0
    state_labels: Ints = np.arange(-1, len(bmes.LABELS))

    def __init__(self, base: Base) -> None:
        self.base = base
        self._numbers_from_1 = CharacterTable(
            lambda character: 1 if kind_of(character) & SPACE else base.number([character])[0] + 1,
            np.int32,
        )

    def normalised(self, text: Text) -> Excerpt:
        return Excerpt(text, None)

    def read(self, text: Text) -> tuple[Ints, Gaps]:
        return self._numbers_from_1(text.codes) - 1, minimal_gaps(text)

    def stream(self, symbols: Ints, gaps: Gaps) -> Stream:
        return self.base.stream(
            symbols, gaps.cut + np.uint8(2) * gaps.joined, _ALLOWED, force=False
        )

    def best_cuts(self, stream: Stream, symbols: Ints, text: Text) -> Bools:
        path = best_path(stream)
        if np.count_nonzero(path) < np.count_nonzero(symbols):
            places = symbols.nonzero()[0]
            require_possible(stream, symbols, text, Spans(places, places + 1), places)
        return self.cuts(path)

    def cuts(self, path: Ints) -> Bools:
        return _CUT_AFTER.take(path)

    def path(self, symbols: Ints, cuts: Bools) -> Ints:
        slots: Ints = (bmes.labels_between(np.roll(cuts, 1), cuts) + 1) * symbols.astype(bool)
        return slots
