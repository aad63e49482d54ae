"""A read-only hash table from int64 keys to small integers, held in one flat array.

A cell is one 64-bit word, so a look-up is one memory access: the value, a *crowded* bit, and the
key's low 36 bits. Keys that lose their cell to another go to a smaller table that follows, and
only a miss on a crowded cell looks there. Keys below 2**36 are told apart exactly. A wider key
that is absent finds a value once in 2**36 look-ups.
"""

import numpy as np

from hmmtag.arrays import Ints
from hmmtag.errors import HmmtagError

_KEY_BITS = 36
_KEY = np.array((1 << _KEY_BITS) - 1)
_CROWDED = np.array(1 << _KEY_BITS)
_VALUE_SHIFT = np.array(_KEY_BITS + 1)
_VALUE_LIMIT = 1 << (62 - _KEY_BITS)


def odd_constants(seed: int, count: int) -> Ints:
    """Arbitrary odd int64 values, the same on every machine, to scatter keys with."""
    values = [
        pow(0x9E3779B97F4A7C15, 1000 * seed + index + 1, 2**64 - 59) for index in range(count)
    ]
    return np.array([value | 1 for value in values], np.uint64).view(np.int64)


_SCATTER = odd_constants(0, 16)[:, None]


def build_table(keys: Ints, values: Ints) -> Ints:
    """The table of these distinct keys. Later keys are the quicker to find.

    >>> look_up(build_table(np.array([7, 9]), np.array([-1, 5])), np.array([9, 8, 7])).tolist()
    [5, 0, -1]
    """
    if len(values) and abs(values).max() >= _VALUE_LIMIT:
        raise HmmtagError(f"a table is over the limit of {_VALUE_LIMIT:,} entries")
    cells = values.astype(np.int64) << _VALUE_SHIFT | keys & _KEY
    levels: list[Ints] = []
    while len(keys) or not levels:
        # Later levels are small, so they can afford to be sparse.
        bits = max(len(keys) * (8 if levels else 2), 4096).bit_length()
        level = np.zeros(1 + (1 << bits), np.int64)
        level[0], slots = bits, level[1:]
        places = _places(keys, len(levels), bits)
        slots[places] = cells
        lost = (slots.take(places) != cells).nonzero()[0]
        slots[places[lost]] |= _CROWDED
        keys, cells = keys[lost], cells[lost]
        levels.append(level)
    return np.concatenate(levels)


def look_up(table: Ints, keys: Ints, depth: int = 0) -> Ints:
    """The value of each key, or 0 where it is absent. `keys` may have any shape."""
    bits = table.item(0)
    cells = table[1:].take(_places(keys, depth, bits))
    missed = ((cells ^ keys) & _KEY).astype(bool)
    further = ((cells & _CROWDED).astype(bool) & missed).ravel().nonzero()[0]
    cells >>= _VALUE_SHIFT
    cells *= ~missed
    if len(further):
        cells.put(further, look_up(table[1 + (1 << bits) :], keys.take(further), depth + 1))
    return cells


def _places(keys: Ints, depth: int, bits: int) -> Ints:
    """Multiplicative hashing: the top bits of a product depend on every bit of the key."""
    places: Ints = keys * _SCATTER[depth % len(_SCATTER)]
    unsigned = places.view(np.uint64)
    unsigned >>= 64 - bits
    return places
