"""The evidence in how a word looks, as keys: *chains* of them, each from general to specific."""

import numpy as np

from hmmtag.compute.arrays import Ints, Records, offsets_of, run_starts
from hmmtag.compute.hashing import HashTable, odd_constants
from hmmtag.scoring.tags import relatives
from hmmtag.scoring.tags.relatives import CUTS
from hmmtag.scoring.tags.words import (
    CASELESS,
    CASES,
    ENTRY,
    SMALL,
    WITHOUT_CASE,
    Words,
    caseless_form,
)
from hmmtag.text.characters import DIGIT, LOWER, SIGN, UPPER, CharacterTable, kind_of, plain
from hmmtag.text.spelling import MAX_LENGTH, Spelling

_SUFFIXES, _PREFIXES = 6, 4
# Each chain's name in `Settings`, and its levels. Only a model with word lists has the last.
CHAINS = {
    "suffixes": 1 + _SUFFIXES,
    "prefixes": _PREFIXES,
    "shape": 2,
    "stem": 2,
    "sibling": 2,
    "listed": 2,
}
WITHOUT_LISTS = len(CHAINS) - 1
_SPELLED = 3  # the chains that need no relatives

# The columns of a word's evidence are its key in any case, and then the levels.
_STARTS = dict(zip(CHAINS, offsets_of(np.array([*CHAINS.values()])) + 1, strict=False))
_PREFIX, _SHAPE, _RELATIVE, _LISTED = (_STARTS[c] for c in ("prefixes", "shape", "stem", "listed"))
_AFFIXES = _SHAPE - 1  # the parts before the stems


def _salts() -> Ints:
    """The factor of each level's key, for each case as written, then for caseless words."""
    columns = np.arange(1 + sum(CHAINS.values()))
    variant = np.arange(2 * CASES)[:, None]
    by_case = (columns < _PREFIX) | (columns >= _LISTED)
    variant = np.where(by_case, variant, variant // CASES * CASES)
    salts: Ints = odd_constants(3, len(columns)) + 2 * variant * 0x2545F491
    return salts


def _parts() -> Ints:
    """By a word's length, the starts and the ends of: nothing, its suffixes, prefixes and stems.

    The first stem is the word. A part that it is too short for is empty, and so has the key 0.
    """
    length = np.arange(MAX_LENGTH + 1)[:, None]
    suffix, prefix = np.arange(1 + _SUFFIXES), np.arange(1, 1 + _PREFIXES)
    stem = (length - np.arange(CUTS)).clip(0)
    ends = np.hstack([length * (suffix <= length), prefix * (prefix <= length), stem])
    starts = np.zeros_like(ends)
    starts[:, : 1 + _SUFFIXES] = (length - suffix).clip(0)
    return np.array([starts, ends])


def _shape(character: str) -> int:
    kind = kind_of(character)
    if kind & SIGN:
        return ord(plain(character))
    return ord("X" if kind & UPPER else "x" if kind & LOWER else "d" if kind & DIGIT else "h")


_SALTS = _salts()
_PARTS = _parts()
_AS_WRITTEN = np.where(np.arange(CASES) == CASELESS, SMALL, np.arange(CASES))
_shape_codes = CharacterTable(_shape, np.int32)


class Looks:
    """Some words, taken apart."""

    def __init__(self, words: Words) -> None:
        self.words = words
        bounds = _PARTS.take(words.lengths, axis=1) + words.starts[:, None]
        self._parts = parts = words.spelling.keys(*bounds)
        self.suffixes, self.stems = parts[:, :CUTS], parts[:, _AFFIXES:]
        self.lower = self.stems[:, 0]  # the key of each word in lower case

    def entries(self) -> Records:
        """Without candidates as yet."""
        entries = np.zeros(len(self.lower), ENTRY)
        entries["case"] = case = self.words.case
        entries["ending"] = (self.suffixes[:, 1] + self.suffixes[:, 2] >> 32) + _AS_WRITTEN.take(
            case
        )
        return entries

    def evidence(self, shelves: HashTable, chains: int) -> Ints:
        """The key (n, columns) of each piece of evidence about each word, or 0 if it has none."""
        words, related = self.words, chains - _SPELLED
        keys = np.empty((len(self.lower), _RELATIVE + 2 * related), np.int64)
        keys[:, 1:_SHAPE] = self._parts[:, :_AFFIXES]
        keys[:, 1] = 1  # the case alone
        keys[:, _SHAPE] = shape = _shape_keys(words)
        keys[:, _SHAPE + 1] = shape + np.minimum(words.lengths, 6)
        keys[:, _RELATIVE::2], keys[:, _RELATIVE + 1 :: 2] = relatives.look_up(
            shelves, related, words, self.stems, self.suffixes
        )
        variants = words.case + CASES * words.caseless
        keys *= _SALTS[:, : keys.shape[1]].take(variants, axis=0)
        keys[:, 0] = caseless_form(self.lower)
        return keys


def in_any_case(entries: Records) -> Records:
    """The entries that these words would have in a line of one case."""
    copies, case = entries.copy(), WITHOUT_CASE.take(entries["case"])
    copies["ending"] += _AS_WRITTEN.take(case) - _AS_WRITTEN.take(entries["case"])
    copies["case"] = case
    return copies


def listed_keys(answers: Ints) -> Ints:
    """The most specific keys (n, cases) of words with these answers from the word lists."""
    keys: Ints = relatives.found(answers, answers * 0).specific[:, None] * _SALTS[:, _LISTED + 1]
    return keys


def _shape_keys(words: Words) -> Ints:
    """`Anti-lock` has the shape `Xx-x`, and `1,200` has `d,d`."""
    shape = _shape_codes(words.codes)
    if np.count_nonzero(words.caseless):
        shape[(shape == ord("X")) & words.caseless.repeat(words.lengths)] = ord("x")
    kept = run_starts(shape)
    kept[words.starts] = True
    bounds = offsets_of(kept).take(words.offsets)
    return Spelling(shape.compress(kept)).keys(bounds[:-1], bounds[1:])
