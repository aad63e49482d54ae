"""Numbering a set of small keys, with one bit for each key that there could be.

Keys that are close share a cell, so those of common symbols fill a small corner of the table that
stays in the processor's cache, where a hash table would scatter them. It takes no search to build.
"""

import numpy as np

from hmmtag.compute.arrays import Ints, constants, distinct
from hmmtag.compute.hashing import HashTable, build_table

_MOST_CELLS = 4  # for each key; sparser keys are hashed

_CELL_SHIFT, _PLACE, _HALF, _SIGN_BIT = constants(5, 31, 32, 63)
_UNSIGNED = np.dtype(np.uint64)


class BitTable:
    """Called with keys, it gives their numbers. All its state is in `array`.

        cell:   | the number after these keys': 32 bits | a bit for each of 32 keys, first to last |

    The last cell is empty, and stands for all greater keys.
    """

    def __init__(self, array: Ints) -> None:
        self.array = array

    def __call__(self, keys: Ints) -> Ints:
        """The number of each int64 key, or 0 where it is absent. `keys` may have any shape."""
        numbers: Ints = self.array.take(keys >> _CELL_SHIFT, mode="clip")
        bits: Ints = keys & _PLACE
        bits |= _HALF
        np.left_shift(numbers, bits, bits)  # the key's own bit, and those of the keys after it
        numbers >>= _HALF
        numbers -= np.bitwise_count(bits.view(_UNSIGNED))
        bits >>= _SIGN_BIT  # all ones where the key is present
        numbers &= bits
        return numbers


Numbering = BitTable | HashTable


def hash_in_order(keys: Ints, first: int = 1) -> HashTable:
    """Number these distinct keys as they stand. They may be of any size or sign."""
    return build_table(keys, np.arange(first, first + len(keys)))


def number_keys(keys: Ints, first: int = 1) -> Numbering:
    """Number the distinct non-negative keys in order, from `first` on.

    >>> number_keys(np.array([40, 3, 40]), 7)(np.array([40, 4, 3])).tolist()
    [8, 0, 7]
    """
    cells = int(keys.max(initial=0)) // 32 + 2
    if cells <= keys.size:  # they are dense enough, however many are repeats
        present = np.zeros(32 * cells, bool)
        present[keys] = True
        bits = np.packbits(present).view(">u4").astype(np.int64)
    else:
        keys = distinct(keys)
        if cells > _MOST_CELLS * len(keys):
            return hash_in_order(keys, first)
        np.add.at(bits := np.zeros(cells, np.int64), keys >> _CELL_SHIFT, 1 << (~keys & _PLACE))
    numbers = np.bitwise_count(bits).cumsum(dtype=np.int64)
    numbers += first
    numbers <<= _HALF
    return BitTable(np.bitwise_or(numbers, bits, out=numbers))
