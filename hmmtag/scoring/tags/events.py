"""A tagger's context table by column, and one level of smoothing over it.

Each level refines a lower estimate of an outcome, given some history with T distinct outcomes:

    P = (count - discount + (strength + discount) * T * lower) / (history's count + strength * T)

That is `keep(history) * lower * (1 + bonus)`, where only a seen outcome has a bonus.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, group
from hmmtag.compute.hashing import build_table
from hmmtag.compute.numbering import Numbering, number_keys
from hmmtag.model.counts import EDGE, Model
from hmmtag.scoring.tags import keying
from hmmtag.scoring.tags.keying import CURRENT
from hmmtag.scoring.tags.settings import Smoothing
from hmmtag.scoring.tags.vocabulary import Vocabulary
from hmmtag.scoring.tags.words import EDGE_ENTRY, SYMBOLIC


class Level(NamedTuple):
    """Histories and outcomes are each represented by one of the events that have them."""

    probability: Callable[[], Floats]  # of each event
    outcomes: Ints
    bonus: Floats
    histories: Ints
    keep: Floats


class Events:
    """For each event, its last three tags and its last two words, as `keying` numbers them."""

    def __init__(self, model: Model, vocabulary: Vocabulary) -> None:
        assert model.context
        self.before, self.previous_unit, self.unit, counts = model.context
        self.counts = counts.astype(float)
        self.tags = len(model.tags) + 1
        tags, symbols, amounts, _ = model.emission
        rows = vocabulary.symbol_rows[symbols]
        self._unit_tags = np.append(EDGE, tags + 1)
        self._unit_words = np.append(0, vocabulary.lower[rows])
        self._unit_counts = np.append(self.counts @ (self.unit == EDGE), amounts)
        self.unit_cases, self.unit_endings = (
            np.append(EDGE_ENTRY[field], vocabulary.entries[field][rows]).astype(np.int64)
            for field in ("case", "ending")
        )

        # Roles keep the order of the emission table, so the common ones are side by side.
        alike, firsts = group(vocabulary.symbol_words[symbols] * self.tags + tags)
        self.unit_roles = np.append(EDGE, firsts[alike] + self.tags)
        self.role_tags = np.append(np.arange(self.tags), tags + 1)
        keys = keying.role_keys(self._unit_words[firsts + 1], tags[firsts] + 1)
        self.role_table = build_table(keys, firsts + self.tags)

        self.keys = keying.Keys(self.tags)
        self.previous_tag, self.tag = both_tags = self.of_both(self._unit_tags.astype(np.int32))
        self.pair = self.keys.two_tags(*both_tags)
        self.triple = self.keys.three_tags(self.before, self.pair)
        keys = self.keys.contexts(self.of_both(self.unit_roles), both_tags)
        # The context that the previous word had, one position earlier. Pruning may have taken it.
        earlier = self.keys.context(self.unit_roles.take(self.previous_unit), self.before, CURRENT)
        self.context_table, numbers = _table_and_numbers(np.vstack([keys, earlier]))
        self.contexts, self.earlier_context = numbers[:2], numbers[2]
        keys = self.keys.longer_contexts(self.contexts, self.before)
        self.longer_table, self.longer = _table_and_numbers(keys)

    def of_both(self, by_unit: Ints) -> tuple[Ints, Ints]:
        """What each event's previous word has, and its word, given what each unit has."""
        return by_unit.take(self.previous_unit), by_unit.take(self.unit)

    def with_tag(self, outcomes: Ints) -> Ints:
        """Number the units, alike if they have the same tag and the same one of `outcomes`."""
        return group((outcomes - outcomes.min()) * self.tags + self._unit_tags)[0]

    def given_tag(self, outcomes: Ints, added: float = 0.0, kinds: int = 0) -> Floats:
        """Each event's P(its unit's outcome | tag), with something `added` for all the `kinds`."""
        tags, counts, numbers = self._unit_tags, self._unit_counts, self.with_tag(outcomes)
        totals = np.bincount(tags, counts).take(tags) + added * kinds
        ratio: Floats = (np.bincount(numbers, counts).take(numbers) + added) / totals
        return ratio.take(self.unit)

    def level(
        self,
        history: Ints,
        joint: Ints,
        lower: Floats,
        smoothing: Smoothing,
        at_starts: bool = True,
    ) -> Level:
        """Events have the same `joint` key if they have the same history and the same outcome.

        `at_starts` is false where the history would reach back across a sentence's edge.
        """
        strength, discount, weight = smoothing
        joint = _small(joint)
        seen, outcomes = _examples(joint)
        owners = _small(history.take(outcomes))
        counts, kinds = np.bincount(joint, self.counts).take(seen), np.bincount(owners)
        totals = np.bincount(owners, counts) + strength * kinds
        keep = (strength + discount) * kinds / np.maximum(totals, 1)
        share = (counts - discount) / totals.take(owners)
        backed_off = keep.take(owners) * lower.take(outcomes)

        def probability() -> Floats:
            by_key = np.empty(seen[-1] + 1)
            by_key[seen] = share + backed_off
            return by_key.take(joint)

        def weighted(chosen: Ints, logs: Floats) -> tuple[Ints, Floats]:
            logs *= weight if at_starts else weight * (self.previous_tag.take(chosen) != EDGE)
            return chosen, logs

        histories, places = _examples(owners)
        return Level(
            probability,
            *weighted(outcomes, np.log1p(share / backed_off)),
            *weighted(outcomes.take(places), np.log(keep.take(histories))),
        )

    def final_words(self) -> Ints:
        """The keys of the signs that mostly end their sentences."""
        each = self.counts * np.where(self.tag == EDGE, 1, -3)
        votes = np.bincount(self.previous_unit, each, len(self.unit_cases))
        signs = self.unit_cases == SYMBOLIC
        words, numbers = np.unique(self._unit_words[signs], return_inverse=True)
        final: Ints = words[np.bincount(numbers, votes[signs]) > 3]
        return final


def _table_and_numbers(keys: Ints) -> tuple[Numbering, Ints]:
    """A table that numbers these rows of keys, and their numbers, found a row at a time."""
    table, numbers = number_keys(keys), np.empty(keys.shape, np.int32)
    for side, own in enumerate(keys):
        numbers[side] = table(own)
    return table, numbers


def _small(keys: Ints) -> Ints:
    """Keys that can index an array. Only sparse ones are renumbered, as that takes a sort."""
    return keys if keys.max() < 4 * len(keys) else group(keys)[0]


def _examples(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct small keys in order, and a place where each occurs.

    >>> [part.tolist() for part in _examples(np.array([4, 1, 4]))]
    [[1, 4], [1, 2]]
    """
    places = np.full(keys.max() + 1, -1, np.int32)
    places[keys] = np.arange(len(keys), dtype=np.int32)
    seen = (places >= 0).nonzero()[0]
    return seen, places.take(seen).astype(np.int64)
