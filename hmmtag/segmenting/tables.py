"""The compiled form of a context segmenter, and the lattice that is read from it.

A slot says what follows a character: 0 a cut, 1 more of the word. Two slots make a BMES label, so
a state of three is a pair of labels, and an edge of four is a trigram of them.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints, ranges
from hmmtag.hashing import HashTable
from hmmtag.hmm.context import FORBIDDEN, STEPS, ContextLattice
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.numbering import Numbering
from hmmtag.segmenting.gaps import Gaps, rule_gaps
from hmmtag.text.characters import (
    CASED,
    DIGIT,
    LETTER,
    SIGN,
    CharacterTable,
    has,
    kind_of,
    plain,
    plain_codes,
)
from hmmtag.text.text import Text, runs

ORDER, STATES, EDGES = 3, 8, 16
EDGE, UNSEEN, FIRST_CHARACTER = 1, 2, 3  # the numbers of characters

# A labelling of a trigram is one number: its bonus, with the edge that earns it in the spare bits.
# Most trigrams have just one, which is their value in the hash table. The value of any other is
# the negative of such a number, made of where its labellings are listed and how many there are.
EDGE_BITS = 4

SLOTS_OF_LABEL = np.array([0b01, 0b11, 0b10, 0b00])  # B, M, E, S: the slots before and after
LABEL_OF_SLOTS = SLOTS_OF_LABEL.argsort()

_WINDOW = 5 << 15


class SegmenterTables(NamedTuple):
    characters: str  # folded, in the order of their numbers
    fallbacks: Ints
    spaced_letters: bool  # whether cased letters are guests here, folded and kept together
    beside_guests: Bools  # (2, characters): which were in a word just before one, and just after
    word_length: float  # the corpus's mean
    state_scores: Ints  # (rows, STATES): a row for each character, then for each pair seen
    pairs: Numbering  # two characters -> row
    trigrams: HashTable  # the row of the last two characters, and the one before
    labellings: Ints


def fold(character: str, spaced_letters: bool) -> str:
    """A character as the model sees it: all digits are alike, and so are all letters of guests."""
    kind = kind_of(character)
    if kind & DIGIT:
        return "0"
    return "a" if kind & CASED and spaced_letters else plain(character)


def trigram_keys(rows: Ints, before: Ints, characters: int) -> Ints:
    keys: Ints = rows * characters + before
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
        numbers |= {chr(a): numbers.get(chr(b), UNSEEN) for a, b in tables.fallbacks.tolist()}
        self._numbers = CharacterTable(
            lambda character: numbers.get(fold(character, tables.spaced_letters), UNSEEN), np.int32
        )

    def symbols(self, text: Text) -> Ints:
        return self._numbers(text.codes)

    def gaps(self, text: Text, symbols: Ints) -> Gaps:
        """Also hides the signs within words, lest the comma of 1,200 pass for a pause."""
        gaps = rule_gaps(text, symbols == UNSEEN, self.tables.spaced_letters)
        if self.tables.spaced_letters and text.present & CASED:
            self._part_from_guests(gaps, text, symbols)
        inner = (gaps.joined[:-1] & gaps.joined[1:] & has(text.kinds[1:], SIGN)).nonzero()[0] + 1
        inner = inner.compress(plain_codes(text.codes.take(inner)) != ord("."))
        symbols[inner] = symbols.take(inner - 1)
        return gaps

    def _part_from_guests(self, gaps: Gaps, text: Text, symbols: Ints) -> None:
        """A Latin letter shares a word only with what it did in the corpus: 卡拉OK, not A和B."""
        starts, ends = runs(has(text.kinds, CASED))
        for seen, places, others in zip(
            self.tables.beside_guests, (starts - 1, ends - 1), (starts - 1, ends), strict=True
        ):
            strange = has(text.kinds.take(others), LETTER) & ~seen.take(symbols.take(others))
            gaps.cut[places[strange & ~gaps.joined.take(places)]] = True

    def stream(self, symbols: Ints, gaps: Gaps) -> Stream:
        return Stream(
            len(symbols), _WINDOW, STEPS, lambda lanes: self._lattice(lanes, symbols, gaps)
        )

    def cuts(self, path: Ints) -> Bools:
        cuts: Bools = path == 0
        return cuts

    def path(self, symbols: Ints, cuts: Bools) -> Ints:
        return (~cuts).view(np.int8)

    def _lattice(self, lanes: Lanes, symbols: Ints, gaps: Gaps) -> ContextLattice:
        tables, (_, steps, width) = self.tables, lanes
        count = len(tables.characters) + FIRST_CHARACTER
        characters = lanes.fold(symbols, EDGE, history=2).astype(np.int64)
        rows = tables.pairs(characters[1:-1] * count + characters[2:])
        np.maximum(rows, characters[2:], out=rows)  # an unseen pair gets its last character's row

        edges = np.empty((steps, 2, STATES, width), np.int32)
        by_state = tables.state_scores.take(rows, axis=0, mode="clip").transpose(0, 2, 1).copy()
        edges[:] = by_state[:, None]
        cells = edges.ravel()

        # An unseen trigram adds 0 to edge 0, which is quicker than leaving it out.
        values = tables.trigrams(trigram_keys(rows, characters[:-2], count)).ravel()
        places = (np.arange(steps)[:, None] * (EDGES * width) + np.arange(width)).ravel()
        several = (values < 0).nonzero()[0]
        lists = -values.take(several)
        values[several] = 0
        sizes = (lists & EDGES - 1) + 1
        listed = tables.labellings.take(ranges(lists >> EDGE_BITS, sizes))
        for where, labellings in ((places.take(several).repeat(sizes), listed), (places, values)):
            bonus = labellings.astype(np.int32)
            edge = bonus & EDGES - 1
            bonus -= edge
            edge *= width
            where += edge
            np.add.at(cells, where, bonus)

        edges = edges.reshape(steps, 2, STATES // 2, 2, width)
        for slot, ruled_out in enumerate((gaps.joined, gaps.cut)):
            lane, step = np.divmod(ruled_out[lanes.start : lanes.stop].nonzero()[0], steps)
            edges[step, :, :, slot, lane] = FORBIDDEN
        return ContextLattice(lanes, edges, ORDER)
