"""The compiled form of a context segmenter, and the lattice that is read from it.

A slot says what follows a character: 0 a cut, 1 more of the word. Two slots make a BMES label, so
a state is a character's label, and an edge is that and the label before.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, constants
from hmmtag.compute.fours import add_overlapping, in_fours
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
_ROW = np.dtype((np.void, 2 * EDGES))
(_POINTER_BITS,) = constants(POINTER_BITS, kind=np.int32)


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
        self._numbers = alphabet.numbering()
        self._base, self._first_tail = constants(alphabet.size, tables.first_tail)
        self._long_scores = in_fours(tables.long_scores[:, ::-1])
        self._joiner = Joiner(tables.joins, alphabet.folding(), alphabet.spaced_letters)

    def normalised(self, text: Text) -> Excerpt:
        return text.normalised()

    def read(self, text: Text) -> tuple[Ints, Gaps]:
        """The signs within words are hidden, lest the comma of 1,200 pass for a pause."""
        symbols = self._numbers(text.codes)
        gaps = rule_gaps(text, self._joiner.parted(text), self.alphabet.spaced_letters)
        if np.count_nonzero(gaps.joined):
            _hide_inner_signs(symbols, text, gaps.joined)
        return symbols, gaps

    def stream(self, symbols: Ints, gaps: Gaps) -> Stream:
        return Stream(
            len(symbols), _WINDOW, _STEPS, lambda lanes: self._lattice(lanes, symbols, gaps)
        )

    def best_cuts(self, stream: Stream, symbols: Ints, text: Text) -> Bools:
        return self.cuts(best_path(stream))

    def cuts(self, path: Ints) -> Bools:
        cuts: Bools = np.logical_not(path)
        return cuts

    def path(self, symbols: Ints, cuts: Bools) -> Ints:
        return (~cuts).view(np.int8)

    def _lattice(self, lanes: Lanes, symbols: Ints, gaps: Gaps) -> ContextLattice:
        tables, (_, steps, width) = self.tables, lanes
        around = lanes.surroundings(symbols, _MARGIN + 2, EDGE)
        rows = self._rows(around[:-2])
        scores = tables.scores.take(rows, axis=0)
        if len(firsts := (rows[_MARGIN:] >= self._first_tail).nonzero()[0]):
            self._add_long_words(scores, around[2:], firsts)
        # Rows are folded first, and then turned a step at a time, which the cache can hold.
        folded = scores[_MARGIN:-_MARGIN].reshape(width, steps, EDGES).view(_ROW).swapaxes(0, 1)
        edges = folded.copy().view(np.int16).swapaxes(1, 2).astype(np.int32, order="C")
        edges <<= _POINTER_BITS
        edges = edges.reshape(steps, 2, 2, 2, width)
        gaps.forbid(edges, lanes)
        return ContextLattice(lanes, edges)

    def _rows(self, symbols: Ints) -> Ints:
        """The row of each position from the third on."""
        pairs, newest = symbols[:-1] * self._base, symbols[2:]
        pairs += symbols[1:]
        triples = pairs[:-1] * self._base
        triples += newest
        rows = self.tables.trigrams(triples)
        np.maximum(rows, self.tables.pairs(pairs[1:]), out=rows)
        return np.maximum(rows, newest, out=rows)

    def _add_long_words(self, scores: Ints, symbols: Ints, firsts: Ints) -> None:
        """Add the scores of the words that end `_MARGIN` after any of `firsts`."""
        keys = keys_ending(symbols, firsts + _MARGIN, self.alphabet.size, LONGEST, SHORT + 1)
        kinds = self.tables.long_words(keys)
        if len(found := kinds.astype(bool).ravel().nonzero()[0]):
            added = self._long_scores.take(kinds.take(found), axis=0)
            add_overlapping(scores, firsts.take(found, mode="wrap"), added)


def _hide_inner_signs(symbols: Ints, text: Text, joined: Bools) -> None:
    """Give each sign within a word, except a full stop, the symbol of the character before it."""
    before = (joined[:-1] & joined[1:] & has(text.kinds[1:], SIGN)).nonzero()[0]
    if len(before):
        before = before.compress(plain_codes(text.codes[1:].take(before)) != ord("."))
        symbols[1:][before] = symbols.take(before)
