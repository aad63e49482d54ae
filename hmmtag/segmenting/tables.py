"""The compiled form of a context segmenter, and the lattice that is read from it.

A slot says what follows a character: 0 a cut, 1 more of the word. Two slots make a BMES label, so
a state of three is a pair of labels, and an edge of four is a trigram of them.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints
from hmmtag.hashing import look_up
from hmmtag.hmm.context import FORBIDDEN, POINTER_BITS, ContextLattice
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.segmenting.gaps import Gaps, rule_gaps
from hmmtag.text.characters import (
    CASED,
    DIGIT,
    SIGN,
    CharacterTable,
    has,
    kind_of,
    plain,
    plain_codes,
)
from hmmtag.text.text import Text

ORDER, STATES, EDGES = 3, 8, 16
EDGE, UNSEEN, FIRST_CHARACTER = 1, 2, 3  # the numbers of characters

# A value in `trigrams` is a bonus, then the edge that earns it, then whether there is another.
EDGE_SHIFT, BONUS_SHIFT = 1, 5

SLOTS_OF_LABEL = np.array([0b01, 0b11, 0b10, 0b00])  # B, M, E, S: the slots before and after
LABEL_OF_SLOTS = SLOTS_OF_LABEL.argsort()

_WINDOW = 1 << 17


class SegmenterTables(NamedTuple):
    characters: str  # folded, in the order of their numbers
    fallbacks: Ints
    spaced_letters: bool  # whether cased letters are guests here, folded and kept together
    word_length: float  # the corpus's mean
    state_scores: Ints  # (rows, STATES): a row for each character, then for each pair seen
    pairs: Ints  # hash table: two characters -> row
    trigrams: Ints  # hash table: the row of the last two characters, and the one before


def fold(character: str, spaced_letters: bool) -> str:
    """A character as the model sees it: all digits are alike, and so are all letters of guests."""
    kind = kind_of(character)
    if kind & DIGIT:
        return "0"
    return "a" if kind & CASED and spaced_letters else plain(character)


def trigram_keys(rows: Ints, before: Ints, characters: int) -> Ints:
    """The keys of first labellings. A trigram's others follow, one by one."""
    keys: Ints = (rows * characters + before) * EDGES
    return keys


class ContextScorer:
    """Scores cuts by the trigram model."""

    unseen = UNSEEN
    lead = 1  # a word's positions begin this far before its first character: at the cut
    state_labels = np.tile(LABEL_OF_SLOTS, 2)

    def __init__(self, tables: SegmenterTables) -> None:
        self.tables = tables
        numbers = {character: n for n, character in enumerate(tables.characters, FIRST_CHARACTER)}
        numbers |= {" ": EDGE, "\n": EDGE}
        numbers |= {chr(a): numbers[chr(b)] for a, b in tables.fallbacks.tolist()}
        self._numbers = CharacterTable(
            lambda character: numbers.get(fold(character, tables.spaced_letters), UNSEEN), np.int32
        )

    def symbols(self, text: Text) -> Ints:
        return self._numbers(text.codes)

    def gaps(self, text: Text, symbols: Ints) -> Gaps:
        """Also hides the signs within words, lest the comma of 1,200 pass for a pause."""
        gaps = rule_gaps(text, symbols == UNSEEN, self.tables.spaced_letters)
        inner = (gaps.joined[:-1] & gaps.joined[1:] & has(text.kinds[1:], SIGN)).nonzero()[0] + 1
        inner = inner.compress(plain_codes(text.codes.take(inner)) != ord("."))
        symbols[inner] = symbols.take(inner - 1)
        return gaps

    def stream(self, symbols: Ints, gaps: Gaps) -> Stream:
        return Stream(len(symbols), _WINDOW, lambda lanes: self._lattice(lanes, symbols, gaps))

    def cuts(self, path: Ints) -> Bools:
        cuts: Bools = path == 0
        return cuts

    def path(self, symbols: Ints, cuts: Bools) -> Ints:
        return (~cuts).view(np.int8)

    def _lattice(self, lanes: Lanes, symbols: Ints, gaps: Gaps) -> ContextLattice:
        tables, (_, steps, width) = self.tables, lanes
        count = len(tables.characters) + FIRST_CHARACTER
        characters = lanes.fold(symbols, EDGE, history=2).astype(np.int64)
        pairs = look_up(tables.pairs, characters[1:-1] * count + characters[2:])
        rows = np.maximum(pairs, characters[2:])  # an unseen pair gets its last character's row

        edges = np.empty((steps, 2, STATES // 2, 2, width), np.int32)
        by_state = tables.state_scores.take(rows, axis=0).reshape(steps, width, -1, 2)
        edges[:, 0] = by_state.transpose(0, 2, 3, 1)
        for slot, ruled_out in enumerate((lanes.fold(gaps.joined), lanes.fold(gaps.cut, True))):
            edges[:, 0, :, slot] += (ruled_out * np.int32(FORBIDDEN))[:, None]
        edges[:, 1] = edges[:, 0]

        # An unseen trigram adds 0 to edge 0, which is quicker than leaving it out.
        keys = trigram_keys(rows, characters[:-2], count).ravel()
        places = (np.arange(steps)[:, None] * (EDGES * width) + np.arange(width)).ravel()
        while len(keys):
            values = look_up(tables.trigrams, keys)
            edge = values >> EDGE_SHIFT & EDGES - 1
            bonus = (values >> BONUS_SHIFT << POINTER_BITS).astype(np.int32)
            np.add.at(edges.ravel(), places + edge * width, bonus)
            others = (values & 1).astype(bool).nonzero()[0]
            keys, places = keys.take(others) + 1, places.take(others)
        return ContextLattice(lanes, edges, ORDER)
