"""The compiled form of a context segmenter, and the lattice that is read from it.

A slot says what follows a character: 0 a cut, 1 more of the word. Two slots make a BMES label, so
a state is a character's label, and an edge is that and the label before.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.numbering import Numbering
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.packed import PER_NAT, POINTER_BITS, STEPS, ContextLattice
from hmmtag.hmm.viterbi import best_path
from hmmtag.scoring.cuts.alphabet import EDGE, LONGEST, SHORT, UNSEEN, Alphabet, keys_ending
from hmmtag.scoring.cuts.gaps import Gaps, rule_gaps
from hmmtag.scoring.cuts.joins import Joiner, Joins
from hmmtag.text.characters import (
    SIGN,
    has,
    plain_codes,
)
from hmmtag.text.text import Excerpt, Text

LABELS, EDGES = 4, 8

SLOTS_OF_LABEL = np.array([0b01, 0b11, 0b10, 0b00])  # B, M, E, S: the slots before and after
LABEL_OF_SLOTS = SLOTS_OF_LABEL.argsort()

_WINDOW = 5 << 15
_STEPS = 2 * STEPS  # there are lanes enough, and confidence has fewer seams to mend


_MARGIN = LONGEST - 1  # a listed word reaches so far to either side of a position
_BACKS = np.arange(LONGEST)
_EDGE_NUMBERS = np.arange(EDGES)


class SegmenterTables(NamedTuple):
    """A position takes the row of `scores` of the longest n-gram that ends there."""

    joins: Joins
    word_length: float  # the corpus's mean
    pairs: Numbering  # two characters -> their row
    trigrams: HashTable  # three characters -> their row
    scores: Ints  # (rows, EDGES), in 64ths of a nat: characters, then pairs, then trigrams
    first_tail: int  # the trigrams from this row on are each the end of some longer word
    long_words: HashTable  # a listed word of over three characters -> its kind
    long_scores: Ints  # (kinds, characters back from the last, EDGES); kind 0 is no word


def compact(logs: Floats) -> Ints:
    """Natural logarithms in 64ths, in 16 bits, with room for the five that make up a trigram's."""
    scaled = logs.clip(-100, 100)
    scaled *= PER_NAT >> POINTER_BITS
    scores: Ints = np.rint(scaled, out=scaled).astype(np.int16)
    return scores


class ContextScorer:
    """Scores cuts by the trigram model and the word lists."""

    exact = False
    unseen = UNSEEN
    lead = 1  # at the cut
    state_labels: Ints = LABEL_OF_SLOTS

    def __init__(self, alphabet: Alphabet, tables: SegmenterTables) -> None:
        self.alphabet, self.tables = alphabet, tables
        self.word_length, self.fallbacks = tables.word_length, alphabet.fallbacks
        self._numbers, self._size = alphabet.numbering(), alphabet.size
        self._joiner = Joiner(tables.joins, alphabet.folding(), alphabet.spaced_letters)

    def normalised(self, text: Text) -> Excerpt:
        return text.normalised()

    def read(self, text: Text) -> tuple[Ints, Gaps]:
        """The signs within words are hidden, lest the comma of 1,200 pass for a pause."""
        symbols = self._numbers(text.codes)
        gaps = rule_gaps(text, self._joiner.parted(text), self.alphabet.spaced_letters)
        inner = (gaps.joined[:-1] & gaps.joined[1:] & has(text.kinds[1:], SIGN)).nonzero()[0] + 1
        inner = inner.compress(plain_codes(text.codes.take(inner)) != ord("."))
        symbols[inner] = symbols.take(inner - 1)
        return symbols, gaps

    def stream(self, symbols: Ints, gaps: Gaps) -> Stream:
        return Stream(
            len(symbols), _WINDOW, _STEPS, lambda lanes: self._lattice(lanes, symbols, gaps)
        )

    def best_cuts(self, stream: Stream, symbols: Ints, text: Text) -> Bools:
        return self.cuts(best_path(stream))

    def cuts(self, path: Ints) -> Bools:
        cuts: Bools = path == 0
        return cuts

    def path(self, symbols: Ints, cuts: Bools) -> Ints:
        return (~cuts).view(np.int8)

    def _lattice(self, lanes: Lanes, symbols: Ints, gaps: Gaps) -> ContextLattice:
        tables, (_, steps, width) = self.tables, lanes
        around = lanes.surroundings(symbols, _MARGIN, EDGE)
        rows = self._rows(around[_MARGIN - 2 :])
        folded = rows[: steps * width].reshape(width, steps).T
        scores = tables.scores.take(folded, axis=0, mode="clip")
        edges = scores.transpose(0, 2, 1).astype(np.int32, order="C")
        edges <<= POINTER_BITS
        if len(lasts := (rows >= tables.first_tail).nonzero()[0]):
            self._add_long_words(edges, around, lasts)
        edges = edges.reshape(steps, 2, 2, 2, width)
        gaps.forbid(edges, lanes)
        return ContextLattice(lanes, edges)

    def _rows(self, symbols: Ints) -> Ints:
        """The row of each position from the third on."""
        pairs = symbols[:-1] * self._size + symbols[1:]
        rows = self.tables.trigrams(pairs[:-1] * self._size + symbols[2:])
        np.maximum(rows, self.tables.pairs(pairs[1:]), out=rows)
        return np.maximum(rows, symbols[2:], out=rows)

    def _add_long_words(self, edges: Ints, around: Ints, lasts: Ints) -> None:
        """Add to (steps, EDGES, lanes) the scores of the words that end at any of `lasts`."""
        steps, _, width = edges.shape
        kinds = self.tables.long_words(keys_ending(around, lasts + _MARGIN, self._size)[SHORT:])
        if not len(found := kinds.ravel().nonzero()[0]):
            return
        scores = self.tables.long_scores.take(kinds.take(found), axis=0).reshape(-1, EDGES)
        positions = (lasts.take(found % len(lasts))[:, None] - _BACKS).ravel()
        inside = ((positions >= 0) & (positions < steps * width)).nonzero()[0]
        lane, step = np.divmod(positions.take(inside), steps)
        cells = (step * (EDGES * width) + lane)[:, None] + _EDGE_NUMBERS * width
        np.add.at(edges.ravel(), cells.ravel(), scores.take(inside, axis=0).ravel())
