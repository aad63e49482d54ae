"""The keys under which context scores are kept. Compiling and decoding both make them here.

A *role* is a lower-case word with a tag. The first roles are the bare tags, which stand for every
word that the corpus lacks with that tag. A *context* is a role with the tag on one side of it.
"""

from collections.abc import Sequence

import numpy as np

from hmmtag.compute.arrays import Ints, constants
from hmmtag.compute.hashing import odd_constants
from hmmtag.scoring.tags.words import CASES

# Two words in a row come as the two rows of an array, and so do their contexts toward each other.
PREVIOUS, CURRENT = range(2)

_AS_ROLE, _AS_ENDING, _AS_WORD, _IN_CONTEXT = constants(*odd_constants(2, 4))
(_CASES,) = constants(CASES, kind=np.uint8)


def role_keys(lower: Ints, tag: Ints) -> Ints:
    keys: Ints = lower * _AS_WORD + tag
    return keys


def ending_with_tags(ending: Ints, pair: Ints) -> Ints:
    key: Ints = ending * _AS_ENDING - pair
    return key


def two_roles(contexts: Ints) -> Ints:
    """From their contexts toward each other. If the first is absent the key is 0, and quick."""
    key: Ints = (contexts[CURRENT] + _AS_ROLE) * contexts[PREVIOUS]
    return key


def ending_in_context(ending: Ints, context: Ints) -> Ints:
    key: Ints = (ending + _IN_CONTEXT) * context
    return key


class Keys:
    """The small keys, for a model with this many `tags`. The edge's counts as one."""

    def __init__(self, tags: int) -> None:
        self._tags, self._pairs, self._sides = constants(tags, tags**2, 2 * tags)
        self.wordless = (tags + CASES**2) * tags**2  # how many keys depend on no word
        self._cases = (np.arange(CASES**2) + tags) * tags**2

    def two_tags(self, previous: Ints, tag: Ints) -> Ints:
        """The result also indexes a flat (tags, tags) table."""
        key: Ints = previous * self._tags + tag
        return key

    def three_tags(self, before: Ints, pair: Ints) -> Ints:
        key: Ints = before * self._pairs + pair
        return key

    def both_cases(self, previous: Ints, case: Ints) -> Ints:
        """What two words' cases add to `two_tags`. The sums come after those of `three_tags`."""
        part: Ints = self._cases.take(previous * _CASES + case)
        return part

    def context(self, role: Ints, other_tag: Ints, side: int) -> Ints:
        """`side` is the role's place in the pair."""
        key: Ints = role * self._sides + other_tag
        return key + self._tags if side == CURRENT else key

    def contexts(self, roles: Sequence[Ints], tags: Sequence[Ints]) -> Ints:
        """Each of two roles in a row, with the other's tag, as (2, n)."""
        return np.array([self.context(roles[side], tags[1 - side], side) for side in range(2)])

    def longer_contexts(self, contexts: Ints, before: Ints) -> Ints:
        """The numbers (2, n) of two roles' contexts, with the tag that comes before both roles."""
        keys: Ints = contexts * self._tags
        keys += before
        return keys
