"""A segmenter's characters as numbers, and runs of them as keys."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.compute.hashing import odd_constants
from hmmtag.text.characters import CASED, DIGIT, CharacterTable, kind_of, plain
from hmmtag.text.text import string_of

EDGE, UNSEEN, FIRST_CHARACTER = 1, 2, 3  # the numbers of characters
SHORT = 3  # characters; the key of a run of up to so many is exact, and a longer one's is a hash
LONGEST = 8  # characters in a listed word that can add to a score

Fold = Callable[[str], str]


def fold(character: str, spaced_letters: bool) -> str:
    """A character as the model sees it: all digits are alike, and so are all letters of guests."""
    if "\u4e00" <= character <= "\u9fff":  # thousands of these are met in any Chinese text
        return character
    kind = kind_of(character)
    if kind & DIGIT:
        return "0"
    return "a" if kind & CASED and spaced_letters else plain(character)


def as_characters(symbols: list[str]) -> str:
    """A character for each of a model's symbols. The class of an address is read as a letter."""
    return "".join("a" if len(symbol) > 1 else symbol for symbol in symbols)


class Alphabet(NamedTuple):
    characters: str  # folded, in the order of their numbers
    fallbacks: Ints
    spaced_letters: bool  # whether cased letters are guests here, folded and kept together

    @property
    def size(self) -> int:
        return len(self.characters) + FIRST_CHARACTER

    def folding(self) -> Fold:
        """`fold`, and then the fallback to Simplified."""
        simpler: dict[str, str] = dict(zip(*map(string_of, self.fallbacks.T), strict=True))

        def folded(character: str) -> str:
            return simpler.get(usual := fold(character, self.spaced_letters), usual)

        return folded

    def numbering(self) -> CharacterTable:
        numbers = dict(zip(self.characters, range(FIRST_CHARACTER, self.size), strict=True))
        numbers |= {" ": EDGE, "\n": EDGE}
        folded = self.folding()
        return CharacterTable(lambda each: numbers.get(folded(each), UNSEEN), np.int32)


def keys_ending(
    symbols: Ints, lasts: Ints, size: int, length: int = LONGEST, shortest: int = 1
) -> Ints:
    """The keys (lengths, lasts) of the runs of `shortest` to `length` symbols that end at `lasts`.

    A short run's key has its symbols as digits, with the alphabet's `size` as the base.

    >>> keys_ending(np.array([3, 4, 5]), np.array([2]), 10, 3).tolist()
    [[5], [45], [345]]
    """
    backs, factors = _place_values(size, shortest, length)
    keys: Ints = factors.dot(symbols.take(lasts - backs))
    return keys


@cache
def _place_values(size: int, shortest: int, length: int) -> tuple[Ints, Ints]:
    factors = np.append(size ** np.arange(SHORT), odd_constants(12, LONGEST - SHORT))
    return np.arange(length)[:, None], np.tril(factors)[shortest - 1 : length, :length]
