"""The keys under which context scores are kept. Compiling and decoding both make them here.

Most keys are a *word part*, which depends on a word and the one before it, plus a number for the
two or three tags that end at that word. A key that depends on no word can index an array.
"""

from functools import cache

import numpy as np

from hmmtag.arrays import Ints
from hmmtag.hashing import odd_constants
from hmmtag.tagging.words import CASES

PREVIOUS_WORD, WORD, BOTH_WORDS, ENDING = range(4)
WITH_THREE_TAGS = slice(PREVIOUS_WORD, WORD + 1)

_AS_PREVIOUS, _AS_WORD, _AS_ENDING, _ALONE = map(np.array, odd_constants(2, 4))


def word_parts(previous: Ints, current: Ints) -> Ints:
    """Every word part (4, n) for these pairs of lexicon entries."""
    parts = np.empty((4, len(current)), np.int64)
    np.multiply(previous["lower"], _AS_PREVIOUS, parts[PREVIOUS_WORD])
    np.multiply(current["lower"], _AS_WORD, parts[WORD])
    np.add(parts[PREVIOUS_WORD], parts[WORD], parts[BOTH_WORDS])
    np.multiply(current["ending"], _AS_ENDING, parts[ENDING])
    return parts


def two_tags(previous: Ints, tag: Ints, tags: int) -> Ints:
    """`tags` counts the edge's too. The result also indexes a flat (tags, tags) table."""
    number: Ints = previous * tags + tag
    return number


def three_tags(before: Ints, pair: Ints, tags: int) -> Ints:
    number: Ints = (before + 1) * tags**2 + pair
    return number


def both_cases(previous: Ints, case: Ints, tags: int) -> Ints:
    """What two words' cases add to `two_tags`. The sums come after those of `three_tags`."""
    part: Ints = _case_parts(tags)[previous, case]
    return part


@cache
def _case_parts(tags: int) -> Ints:
    return (np.arange(CASES**2).reshape(CASES, CASES) + tags + 1) * tags**2


def word_with_tag(lower: Ints, tag: Ints) -> Ints:
    """The key of a score that depends on one word and its tag alone."""
    key: Ints = lower * _ALONE + tag
    return key
