"""What the context tagger knows of a word: its keys, its case and its candidate tags."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, Records, constants, offsets_of, ranges
from hmmtag.compute.hashing import odd_constants
from hmmtag.text.characters import DIGIT, LETTER, LOWER, UPPER, CharacterTable, plain_codes
from hmmtag.text.simplified import with_fallbacks
from hmmtag.text.spelling import MAX_LENGTH, Spelling, lower_codes
from hmmtag.text.text import Spans, Text

SLOTS = 4  # the most tags that a word may take

# A word is CASELESS where case says nothing: in a line, or a corpus, that has only one.
SMALL, CAPITALISED, CAPITALS, CASELESS, NUMERIC, SYMBOLIC, EDGE_CASE = range(7)
CASES = 7

# One record, so that a word is one gather. Roles are as in `keying`, and 0 is the edge's.
ENTRY = np.dtype(
    [
        ("roles", np.int32, SLOTS),
        ("scores", np.int16, SLOTS),  # in 64ths of a nat
        ("ending", np.int32),  # a key of its case and its last two characters
        ("size", np.uint8),  # how many slots it fills
        ("case", np.uint8),
        ("known", np.bool_),
        ("final", np.bool_),  # whether it is punctuation that ends sentences
    ],
    align=True,
)
EDGE_ENTRY = np.array([(0, 0, 1, 1, EDGE_CASE, True, False)], ENTRY)

(_CASELESS_SALT,) = constants(*odd_constants(1, 1))
_KINDS = 128  # enough for every bit that `_case` tests


def _case(first: int, anywhere: int) -> int:
    if first & DIGIT:
        return NUMERIC
    if not anywhere & LETTER:
        return NUMERIC if anywhere & DIGIT else SYMBOLIC
    if first & UPPER:
        return CAPITALISED if anywhere & LOWER else CAPITALS
    return SMALL


_CASE_ROWS = {bit: [_case(bit, kinds) for kinds in range(_KINDS)] for bit in (0, DIGIT, UPPER)}
_CASE_OF = np.array([_CASE_ROWS[first & DIGIT or first & UPPER] for first in range(_KINDS)][:64])
WITHOUT_CASE = np.array([CASELESS] * 4 + [NUMERIC, SYMBOLIC])


class Folds(NamedTuple):
    """A model's spelling of characters, as written and in lower case."""

    written: CharacterTable
    lower: CharacterTable

    @classmethod
    def of(cls, fallbacks: Ints) -> "Folds":
        return cls(with_fallbacks(fallbacks, plain_codes), with_fallbacks(fallbacks, lower_codes))


class Words:
    """Some words, copied end to end out of their text, to be taken apart."""

    def __init__(self, text: Text, spans: Spans, caseless: Bools, folds: Folds) -> None:
        self.caseless = caseless
        self.lengths = np.minimum(spans.ends - spans.starts, MAX_LENGTH)
        self.offsets = offsets_of(self.lengths)
        self.starts = self.offsets[:-1]
        places = ranges(spans.starts, self.lengths)
        self.codes = text.codes.take(places)
        self.spelling = Spelling(folds.lower(self.codes))
        kinds = text.kinds.take(places)
        self.initials = kinds.take(self.starts)
        anywhere = np.bitwise_or.reduceat(kinds, self.starts)
        case = _CASE_OF[self.initials & 63, anywhere & _KINDS - 1]
        self.case = np.where(caseless, WITHOUT_CASE.take(case), case)


def caseless_form(lower: Ints) -> Ints:
    """The vocabulary's key for all the spellings of a word together."""
    form: Ints = lower * _CASELESS_SALT
    return form


def joined(entries: list[Records]) -> Records:
    """`concatenate`, but as plain words of memory: it copies records field by field."""
    return np.concatenate([each.view(np.int64) for each in entries]).view(ENTRY)
