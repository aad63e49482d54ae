"""The scores that a word's neighbours give it, and the lattice that is read from them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints, Records, constants
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.numbering import Numbering
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.packed import FORBIDDEN, POINTER_BITS, ContextLattice
from hmmtag.scoring.tags import keying
from hmmtag.scoring.tags.words import SLOTS

_FILLED = np.arange(SLOTS + 1)[:, None] > np.arange(SLOTS)  # by size, the slots that are in use
_FILLED_PAIRS = (_FILLED[:, None, :, None] & _FILLED[None, :, None, :]).reshape(-1, SLOTS**2)
(_SIZES,) = constants(SLOTS + 1, kind=np.uint8)
# An index ends in a slot or in two: the bits that those take, and their masks.
_SLOT_BITS, _SLOT, _PAIR_BITS, _PAIR = constants(2, SLOTS - 1, 4, SLOTS**2 - 1)


class ContextTables(NamedTuple):
    """Keys are made by `keying`, and scores are in 64ths of a nat."""

    roles: HashTable
    role_tags: Ints
    role_scores: Ints
    contexts: Numbering
    context_scores: Ints
    longer_contexts: Numbering
    longer_scores: Ints
    word_scores: HashTable
    moves: Ints  # flat (tags, tags): the scores that depend on two tags alone
    wordless: Ints | HashTable  # the others that depend on no word


def attach_roles(entries: Records, lower: Ints, tables: ContextTables) -> None:
    """Turn each bare tag into its word's role, if there is one, which pays for backing off."""
    tags = entries["roles"]
    roles = np.maximum(tables.roles(keying.role_keys(lower[:, None], tags)), tags)
    entries["roles"] = roles
    entries["scores"] += tables.role_scores.take(roles)


def hold(entries: Records, held: Ints, tags: Ints, tables: ContextTables) -> None:
    """Leave each `held` entry one tag, in the role that it had for that tag, or else bare."""
    roles, tags = entries["roles"][held], tags[:, None]
    own = roles * (tables.role_tags.take(roles) == tags)
    entries["roles"][held, 0] = np.maximum(own, tags).max(axis=1)
    entries["scores"][held, 0], entries["size"][held] = 0, 1


class _Pairs(NamedTuple):
    """What the triples that end in a pair of slots all share."""

    tags: Ints  # (pairs,) by `Keys.two_tags`
    contexts: Ints  # (2, pairs)
    scores: Ints  # (pairs,)


class LatticeBuilder:
    """Only the edges between filled slots are scored: about 5 of a position's 64.

    Flat arrays here run over *places*, (step, lane), so one step back is `width` places back.
    A pair of slots is one number, (place, previous slot, slot), with two bits for each slot.
    """

    def __init__(self, tables: ContextTables, tags: int) -> None:
        self._tables, self._keys = tables, keying.Keys(tags)
        wordless = tables.wordless
        self._wordless: Callable[[Ints], Ints] = (
            wordless if isinstance(wordless, HashTable) else wordless.take
        )

    def build(self, lanes: Lanes, words: Records) -> ContextLattice:
        """`words` has the entry of each place, after those of the two steps before the lanes."""
        _, steps, width = lanes
        roles, sizes = words["roles"].astype(np.int64).ravel(), words["size"]
        both_sizes = sizes[width:-width] * _SIZES + sizes[2 * width :]
        pairs = _FILLED_PAIRS.take(both_sizes, axis=0).ravel().nonzero()[0]
        places = pairs >> _PAIR_BITS
        scored = self._score_pairs(words, roles, width, pairs, places)

        # `words` begins two steps early, so at a pair's own place it has the word before the pair.
        owners, oldest = _each_slot(sizes.take(places))
        oldest_slots = (places << _SLOT_BITS).take(owners) | oldest
        scores = self._score_triples(scored, owners, roles.take(oldest_slots))

        cells = _cells(pairs, places, width).take(owners)
        cells += oldest * (SLOTS**2 * width)
        edges = np.empty((steps, SLOTS, SLOTS, SLOTS, width), np.int32)
        edges.fill(FORBIDDEN)
        edges.ravel()[cells] = scores.astype(np.int32) << POINTER_BITS
        return ContextLattice(lanes, edges)

    def _score_pairs(
        self, words: Records, roles: Ints, width: int, pairs: Ints, places: Ints
    ) -> _Pairs:
        """The scores that look one word back. `roles` is flat: (word, slot)."""
        tables, keys = self._tables, self._keys
        current, cases = words[2 * width :], words["case"]
        slots = places << _SLOT_BITS | pairs & _SLOT
        previous = roles[SLOTS * width :].take(pairs >> _SLOT_BITS)
        role = roles[2 * SLOTS * width :].take(slots)
        tags = [tables.role_tags.take(each) for each in (previous, role)]
        pair = keys.two_tags(*tags)

        contexts = tables.contexts(keys.contexts((previous, role), tags))
        endings = current["ending"].take(places)
        sparse = (
            keying.two_roles(contexts),
            keying.ending_with_tags(endings, pair),
            keying.ending_in_context(endings, contexts[keying.PREVIOUS]),
        )
        by_words = tables.word_scores(np.array(sparse))
        by_words[:2] += tables.context_scores.take(contexts)

        case_keys = keys.both_cases(cases[width:-width], cases[2 * width :])
        rest = self._wordless(case_keys.take(places) + pair)
        rest += tables.moves.take(pair)
        rest += current["scores"].take(slots)
        return _Pairs(pair, contexts, np.add.reduce(by_words) + rest)

    def _score_triples(self, pairs: _Pairs, owners: Ints, oldest_roles: Ints) -> Ints:
        """Each triple's whole score. It is the pair `owners[i]`, after `oldest_roles[i]`."""
        tables, keys = self._tables, self._keys
        before = tables.role_tags.take(oldest_roles)
        longer = keys.longer_contexts(pairs.contexts.take(owners, 1), before)
        by_words = tables.longer_scores.take(tables.longer_contexts(longer))
        triple = keys.three_tags(before, pairs.tags.take(owners))
        scores: Ints = pairs.scores.take(owners)
        scores += by_words[0] + by_words[1] + self._wordless(triple)
        return scores


def _each_slot(sizes: Ints) -> tuple[Ints, Ints]:
    """Every filled slot of words of these sizes: its word, and its number there.

    >>> [part.tolist() for part in _each_slot(np.array([1, 2]))]
    [[0, 1, 1], [0, 0, 1]]
    """
    filled = _FILLED.take(sizes, axis=0).ravel().nonzero()[0]
    return filled >> _SLOT_BITS, filled & _SLOT


def _cells(pairs: Ints, places: Ints, width: int) -> Ints:
    """Each pair's flat index in the lattice, (step, oldest, previous, slot, lane), at oldest 0.

    >>> _cells(np.array([1, 16, 32]), np.array([0, 1, 2]), width=2).tolist()
    [2, 1, 128]
    """
    steps = places // width  # a place already counts `width` for each, so one less is added
    cells: Ints = places + (steps * (SLOTS**3 - 1) + (pairs & _PAIR)) * width
    return cells
