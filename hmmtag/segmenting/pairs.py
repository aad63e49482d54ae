"""Numbering the pairs of characters that a corpus has, with one bit for each possible pair.

Common characters have low numbers, so their pairs share a small corner of the table that stays
in the processor's cache, where a hash table would scatter them.
"""

import numpy as np

from hmmtag.arrays import Ints

MOST_CHARACTERS = 1 << 14  # the table grows with their square; rarer ones count as unseen


def build_pairs(pairs: Ints, characters: int) -> Ints:
    """A cell has the bits of 32 pairs, above the number of the last pair before them.

    `pairs` are sorted, and are numbered from `characters` on.

    >>> number_pairs(build_pairs(np.array([3, 40]), 7), np.array([40, 4, 3])).tolist()
    [8, 0, 7]
    """
    table = np.zeros(characters**2 // 32 + 1, np.int64)
    np.add.at(table, pairs >> 5, 1 << (63 - (pairs & 31)))
    counts = np.bincount(pairs >> 5, minlength=len(table))
    table |= counts.cumsum() - counts + (characters - 1)
    return table


def number_pairs(table: Ints, pairs: Ints) -> Ints:
    """Each pair's number, or 0 if the corpus lacks it."""
    cells = table.take(pairs >> 5, mode="clip")
    numbers = cells.astype(np.uint32)
    cells >>= 32
    bits = cells.astype(np.uint32)
    bits >>= ~pairs.astype(np.uint32) & 31  # which leaves its own bit the lowest
    numbers += np.bitwise_count(bits)
    bits &= 1
    numbers *= bits
    return numbers
