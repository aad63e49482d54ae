"""A read-only hash table from int64 keys to small integers, held in one flat array.

It is a *perfect* hash table: keys fall into small buckets, and each bucket has a one-byte seed
that sends its keys to cells of their own. So a look-up has no loop, and the table is small enough
for much of it to stay in the processor's cache, which is what decides its speed. The seed of an
empty bucket sends every key to the first cell, so many absent keys never leave the cache.

    array:  | bucket shift | number of cells | cells ... | seeds, a byte each ... |
    cell:   | value: 27 bits, signed | the key's low 37 bits |

Keys below 2**37 are told apart exactly, and a wider key that is absent finds a value once in 2**37
look-ups.
"""

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, constants
from hmmtag.errors import HmmtagError

_KEY_BITS = 37
_VALUE_LIMIT = 1 << (63 - _KEY_BITS)
_HEADER = 2  # words before the cells

_KEY, _VALUE_SHIFT, _ONE, _SIGN_BIT = constants((1 << _KEY_BITS) - 1, _KEY_BITS, 1, 63)
(_HALF,) = constants(32, kind=np.uint64)
_SIGNED, _UNSIGNED = np.dtype(np.int64), np.dtype(np.uint64)


def odd_constants(seed: int, count: int) -> Ints:
    """Arbitrary odd int64 values, the same on every machine, to scatter keys with."""
    values = np.arange(1000 * seed + 1, 1000 * seed + 1 + count, dtype=np.uint64)
    for _ in range(3):
        values *= np.uint64(0x9E3779B97F4A7C15)
        values ^= values >> _HALF
    return values.view(np.int64) | 1


_SCATTER = odd_constants(0, 257).view(np.uint64)  # one for each seed, and one for the buckets
_TO_BUCKET, _EMPTY = np.array(_SCATTER[256]), 255
_SCATTER[_EMPTY] = 0


class HashTable:
    """Called with keys, it gives their values. All its state is in `array`."""

    def __init__(self, array: Ints) -> None:
        self.array = array
        self._shift, self._size = map(np.array, array[:_HEADER].view(np.uint64))
        self.cells = array[_HEADER : _HEADER + array[1]]
        self.seeds = array[_HEADER + array[1] :].view(np.uint8)

    def __reduce__(self) -> tuple[type, tuple[Ints]]:
        return HashTable, (self.array,)

    def __call__(self, keys: Ints) -> Ints:
        """The value of each int64 key, or 0 where it is absent. `keys` may have any shape."""
        unsigned = keys.view(_UNSIGNED)
        scatter = _SCATTER.take(self.seeds.take(self.buckets(unsigned)))
        values = self.cells.take(self.places(unsigned, scatter))
        found = np.bitwise_xor(values, keys, scatter.view(_SIGNED))
        found &= _KEY
        found -= _ONE
        found >>= _SIGN_BIT  # all ones where the key matches
        values >>= _VALUE_SHIFT
        values &= found
        return values

    def buckets(self, keys: Ints) -> Ints:
        """The top bits of a product depend on every bit of the key."""
        buckets: Ints = keys * _TO_BUCKET
        buckets >>= self._shift
        return buckets.view(_SIGNED)

    def places(self, keys: Ints, scatter: Ints) -> Ints:
        """The top half of a product, scaled to the number of cells. It overwrites `scatter`."""
        scatter *= keys
        scatter >>= _HALF
        scatter *= self._size
        scatter >>= _HALF
        return scatter.view(_SIGNED)


def build_table(keys: Ints, values: Ints) -> HashTable:
    """The table of these distinct keys.

    >>> build_table(np.array([7, 9]), np.array([-1, 5]))(np.array([9, 8, 7])).tolist()
    [5, 0, -1]
    """
    if len(values) and abs(values).max() >= _VALUE_LIMIT:
        raise HmmtagError(f"a table is over the limit of {_VALUE_LIMIT:,} entries")
    keys = np.ascontiguousarray(keys, np.int64)
    entries = values.astype(np.int64) << _VALUE_SHIFT | keys & _KEY
    bucket_bits, size = max(len(keys) * 2 // 3, 4).bit_length(), len(keys) * 4 // 3 + 16
    for _ in range(4):  # the first try all but always succeeds
        array = np.zeros(_HEADER + size + (1 << bucket_bits) // 8, np.int64)
        array[:_HEADER] = 64 - bucket_bits, size
        if _fill(table := HashTable(array), keys.view(_UNSIGNED), entries):
            return table
        bucket_bits, size = bucket_bits + 1, size * 2
    raise AssertionError("the keys of a hash table must be distinct")


def _fill(table: HashTable, keys: Ints, entries: Ints) -> bool:
    """Find the seeds. All buckets of a size try one seed together, the fullest buckets first."""
    cells, seeds = table.cells, table.seeds
    buckets = table.buckets(keys)
    sizes = np.minimum(np.bincount(buckets), 4).astype(np.uint8).take(buckets)
    taken: Bools = np.zeros(len(cells), bool)
    # No seed can move the key 0, so the first cell is kept for it.
    taken[0], cells[0], sizes[keys == 0] = True, entries[keys == 0].sum(), 0
    claims = np.empty(len(cells), np.int32)
    seeds.fill(_EMPTY)
    seeds[buckets] = 0  # and from then on, the one after the last that failed
    for size in (4, 3, 2, 1):
        waiting = (sizes == size).nonzero()[0].astype(np.int32)
        for seed in range(_EMPTY):
            if not len(waiting):
                break
            own = buckets.take(waiting)
            places = table.places(keys.take(waiting), _SCATTER[seed].repeat(len(waiting)))
            claims[places] = waiting
            seeds[own.compress(taken.take(places) | (claims.take(places) != waiting))] = seed + 1
            failed = seeds.take(own) > seed
            settled = (~failed).nonzero()[0]
            places = places.take(settled)
            taken[places] = True
            cells[places] = entries.take(waiting.take(settled))
            waiting = waiting.compress(failed)
        if len(waiting):
            return False
    return True
