"""Laying the words of many lines out as one stream."""

import numpy as np

from hmmtag.compute.arrays import Bools, Ints


def place(offsets: Ints, breaks: Bools | None = None) -> tuple[Ints, Ints]:
    """The positions of words and of lines' closing edges. An edge also follows each of `breaks`.

    >>> [part.tolist() for part in place(np.array([0, 2, 2, 3]), np.array([True, False]))]
    [[0, 2, 5], [3, 4, 6]]
    """
    words = offsets.item(-1)
    if len(offsets) == 2 and breaks is None:
        return np.arange(words), offsets[1:]
    edges_before = np.bincount(offsets[1:], minlength=words + 1)
    if breaks is not None:
        edges_before[1:words] |= breaks & (edges_before[1:words] == 0)
    edges_before[1:] += 1
    positions = edges_before.cumsum(out=edges_before)
    # The edges of empty lines come after that of the line before them, just ahead of the next word.
    later_lines = offsets[1:].searchsorted(offsets[1:], side="right") - np.arange(len(offsets) - 1)
    return positions[:-1], positions.take(offsets[1:]) - later_lines
