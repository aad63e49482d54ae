"""Turning spans of text into 64-bit keys, so that words are looked up without making strings."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from hmmtag.compute.arrays import Ints, offsets_of, ranges
from hmmtag.text.characters import CharacterTable, plain, plain_codes
from hmmtag.text.text import Spans, codes_of

_BASE = 0x5851F42D4C957F2D
_OVER_SQUARE = np.array(pow(_BASE, -2, 1 << 64), np.uint64).view(np.int64)
_SLICE = 1 << 18
_SPARSE = 12  # characters of text for each span
MAX_LENGTH = 256  # a longer span has the key of its first characters

lower_codes = CharacterTable(lambda character: ord(plain(character).lower()[0]), np.int32)


@cache
def _powers(bits: int) -> tuple[Ints, Ints]:
    """The first 2**bits powers of the base, and of its inverse modulo 2**64."""
    factors = np.array([[_BASE], [pow(_BASE, -1, 1 << 64)]], np.uint64).view(np.int64)
    powers, inverses = factors.repeat(1 << bits, axis=1).cumprod(axis=1)
    inverses *= _BASE
    inverses *= _BASE
    return powers, inverses


class Spelling:
    """The polynomial hash of any span of some code points, from their running sums.

    >>> cat, at, again = Spelling(np.array([99, 97, 116, 97, 116])).keys(
    ...     np.array([0, 1, 3]), np.array([3, 3, 5])
    ... )
    >>> bool(at == again != cat)
    True
    """

    def __init__(self, codes: Ints) -> None:
        self._powers, self._inverses = _powers(len(codes).bit_length())
        self._sums = np.zeros(len(codes) + 1, np.int64)
        np.add.accumulate(self._powers[: len(codes)] * codes, out=self._sums[1:])

    def keys(self, starts: Ints, ends: Ints) -> Ints:
        keys: Ints = self._sums.take(ends)
        keys -= self._sums.take(starts)
        keys *= self._inverses.take(starts)
        return keys

    def pairs(self, count: int) -> Ints:
        """The keys of the first `count` spans of two characters, without a gather."""
        keys: Ints = (self._sums[2 : count + 2] - self._sums[:count]) * self._inverses[:count]
        return keys

    def extended(self, starts: Ints, ends: Ints, tails: Ints) -> Ints:
        """The keys of these spans, each followed by the string whose key is in `tails`."""
        shifts = self._inverses.take(starts, mode="clip") * self._powers.take(ends, mode="clip")
        keys = self.keys(starts, ends)
        keys += tails * shifts * _OVER_SQUARE
        return keys


def keys_of(codes: Ints, spans: Spans, fold: CharacterTable = plain_codes) -> Ints:
    """The key of each span once its characters are folded. The spans are in order of start."""
    ends = np.minimum(spans.ends, spans.starts + MAX_LENGTH)
    if len(ends) * _SPARSE < len(codes):  # quicker copied out of the text
        lengths = ends - spans.starts
        if lengths.sum() <= _SLICE:
            bounds = offsets_of(lengths)
            return Spelling(fold(codes.take(ranges(spans.starts, lengths)))).keys(
                bounds[:-1], bounds[1:]
            )
    if len(codes) <= _SLICE:
        return Spelling(fold(codes)).keys(spans.starts, ends)
    keys = np.empty(len(ends), np.int64)
    first = 0
    while first < len(keys):
        offset = spans.starts[first]
        here = slice(first, spans.starts.searchsorted(offset + _SLICE))
        spelling = Spelling(fold(codes[offset : ends[here].max()]))
        keys[here] = spelling.keys(spans.starts[here] - offset, ends[here] - offset)
        first = here.stop
    return keys


def name_keys(names: Sequence[str], fold: CharacterTable = lower_codes) -> Ints:
    """The keys of some strings that are already normalised."""
    bounds = offsets_of(np.fromiter(map(len, names), np.int64, len(names)))
    return keys_of(codes_of("".join(names)), Spans(bounds[:-1], bounds[1:]), fold)


def spellings(codes: Ints, fold: CharacterTable) -> Iterator[tuple[int, int, Spelling]]:
    """Slices of a long text: offset, size, and a `Spelling` of the spans that start there."""
    for offset in range(0, len(codes), _SLICE):
        spelling = Spelling(fold(codes[offset : offset + _SLICE + MAX_LENGTH]))
        yield offset, min(_SLICE, len(codes) - offset), spelling
