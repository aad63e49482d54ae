"""From a tagger's counts to scores: a second-order HMM whose tags and words also see words.

Each level refines a lower estimate of an outcome, given some history with T distinct outcomes:

    P = (count - discount + (strength + discount) * T * lower) / (history's count + strength * T)

That is `keep(history) * lower * (1 + bonus)`, where only a seen outcome has a bonus. So the
logarithms of all the levels add up, and each is looked up under a key of its own. A history's
`keep` is paid as soon as the history is complete, which may be a position before its outcome.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Floats, Ints, group, sum_by_key
from hmmtag.hashing import HashTable, build_table
from hmmtag.hmm.context import POINTER_BITS, quantise
from hmmtag.model.counts import EDGE, Model
from hmmtag.numbering import number_keys
from hmmtag.tagging import features
from hmmtag.tagging.features import CURRENT, PREVIOUS
from hmmtag.tagging.guessing import GuesserTables
from hmmtag.tagging.lexicon import Lexicon
from hmmtag.tagging.tables import ContextTables, TaggerTables, attach_units
from hmmtag.tagging.words import CASES, EDGE_ENTRY, SYMBOLIC
from hmmtag.text.addresses import EMAIL, URL


class _Smoothing(NamedTuple):
    strength: float
    discount: float = 0.0
    weight: float = 1.0  # of the level's logarithm


# Tuned together on English, Hungarian and Chinese. Names read "outcome given history".
_TAG_GIVEN_TAG_WEIGHT = 1.15
_TAG_GIVEN_TWO_TAGS = _Smoothing(5.0)
_TAG_GIVEN_WORD = _Smoothing(2.0, 0.8, 1.15)
_TAG_GIVEN_TAG_AND_WORD = _Smoothing(6.0, 0.8)
_WORD_GIVEN_TWO_TAGS = _Smoothing(2.0, 0.55)
_WORD_GIVEN_THREE_TAGS = _Smoothing(0.4, 0.7, 0.3)
_WORD_GIVEN_WORD = _Smoothing(2.0, 0.4)
_CASE_GIVEN_CASE = _Smoothing(4.0)
_ENDING_GIVEN_TWO_TAGS = _Smoothing(1.4, 0.0, 0.15)

_LARGEST_ARRAY = 1 << 22  # of wordless scores: enough for 145 tags


class _Level(NamedTuple):
    """Histories and outcomes are each represented by one of the events that have them."""

    probability: Floats  # of each event
    outcomes: Ints
    bonus: Floats
    histories: Ints
    keep: Floats


def compile_tagger(model: Model) -> tuple[TaggerTables, ContextTables, GuesserTables]:
    lexicon = Lexicon(model)
    with ThreadPoolExecutor(1) as other_core:  # numpy lets go of the interpreter as it works
        guesser = other_core.submit(lexicon.add_candidates)
        events = _Events(model, lexicon)
        contexts = _Scores(events, model.alpha).tables()
    entries = lexicon.entries
    attach_units(entries, lexicon.lower, contexts)
    entries["known"] = True
    entries["final"] = np.isin(lexicon.lower, events.final_words())
    rows = {symbol: lexicon.symbol_rows[model.symbols.index(symbol)] + 1
            for symbol in (URL, EMAIL) if symbol in model.symbols}  # fmt: skip
    either = max(rows.values(), default=0)
    tables = TaggerTables(
        lexicon.fallbacks,
        lexicon.cased,
        build_table(lexicon.keys, np.arange(1, len(entries) + 1)),
        np.concatenate([EDGE_ENTRY, entries]).view(np.int64),
        np.array([rows.get(URL, either), rows.get(EMAIL, either)]),
    )
    return tables, contexts, guesser.result()


class _Events:
    """The context table by column: for each event, its last three tags and its last two words."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        assert model.context
        self.before, previous, unit, counts = model.context
        self.counts, self._cells = counts.astype(float), np.stack([previous, unit])
        tags, symbols, _, _ = model.emission
        self.tags = len(model.tags) + 1
        rows = lexicon.symbol_rows[symbols]
        self._lower = np.append(0, lexicon.lower[rows])
        self._cell_tags = np.append(EDGE, tags + 1)
        self._cell_counts = np.bincount(unit, self.counts)
        entries = np.concatenate([EDGE_ENTRY, lexicon.entries[rows]])
        self.cell_cases, self.cell_endings = (
            entries[field].astype(np.int64) for field in ("case", "ending")
        )

        # Units keep the order of the emission table, so the common ones are side by side.
        alike, firsts = group(lexicon.symbol_words[symbols] * self.tags + tags)
        self.cell_units = np.append(EDGE, firsts[alike] + self.tags)
        self.unit_tags = np.append(np.arange(self.tags), tags + 1)
        keys = features.unit_keys(self._lower[firsts + 1], tags[firsts] + 1)
        self.unit_table = build_table(keys, firsts + self.tags)

        self.units, both_tags = self.of_both(self.cell_units), self.of_both(self._cell_tags)
        self.previous_tag, self.tag = both_tags
        self.pair = features.two_tags(self.previous_tag, self.tag, self.tags)
        self.triple = features.three_tags(self.before, self.pair, self.tags)
        self.context_table = number_keys(
            keys := features.context_keys(self.units, both_tags, self.tags)
        )
        self.contexts = self.context_table(keys)
        self.longer_table = number_keys(
            keys := features.longer_contexts(self.contexts, self.before, self.tags)
        )
        self.longer = self.longer_table(keys)

    def of_both(self, by_cell: Ints) -> Ints:
        """What each event's two words have (2, n), given what each emission cell has."""
        both: Ints = by_cell.take(self._cells, mode="clip")
        return both

    def of_word(self, by_cell: Ints) -> Ints:
        own: Ints = by_cell.take(self._cells[CURRENT], mode="clip")
        return own

    def with_tag(self, outcomes: Ints, added: float = 0.0) -> tuple[Ints, Floats]:
        """For each event, a number for its (outcome, tag), and P(outcome | tag).

        `outcomes` has one for each emission cell, and something is `added` to each case's count.
        """
        tags, counts = self._cell_tags, self._cell_counts
        numbers, _ = group((outcomes - outcomes.min()) * self.tags + tags)
        totals = np.bincount(tags, counts).take(tags) + added * CASES
        ratio = (np.bincount(numbers, counts).take(numbers) + added) / totals
        return self.of_word(numbers), self.of_word(ratio)

    def level(self, history: Ints, cell: Ints, lower: Floats, smoothing: _Smoothing) -> _Level:
        """Events have the same `cell` if they have the same history and the same outcome."""
        strength, discount, weight = smoothing
        cell, outcomes = _distinct(cell)
        owners, histories = _distinct(history.take(outcomes))
        counts, kinds = np.bincount(cell, self.counts), np.bincount(owners)
        totals = np.bincount(owners, counts) + strength * kinds
        keep = (strength + discount) * kinds / totals
        share = (counts - discount) / totals.take(owners)
        backed_off = keep.take(owners) * lower.take(outcomes)
        return _Level(
            (share + backed_off).take(cell),
            outcomes,
            weight * np.log1p(share / backed_off),
            outcomes.take(histories),
            weight * np.log(keep),
        )

    def inner_level(
        self, history: Ints, cell: Ints, lower: Floats, smoothing: _Smoothing
    ) -> _Level:
        """A level that says nothing at sentence starts, where it would reach across the edge."""
        level = self.level(history, cell, lower, smoothing)
        level.bonus[self.previous_tag.take(level.outcomes) == EDGE] = 0
        level.keep[self.previous_tag.take(level.histories) == EDGE] = 0
        return level

    def final_words(self) -> Ints:
        """The keys of the signs that mostly end their sentences."""
        signs = (self.cell_cases == SYMBOLIC).take(self._cells[PREVIOUS]).nonzero()[0]
        words, numbers = np.unique(self._lower[self._cells[PREVIOUS, signs]], return_inverse=True)
        votes = np.bincount(numbers, self.counts[signs] * np.where(self.tag[signs] == EDGE, 1, -3))
        final: Ints = words[votes > 3]
        return final


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Like `group`, but it gives any one of a group's keys, and sorts only if they are sparse."""
    size = int(keys.max()) + 1
    if size > 8 * len(keys):
        return group(keys)
    members = np.full(size, -1, np.int32)
    members[keys] = np.arange(len(keys), dtype=np.int32)
    present = (members >= 0).nonzero()[0]
    chosen = members.take(present).astype(np.int64)
    members[present] = np.arange(len(present), dtype=np.int32)
    return members.take(keys).astype(np.int64), chosen


class _Scores:
    """The logarithms of all the levels, each added up under the key that the decoder looks for."""

    def __init__(self, events: _Events, alpha: float) -> None:
        self.events, tags = events, events.tags
        counts = np.bincount(events.pair, events.counts, tags**2).reshape(tags, tags) + alpha
        add_one = (counts / counts.sum(axis=1, keepdims=True)).ravel()
        self.moves = _TAG_GIVEN_TAG_WEIGHT * np.log(add_one)
        self.moves[EDGE] = 0  # an empty line
        self.units = np.zeros(len(events.unit_tags))
        self.contexts = np.zeros(events.contexts.max() + 1)
        self.longer = np.zeros(events.longer.max() + 1)
        self.wordless: list[tuple[Ints, Floats]] = []
        self.words: list[tuple[Ints, Floats]] = []
        self._score_tags(add_one.take(events.pair))
        self._score_words()
        self._score_cases()

    def tables(self) -> ContextTables:
        events = self.events
        self.contexts[0] = 0  # for a context that a file edited by hand lacks
        keys, logs = sum_by_key(*map(np.concatenate, zip(*self.wordless, strict=True)))
        wordless: Ints | HashTable
        if (size := (events.tags + CASES**2) * events.tags**2) > _LARGEST_ARRAY:
            wordless = build_table(keys, _in_64ths(logs))
        else:
            wordless = np.zeros(size, np.int16)
            wordless[keys] = _in_64ths(logs)
        keys, logs = map(np.concatenate, zip(*self.words, strict=True))
        return ContextTables(
            events.unit_table,
            events.unit_tags.astype(np.int16),
            _in_64ths(self.units),
            events.context_table,
            _in_64ths(self.contexts),
            events.longer_table,
            _in_64ths(self.longer),
            build_table(keys, _in_64ths(logs)),
            _in_64ths(self.moves),
            wordless,
        )

    def _score_tags(self, add_one: Floats) -> None:
        events, tags = self.events, self.events.tags
        unit, context, longer = (
            each[PREVIOUS] for each in (events.units, events.contexts, events.longer)
        )
        earlier_pair = features.two_tags(events.before, events.previous_tag, tags)

        by_tags = events.inner_level(earlier_pair, events.triple, add_one, _TAG_GIVEN_TWO_TAGS)
        self.wordless.append((events.triple.take(by_tags.outcomes), by_tags.bonus))
        self.moves[earlier_pair.take(by_tags.histories)] += by_tags.keep

        by_word = events.inner_level(unit, context, add_one, _TAG_GIVEN_WORD)
        self.contexts[context.take(by_word.outcomes)] += by_word.bonus
        self.units[unit.take(by_word.histories)] += by_word.keep

        # This history is the context that the previous word had, one position earlier.
        earlier = features.context_keys(
            events.units[::-1], np.stack([events.before, events.previous_tag]), tags
        )
        history = events.context_table(earlier[CURRENT])
        both = by_tags.probability * by_word.probability / add_one
        level = events.inner_level(history, longer, both, _TAG_GIVEN_TAG_AND_WORD)
        self.longer[longer.take(level.outcomes)] += level.bonus
        self.contexts[history.take(level.histories)] += level.keep

    def _score_words(self) -> None:
        events, pair, triple = self.events, self.events.pair, self.events.triple
        (history, context), longer = events.contexts, events.longer[CURRENT]

        def word_keys(chosen: Ints) -> Ints:
            units = events.units.take(chosen, axis=1)
            return features.word_keys(units, endings.take(chosen), pair.take(chosen))

        endings = events.of_word(events.cell_endings)
        _, given_tag = events.with_tag(events.cell_units)
        by_tags = events.level(pair, context, given_tag, _WORD_GIVEN_TWO_TAGS)
        self.contexts[context.take(by_tags.outcomes)] += by_tags.bonus
        self.moves[pair.take(by_tags.histories)] += by_tags.keep

        level = events.inner_level(triple, longer, by_tags.probability, _WORD_GIVEN_THREE_TAGS)
        self.longer[longer.take(level.outcomes)] += level.bonus
        self.wordless.append((triple.take(level.histories), level.keep))

        bigram = events.units[PREVIOUS] * len(self.units) + events.units[CURRENT]
        level = events.level(history, bigram, by_tags.probability, _WORD_GIVEN_WORD)
        self.words.append((word_keys(level.outcomes)[0], level.bonus))
        self.contexts[history.take(level.histories)] += level.keep

        ending, given_tag = events.with_tag(events.cell_endings)
        cell = ending * events.tags + events.previous_tag
        level = events.level(pair, cell, given_tag, _ENDING_GIVEN_TWO_TAGS)
        self.words.append((word_keys(level.outcomes)[1], level.bonus))
        self.moves[pair.take(level.histories)] += level.keep

    def _score_cases(self) -> None:
        events = self.events
        previous_case, case = events.of_both(events.cell_cases)
        history = events.pair * CASES + previous_case
        _, given_tag = events.with_tag(events.cell_cases, 0.5)
        level = events.level(history, history * CASES + case, given_tag, _CASE_GIVEN_CASE)

        def add(chosen: Ints, case: Ints, logs: Floats) -> None:
            part = features.both_cases(previous_case[chosen], case, events.tags)
            self.wordless.append((part + events.pair[chosen], logs))

        add(level.outcomes, case[level.outcomes], level.bonus)
        for each in np.bincount(events.cell_cases).nonzero()[0]:
            add(level.histories, np.array(each), level.keep)


def _in_64ths(logs: Floats) -> Ints:
    return (quantise(logs) >> POINTER_BITS).astype(np.int16)
