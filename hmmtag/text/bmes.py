"""BMES labels: a character Begins, is in the Middle of, Ends, or is a Single-character word."""

import numpy as np

from hmmtag.compute.arrays import Bools, Ints

LABELS = ("B", "M", "E", "S")
B, M, E, S = range(4)

OPENS_WORD = np.array([True, False, False, True])
CLOSES_WORD = np.array([False, False, True, True])
MAY_FOLLOW = CLOSES_WORD[:, None] == OPENS_WORD  # (label, next label)


def labels_between(cut_before: Bools, cut_after: Bools) -> Ints:
    """The labels of characters, from the cuts on either side of each.

    >>> labels_between(np.array([True, False, True]), np.array([False, True, True])).tolist()
    [0, 2, 3]
    """
    labels: Ints = np.array([M, E, B, S], np.uint8).take(cut_before * np.uint8(2) + cut_after)
    return labels


def labels_of_words(lengths: Ints) -> Ints:
    """The labels of the characters of words of these lengths, none of them empty.

    >>> "".join(LABELS[label] for label in labels_of_words(np.array([3, 1, 2])))
    'BMESBE'
    """
    cuts = np.zeros(lengths.sum() + 1, bool)
    cuts[0] = cuts[lengths.cumsum()] = True
    return labels_between(cuts[:-1], cuts[1:])
