"""A read-only hash table from int64 keys to small integers, held in one flat array.

It is a *perfect* hash table: keys fall into small buckets, and each bucket has a one-byte seed
that sends its keys to cells of their own. So a look-up has no loop, and the table is small enough
for much of it to stay in the processor's cache, which is what decides its speed.

A cell holds a value and its key's low 37 bits. Keys below 2**37 are told apart exactly, and a
wider key that is absent finds a value once in 2**37 look-ups.
"""

import numpy as np

from hmmtag.arrays import Bools, Ints
from hmmtag.errors import HmmtagError

_KEY_BITS = 37
_VALUE_LIMIT = 1 << (63 - _KEY_BITS)
_HEADER = 2  # words: the shift that gives a bucket, and the number of cells

# As arrays, since numpy takes longer to convert a Python number than to add a few hundred.
_KEY, _VALUE_SHIFT, _ONE, _SIGN_BIT = map(np.array, ((1 << _KEY_BITS) - 1, _KEY_BITS, 1, 63))
_HALF = np.array(32, np.uint64)


def odd_constants(seed: int, count: int) -> Ints:
    """Arbitrary odd int64 values, the same on every machine, to scatter keys with."""
    values = np.arange(1000 * seed + 1, 1000 * seed + 1 + count, dtype=np.uint64)
    for _ in range(3):
        values *= np.uint64(0x9E3779B97F4A7C15)
        values ^= values >> _HALF
    return values.view(np.int64) | 1


_SCATTER = odd_constants(0, 257).view(np.uint64)  # one for each seed, and one for the buckets
_TO_BUCKET = _SCATTER[256:]


def build_table(keys: Ints, values: Ints) -> Ints:
    """The table of these distinct keys.

    >>> look_up(build_table(np.array([7, 9]), np.array([-1, 5])), np.array([9, 8, 7])).tolist()
    [5, 0, -1]
    """
    if len(values) and abs(values).max() >= _VALUE_LIMIT:
        raise HmmtagError(f"a table is over the limit of {_VALUE_LIMIT:,} entries")
    keys = np.ascontiguousarray(keys, np.int64)
    entries = values.astype(np.int64) << _VALUE_SHIFT | keys & _KEY
    bucket_bits, size = max(len(keys) * 2 // 3, 4).bit_length(), len(keys) * 4 // 3 + 16
    for _ in range(4):  # the first try all but always succeeds
        table = np.zeros(_HEADER + size + (1 << bucket_bits) // 8, np.int64)
        table[:_HEADER] = 64 - bucket_bits, size
        if _fill(table, keys, entries):
            return table
        bucket_bits, size = bucket_bits + 1, size * 2
    raise AssertionError("the keys of a hash table must be distinct")


def look_up(table: Ints, keys: Ints) -> Ints:
    """The value of each int64 key, or 0 where it is absent. `keys` may have any shape."""
    cells, seeds = _parts(table)
    scatter = _SCATTER.take(seeds.take(_buckets(table, keys)))
    values = cells.take(_places(table, keys, scatter))
    found = np.bitwise_xor(values, keys, scatter.view(np.int64))
    found &= _KEY
    found -= _ONE
    found >>= _SIGN_BIT  # all ones where the key matches
    values >>= _VALUE_SHIFT
    values &= found
    return values


def _parts(table: Ints) -> tuple[Ints, Ints]:
    end = _HEADER + table.item(1)
    return table[_HEADER:end], table[end:].view(np.uint8)


def _buckets(table: Ints, keys: Ints) -> Ints:
    """The top bits of a product depend on every bit of the key."""
    buckets: Ints = keys.view(np.uint64) * _TO_BUCKET
    buckets >>= table.item(0)
    return buckets.view(np.int64)


def _places(table: Ints, keys: Ints, scatter: Ints) -> Ints:
    """The top half of a product, scaled to the number of cells. It overwrites `scatter`."""
    scatter *= keys.view(np.uint64)
    scatter >>= _HALF
    scatter *= table.item(1)
    scatter >>= _HALF
    return scatter.view(np.int64)


def _fill(table: Ints, keys: Ints, entries: Ints) -> bool:
    """Find the seeds. All buckets of a size try one seed together, the fullest buckets first."""
    cells, seeds = _parts(table)
    buckets = _buckets(table, keys)
    sizes = np.minimum(np.bincount(buckets), 4).astype(np.uint8).take(buckets)
    taken: Bools = np.zeros(len(cells), bool)
    claims = np.empty(len(cells), np.int32)
    tried = np.zeros(len(seeds), np.int16)  # the seed after the last that failed
    for size in (4, 3, 2, 1):
        waiting = (sizes == size).nonzero()[0].astype(np.int32)
        for seed in range(256):
            if not len(waiting):
                break
            own = buckets.take(waiting)
            places = _places(table, keys.take(waiting), _SCATTER[seed].repeat(len(waiting)))
            claims[places] = waiting
            tried[own.compress(taken.take(places) | (claims.take(places) != waiting))] = seed + 1
            failed = tried.take(own) > seed
            settled = (~failed).nonzero()[0]
            places = places.take(settled)
            taken[places] = True
            cells[places] = entries.take(waiting.take(settled))
            waiting = waiting.compress(failed)
        if len(waiting):
            return False
    seeds[:] = tried
    return True
