"""Building output as bytes from columns of many short strings, with no loop over them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of


class Pieces(NamedTuple):
    """Byte strings: number `i` is `lengths[i]` bytes of `pool`, from `starts[i]`."""

    pool: Ints
    starts: Ints
    lengths: Ints

    def select(self, chosen: Ints | slice) -> "Pieces":
        return Pieces(self.pool, self.starts[chosen], self.lengths[chosen])

    def scattered(self, marked: Bools) -> "Pieces":
        """These pieces in the marked rows, and nothing in the others."""
        starts, lengths = np.zeros((2, len(marked)), np.int64)
        starts[marked], lengths[marked] = self.starts, self.lengths
        return Pieces(self.pool, starts, lengths)


_GULP = 16  # bytes

Column = Pieces | bytes  # bytes stand for the same piece in every row


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def pieces_of(strings: Sequence[str]) -> Pieces:
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    return Pieces(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(lengths)[:-1], lengths)


@cache
def _four_digits() -> Ints:
    """0000 to 9999, each as the four bytes of one number."""
    digits = np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + ord("0")
    packed: Ints = digits.astype(np.uint8).view(np.uint32).ravel()
    return packed


def numbers(values: Ints, width: int = 1) -> Pieces:
    """Non-negative integers in decimal, padded with zeros to `width`.

    >>> join([numbers(np.array([7, 0, 12345])), b" "]).pool.tobytes()
    b'7 0 12345 '
    """
    longest = max(len(str(values.max(initial=0))), width)
    lengths = np.full(len(values), width)
    for digits in range(width, longest):
        lengths += values >= 10**digits
    groups = np.empty((len(values), -(-longest // 4)), np.uint32)
    for place in reversed(range(groups.shape[1])):
        higher = values // 10_000
        groups[:, place] = _four_digits().take(values - higher * 10_000)
        values = higher
    ends = np.arange(1, len(groups) + 1) * (4 * groups.shape[1])
    return Pieces(groups.view(np.uint8).ravel(), ends - lengths, lengths)


def join(columns: Sequence[Column], rows: int = 1) -> Pieces:
    """Each row's pieces joined. The new pool is exactly the rows, in order.

    The number of `rows` matters only if every column is constant.

    >>> join([pieces_of(["a", "", "cat"]), b"/", pieces_of(["X", "Y", "Z"])]).pool.tobytes()
    b'a/X/Ycat/Z'
    """
    lengths: Ints = np.zeros(rows, np.int64)
    shifts = []
    for column in columns:
        shifts.append(lengths)
        lengths = lengths + (len(column) if isinstance(column, bytes) else column.lengths)
    offsets = offsets_of(lengths)
    if not len(lengths):
        return Pieces(np.zeros(0, np.uint8), lengths, lengths)
    pool = np.empty(offsets[-1] + _GULP, np.uint8)
    for index, (column, shift) in enumerate(zip(columns, shifts, strict=True)):
        places = offsets[:-1] + shift if index else offsets[:-1]
        if isinstance(column, bytes):
            if column:
                _records(pool, len(column))[places] = np.void(column)
        else:
            _copy(column, pool, places) if index else _copy_first(column, pool, places)
    return Pieces(pool[:-_GULP], offsets[:-1], lengths)


def _copy_first(pieces: Pieces, pool: Ints, places: Ints) -> None:
    """Into an empty pool, a piece can be moved in one gulp, whatever its length.

    numpy assigns in order, so the excess is overwritten by later rows or by the other columns.
    """
    source, starts, lengths = pieces
    if len(source) > 8 * _GULP * len(starts):  # not worth a padded copy of the source
        _copy(pieces, pool, places)
        return
    source = np.append(source, np.zeros(_GULP, np.uint8))
    _records(pool, _GULP)[places] = _records(source, _GULP)[starts]
    longer = (lengths > _GULP).nonzero()[0]
    rest = Pieces(source, starts.take(longer) + _GULP, lengths.take(longer) - _GULP)
    _copy(rest, pool, places.take(longer) + _GULP)


def _records(pool: Ints, size: int) -> Ints:
    """A view whose element `i` is the `size` bytes from `pool[i]` on, to move them in one go."""
    return np.ndarray(len(pool) - size + 1, f"V{size}", pool, 0, (1,))


def _copy(pieces: Pieces, pool: Ints, places: Ints) -> None:
    """Copy as many bytes of every piece as the shortest has, then do the same with what is left.

    That pays while a round finishes many pieces. The rest go in groups of like length: a piece of
    `size` to `2 * size` bytes is two moves of `size`, one from each end.
    """
    _, starts, lengths = pieces

    def move(starts: Ints, places: Ints, size: int) -> None:
        if size:
            _records(pool, size)[places] = _records(pieces.pool, size)[starts]

    while len(lengths):
        size = int(lengths.min())
        left = (lengths > size).nonzero()[0]
        if 4 * len(left) > 3 * len(lengths):
            break
        move(starts, places, size)
        starts, places = starts.take(left) + size, places.take(left) + size
        lengths = lengths.take(left) - size
    for bits in range(int(lengths.max(initial=0)).bit_length()):
        group = (lengths >> bits == 1).nonzero()[0]
        if len(group):
            sources, targets = starts.take(group), places.take(group)
            extra = lengths.take(group) - (1 << bits)
            move(sources, targets, 1 << bits)
            move(sources + extra, targets + extra, 1 << bits)
