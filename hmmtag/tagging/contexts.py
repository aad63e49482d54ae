"""The scores that a word's neighbours give it, and the lattice that is read from them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Ints, constants
from hmmtag.hashing import HashTable
from hmmtag.hmm.context import FORBIDDEN, POINTER_BITS, ContextLattice
from hmmtag.hmm.lanes import Lanes
from hmmtag.numbering import Numbering
from hmmtag.tagging import features
from hmmtag.tagging.words import SLOTS

_FILLED = np.arange(SLOTS + 1)[:, None] > np.arange(SLOTS)  # by size, the slots that are in use
_FILLED_PAIRS = (_FILLED[:, None, :, None] & _FILLED[None, :, None, :]).reshape(-1, SLOTS**2)
(_SIZES,) = constants(SLOTS + 1, kind=np.uint8)
# An index ends in a slot or in two: the bits that those take, and their masks.
_SLOT_BITS, _SLOT, _PAIR_BITS, _PAIR = constants(2, SLOTS - 1, 4, SLOTS**2 - 1)


class ContextTables(NamedTuple):
    """Keys are made by `features`, and scores are in 64ths of a nat."""

    units: HashTable
    unit_tags: Ints
    unit_scores: Ints
    contexts: Numbering
    context_scores: Ints
    longer_contexts: Numbering
    longer_scores: Ints
    word_scores: HashTable
    moves: Ints  # flat (tags, tags): the scores that depend on two tags alone
    wordless: Ints | HashTable  # the others that depend on no word


def attach_units(entries: Ints, lower: Ints, tables: ContextTables) -> None:
    """Turn each bare tag into its word's unit, if there is one, which pays for backing off."""
    tags = entries["units"]
    units = np.maximum(tables.units(features.unit_keys(lower[:, None], tags)), tags)
    entries["units"] = units
    entries["scores"] += tables.unit_scores.take(units)


class LatticeBuilder:
    """Only the edges between filled slots are scored: about 5 of a position's 64.

    Flat arrays here run over *places*, (step, lane), so one step back is `width` places back.
    """

    def __init__(self, tables: ContextTables, tags: int) -> None:
        self._tables, self._keys = tables, features.Keys(tags)
        wordless = tables.wordless
        self._wordless: Callable[[Ints], Ints] = (
            wordless if isinstance(wordless, HashTable) else wordless.take
        )

    def build(self, lanes: Lanes, words: Ints) -> ContextLattice:
        """`words` has the entry of each place, after those of the two steps before the lanes."""
        tables, keys, (_, steps, width) = self._tables, self._keys, lanes
        units, sizes, cases = words["units"].astype(np.int64).ravel(), words["size"], words["case"]
        previous, current = slice(width, -width), slice(2 * width, None)

        # A pair's index is (place, previous slot, slot).
        filled = _FILLED_PAIRS.take(sizes[previous] * _SIZES + sizes[current], axis=0)
        pairs = filled.ravel().nonzero()[0]
        places = pairs >> _PAIR_BITS
        first_slots = places << _SLOT_BITS
        slots = first_slots | pairs & _SLOT
        previous_unit = units[SLOTS * width :].take(pairs >> _SLOT_BITS, mode="clip")
        unit = units[2 * SLOTS * width :].take(slots, mode="clip")
        tags = [tables.unit_tags.take(each, mode="clip") for each in (previous_unit, unit)]
        pair = keys.two_tags(*tags)
        contexts = tables.contexts(keys.contexts((previous_unit, unit), tags))
        endings = words["ending"][current].take(places, mode="clip")
        sparse = features.two_units(previous_unit, unit), features.ending_with_tags(endings, pair)
        scores = tables.word_scores(np.array(sparse))
        scores += tables.context_scores.take(contexts, mode="clip")
        case_keys = keys.both_cases(cases[previous], cases[current]).take(places, mode="clip")
        by_pair = self._wordless(case_keys + pair) + tables.moves.take(pair, mode="clip")
        by_pair += words["scores"][current].take(slots, mode="clip")
        by_pair = scores[0] + scores[1] + by_pair

        # A triple's index is (pair, oldest slot).
        triples = _FILLED.take(sizes.take(places), axis=0, mode="clip").ravel().nonzero()[0]
        owners, oldest = triples >> _SLOT_BITS, triples & _SLOT
        before = units.take(first_slots.take(owners, mode="clip") | oldest, mode="clip")
        before = tables.unit_tags.take(before, mode="clip")
        longer = keys.longer_contexts(contexts.take(owners, 1, mode="clip"), before)
        scores = tables.longer_scores.take(tables.longer_contexts(longer), mode="clip")
        triple = keys.three_tags(before, pair.take(owners, mode="clip"))
        by_triple = by_pair.take(owners, mode="clip")
        by_triple += scores[0] + scores[1] + self._wordless(triple)

        edges = np.empty((steps, SLOTS, SLOTS, SLOTS, width), np.int32)
        edges.fill(FORBIDDEN)
        cells = places + (places // width * (SLOTS**3 - 1) + (pairs & _PAIR)) * width
        oldest *= SLOTS**2 * width
        oldest += cells.take(owners, mode="clip")
        edges.ravel()[oldest] = by_triple.astype(np.int32) << POINTER_BITS
        return ContextLattice(lanes, edges)
