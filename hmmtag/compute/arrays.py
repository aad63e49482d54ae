"""Array types, and the handful of idioms for ragged data that every layer uses.

Hot code writes `a.take(i)` for `a[i]` and `a.compress(m)` for `a[m]`, which are quicker.
`mode="clip"` is only for an index that is meant to run past an end: it is no quicker.
"""

from typing import Any, TypeAlias

import numpy as np

# An array's width is chosen where it is made.
Ints: TypeAlias = np.ndarray[Any, np.dtype[np.integer[Any]]]
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.floating[Any]]]
Bools: TypeAlias = np.ndarray[Any, np.dtype[np.bool_]]
Records: TypeAlias = np.ndarray[Any, np.dtype[np.void]]
Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]  # where the kind depends on the caller


def constants(*values: int, kind: type[np.generic] = np.int64) -> list[Ints]:
    """Numbers as arrays. Converting a Python number doubles the time of a small operation."""
    return [np.array(value, kind) for value in values]


(ONE,) = constants(1)


def offsets_of(lengths: Ints | Bools, kind: type[np.generic] = np.int64) -> Ints:
    """Where each of some pieces laid end to end starts, and where the last one ends.

    >>> offsets_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2, 5]
    """
    offsets = np.empty(len(lengths) + 1, kind)
    offsets[0], offsets[1:] = 0, lengths
    np.add.accumulate(offsets, dtype=kind, out=offsets)
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Many `range(start, start + length)`, joined.

    >>> ranges(np.array([10, 5, 0]), np.array([2, 0, 3])).tolist()
    [10, 11, 0, 1, 2]
    """
    offsets = offsets_of(lengths)
    indices: Ints = (starts - offsets[:-1]).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def batches(values: Ints, size: int) -> list[Ints]:
    """Views of `size` values each, and then of the rest.

    >>> [part.tolist() for part in batches(np.array([7, 8, 9]), 2)]
    [[7, 8], [9]]
    """
    return np.split(values, range(size, len(values), size))


def run_starts(values: Ints) -> Bools:
    """Mark the first of each run of equal values.

    >>> run_starts(np.array([7, 7, 2])).tolist()
    [True, False, True]
    """
    first = np.empty(len(values), bool)
    first[:1] = True
    np.not_equal(values[1:], values[:-1], out=first[1:])
    return first


def distinct(keys: Ints) -> Ints:
    """`np.unique`, several times faster.

    >>> distinct(np.array([7, 2, 7])).tolist()
    [2, 7]
    """
    keys = np.sort(keys, axis=None)
    return keys.compress(run_starts(keys))


def run_numbers(firsts: Bools) -> Ints:
    """Number the runs that begin at these marks.

    >>> run_numbers(np.array([True, False, True])).tolist()
    [0, 0, 1]
    """
    numbers = offsets_of(firsts)[1:]
    numbers -= 1
    return numbers


def sorting_order(keys: Ints) -> Ints:
    """A stable `argsort` of non-negative keys.

    numpy sorts values several times faster than it sorts indices, so each index rides in its
    key's low bits wherever there is room: | key | index |.

    >>> sorting_order(np.array([7, 2, 7])).tolist()
    [1, 0, 2]
    """
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > 63:
        return keys.argsort(kind="stable")
    packed = keys.astype(np.int64) << index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << index_bits) - 1
    return packed


def group(keys: Ints, nearly_sorted: bool = False) -> tuple[Ints, Ints]:
    """Number the distinct non-negative keys in order: each key's group, and each group's first key.

    For keys that are `nearly_sorted`, a merging sort is the quickest.

    >>> groups, firsts = group(np.array([7, 2, 7]))
    >>> groups.tolist(), firsts.tolist()
    ([1, 0, 1], [1, 0])
    """
    order = keys.argsort(kind="stable") if nearly_sorted else sorting_order(keys)
    first = run_starts(keys[order])
    groups = np.empty(len(keys), np.int64)
    groups[order] = run_numbers(first)
    return groups, order[first]


def sum_by_key(keys: Ints, amounts: Array) -> tuple[Ints, Array]:
    """The distinct non-negative keys in order, each with the sum of its amounts.

    >>> [part.tolist() for part in sum_by_key(np.array([7, 2, 7]), np.array([1, 5, 3]))]
    [[2, 7], [5, 4]]
    """
    order = sorting_order(keys)
    keys = keys[order]
    firsts = run_starts(keys).nonzero()[0]
    return keys[firsts], np.add.reduceat(amounts[order], firsts)


def covered(size: int, starts: Ints, ends: Ints) -> Bools:
    """Mark the positions that lie in any of these spans.

    >>> covered(4, np.array([0, 1]), np.array([2, 3])).tolist()
    [True, True, True, False]
    """
    depth = np.bincount(starts, minlength=size + 1) - np.bincount(ends, minlength=size + 1)
    inside: Bools = depth.cumsum()[:size] > 0
    return inside
