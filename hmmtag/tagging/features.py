"""The keys under which context scores are kept. Compiling and decoding both make them here.

A *unit* is a lower-case word with a tag. The first units are the bare tags, which stand for every
word that the corpus lacks with that tag. A *context* is a unit with the tag on one side of it.
"""

from functools import cache

import numpy as np

from hmmtag.arrays import Ints
from hmmtag.hashing import odd_constants
from hmmtag.tagging.words import CASES

# A position and the one before it come as two rows. So do the contexts of each, toward the other.
PREVIOUS, CURRENT = range(2)

_SIDES = np.array([[PREVIOUS], [CURRENT]])
_AS_PREVIOUS, _AS_ENDING, _AS_WORD = map(np.array, odd_constants(2, 3))


def unit_keys(lower: Ints, tag: Ints) -> Ints:
    keys: Ints = lower * _AS_WORD + tag
    return keys


def context_key(unit: Ints, other_tag: Ints, side: Ints | int, tags: int) -> Ints:
    """`side` is the unit's place in the pair. `tags` counts the edge's too."""
    key: Ints = unit * (2 * tags)
    key += other_tag
    key += side * tags
    return key


def context_keys(units: Ints, unit_tags: Ints, tags: int) -> Ints:
    """Each of two units in a row (2, n), with the other's tag."""
    return context_key(units, unit_tags[::-1], _SIDES, tags)


def longer_contexts(contexts: Ints, before: Ints, tags: int) -> Ints:
    """The numbers of two units' contexts, with the tag that comes before both units."""
    keys: Ints = contexts * tags
    keys += before
    return keys


def two_units(previous: Ints, unit: Ints) -> Ints:
    key: Ints = previous * _AS_PREVIOUS + unit
    return key


def ending_with_tags(ending: Ints, pair: Ints) -> Ints:
    key: Ints = ending * _AS_ENDING + pair
    return key


def two_tags(previous: Ints, tag: Ints, tags: int) -> Ints:
    """The result also indexes a flat (tags, tags) table."""
    number: Ints = previous * tags + tag
    return number


def three_tags(before: Ints, pair: Ints, tags: int) -> Ints:
    number: Ints = before * tags**2 + pair
    return number


def both_cases(previous: Ints, case: Ints, tags: int) -> Ints:
    """What two words' cases add to `two_tags`. The sums come after those of `three_tags`."""
    part: Ints = _case_parts(tags).take(previous * CASES + case)
    return part


@cache
def _case_parts(tags: int) -> Ints:
    return (np.arange(CASES**2) + tags) * tags**2
