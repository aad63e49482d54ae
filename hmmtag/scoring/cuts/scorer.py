"""The compiled form of a context segmenter, and the lattice that is read from it.

A slot says what follows a character: 0 a cut, 1 more of the word. Two slots make a BMES label, so
a state is a character's label, and an edge is that and the label before.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.numbering import Numbering
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.packed import FORBIDDEN, ORDER, STEPS, ContextLattice
from hmmtag.hmm.viterbi import best_path
from hmmtag.scoring.cuts.gaps import Gaps, rule_gaps
from hmmtag.scoring.cuts.joins import Fold, Joiner, Joins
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
from hmmtag.text.text import Excerpt, Text

LABELS, EDGES = 4, 8
EDGE, UNSEEN, FIRST_CHARACTER = 1, 2, 3  # the numbers of characters

SLOTS_OF_LABEL = np.array([0b01, 0b11, 0b10, 0b00])  # B, M, E, S: the slots before and after
LABEL_OF_SLOTS = SLOTS_OF_LABEL.argsort()

_CEILINGS = np.array([-FORBIDDEN, FORBIDDEN], np.int32)  # of an edge that is open, or ruled out
_WINDOW = 5 << 15
_STEPS = 2 * STEPS  # there are lanes enough, and confidence has fewer seams to mend


class SegmenterTables(NamedTuple):
    characters: str  # folded, in the order of their numbers
    fallbacks: Ints
    spaced_letters: bool  # whether cased letters are guests here, folded and kept together
    joins: Joins
    word_length: float  # the corpus's mean
    pairs: Numbering  # two characters -> their row of `scores`
    scores: Ints  # (rows, EDGES): a row for each character, then for each pair seen
    trigrams: HashTable  # a pair's row and the character before it -> a row of `bonuses`
    bonuses: Ints  # (rows, EDGES); row 0 is all zeros


def fold(character: str, spaced_letters: bool) -> str:
    """A character as the model sees it: all digits are alike, and so are all letters of guests."""
    kind = kind_of(character)
    if kind & DIGIT:
        return "0"
    return "a" if kind & CASED and spaced_letters else plain(character)


def folding(fallbacks: Ints, spaced_letters: bool) -> Fold:
    """`fold`, and then the fallback to Simplified."""
    simpler = dict(zip(*fallbacks.T.tolist(), strict=True))
    return cache(lambda character: fold(character, spaced_letters).translate(simpler))


def trigram_keys(rows: Ints, before: Ints, characters: int) -> Ints:
    keys: Ints = rows * characters + before
    return keys


class ContextScorer:
    """Scores cuts by the trigram model."""

    exact = False
    unseen = UNSEEN
    lead = 1  # at the cut
    state_labels = LABEL_OF_SLOTS

    def __init__(self, tables: SegmenterTables) -> None:
        self.tables = tables
        self.word_length, self.fallbacks = tables.word_length, tables.fallbacks
        numbers = {character: n for n, character in enumerate(tables.characters, FIRST_CHARACTER)}
        numbers |= {" ": EDGE, "\n": EDGE}
        folded = folding(tables.fallbacks, tables.spaced_letters)
        self._numbers = CharacterTable(lambda each: numbers.get(folded(each), UNSEEN), np.int32)
        self._joiner = Joiner(tables.joins, folded, tables.spaced_letters)

    def normalised(self, text: Text) -> Excerpt:
        return text.normalised()

    def read(self, text: Text) -> tuple[Ints, Gaps]:
        """The signs within words are hidden, lest the comma of 1,200 pass for a pause."""
        symbols = self._numbers(text.codes)
        gaps = rule_gaps(text, self._joiner.parted(text), self.tables.spaced_letters)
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
        count = len(tables.characters) + FIRST_CHARACTER
        characters = lanes.fold(symbols, EDGE, history=ORDER).astype(np.int64)
        rows = tables.pairs(characters[1:-1] * count + characters[2:])
        np.maximum(rows, characters[2:], out=rows)  # an unseen pair gets its last character's row

        trigrams = tables.trigrams(trigram_keys(rows, characters[:-2], count))
        scores = tables.scores.take(rows, axis=0, mode="clip")
        scores += tables.bonuses.take(trigrams, axis=0, mode="clip")
        edges = scores.transpose(0, 2, 1).astype(np.int32, order="C").reshape(steps, 2, 2, 2, width)
        for slot, ruled_out in enumerate((gaps.joined, gaps.cut)):
            ceilings = _CEILINGS.take(lanes.fold(ruled_out))[:, None, None]
            np.minimum(edges[:, :, :, slot], ceilings, out=edges[:, :, :, slot])
        return ContextLattice(lanes, edges)
