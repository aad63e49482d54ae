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


class _Pairs(NamedTuple):
    tags: Ints
    contexts: Ints
    scores: Ints


class LatticeBuilder:
    """Only the edges between filled slots are scored: about 5 of a position's 64.

    Flat arrays here run over *places*, (step, lane), so one step back is `width` places back.
    A pair's index is (place, previous slot, slot), and a triple's is (pair, oldest slot).
    """

    def __init__(self, tables: ContextTables, tags: int) -> None:
        self._tables, self._keys = tables, features.Keys(tags)
        wordless = tables.wordless
        self._wordless: Callable[[Ints], Ints] = (
            wordless if isinstance(wordless, HashTable) else wordless.take
        )

    def build(self, lanes: Lanes, words: Ints) -> ContextLattice:
        """`words` has the entry of each place, after those of the two steps before the lanes."""
        _, steps, width = lanes
        units, sizes = words["units"].astype(np.int64).ravel(), words["size"]
        sizes_in_turn = sizes[width:-width] * _SIZES + sizes[2 * width :]
        pairs = _FILLED_PAIRS.take(sizes_in_turn, axis=0).ravel().nonzero()[0]
        places = pairs >> _PAIR_BITS
        scored = self._score_pairs(words, units, width, pairs, places)

        triples = _FILLED.take(sizes.take(places), axis=0, mode="clip").ravel().nonzero()[0]
        owners, oldest = triples >> _SLOT_BITS, triples & _SLOT
        before = units.take((places << _SLOT_BITS).take(owners, mode="clip") | oldest, mode="clip")
        scores = self._score_triples(scored, owners, before)

        cells = places + (places // width * (SLOTS**3 - 1) + (pairs & _PAIR)) * width
        oldest *= SLOTS**2 * width
        oldest += cells.take(owners, mode="clip")
        edges = np.empty((steps, SLOTS, SLOTS, SLOTS, width), np.int32)
        edges.fill(FORBIDDEN)
        edges.ravel()[oldest] = scores.astype(np.int32) << POINTER_BITS
        return ContextLattice(lanes, edges)

    def _score_pairs(
        self, words: Ints, units: Ints, width: int, pairs: Ints, places: Ints
    ) -> _Pairs:
        tables, keys = self._tables, self._keys
        current, cases = words[2 * width :], words["case"]
        slots = places << _SLOT_BITS | pairs & _SLOT
        previous = units[SLOTS * width :].take(pairs >> _SLOT_BITS, mode="clip")
        unit = units[2 * SLOTS * width :].take(slots, mode="clip")
        tags = [tables.unit_tags.take(each, mode="clip") for each in (previous, unit)]
        pair = keys.two_tags(*tags)
        contexts = tables.contexts(keys.contexts((previous, unit), tags))
        endings = current["ending"].take(places, mode="clip")
        sparse = features.two_units(previous, unit), features.ending_with_tags(endings, pair)
        by_words = tables.word_scores(np.array(sparse))
        by_words += tables.context_scores.take(contexts, mode="clip")
        cases = keys.both_cases(cases[width:-width], cases[2 * width :]).take(places, mode="clip")
        rest = self._wordless(cases + pair) + tables.moves.take(pair, mode="clip")
        rest += current["scores"].take(slots, mode="clip")
        return _Pairs(pair, contexts, by_words[0] + by_words[1] + rest)

    def _score_triples(self, pairs: _Pairs, owners: Ints, oldest_units: Ints) -> Ints:
        tables, keys = self._tables, self._keys
        before = tables.unit_tags.take(oldest_units, mode="clip")
        longer = keys.longer_contexts(pairs.contexts.take(owners, 1, mode="clip"), before)
        by_words = tables.longer_scores.take(tables.longer_contexts(longer), mode="clip")
        triple = keys.three_tags(before, pairs.tags.take(owners, mode="clip"))
        scores: Ints = pairs.scores.take(owners, mode="clip")
        scores += by_words[0] + by_words[1] + self._wordless(triple)
        return scores
