"""Adding 16-bit numbers four at a time, as the digits of one int64."""

import numpy as np

from hmmtag.compute.arrays import Ints

# Flipping the sign bits adds 2**15 to each digit, and then none borrows from its neighbour.
_SIGN_BITS = np.full(4, -1 << 15, np.int16).view(np.int64).reshape(())


def in_fours(blocks: Ints) -> Ints:
    """Blocks of int16 rows, (blocks, rows, columns), as `add_overlapping` takes them."""
    fours: Ints = (blocks.copy().view(np.int64) ^ _SIGN_BITS) - _SIGN_BITS
    return fours.reshape(len(blocks), -1)


def add_overlapping(table: Ints, firsts: Ints, blocks: Ints) -> None:
    """Add each block to the rows of an int16 table, from its first on. No sum may overflow.

    >>> table = np.zeros((3, 4), np.int16)
    >>> add_overlapping(table, np.array([0, 1]), in_fours(np.full((2, 2, 4), -1, np.int16)))
    >>> table.tolist()
    [[-1, -1, -1, -1], [-2, -2, -2, -2], [-1, -1, -1, -1]]
    """
    fours = table.view(np.int64)
    cells = (firsts * fours.shape[1])[:, None] + np.arange(blocks.shape[1])
    fours ^= _SIGN_BITS
    np.add.at(fours.ravel(), cells.ravel(), blocks.ravel())
    fours ^= _SIGN_BITS
