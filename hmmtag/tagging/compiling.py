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

from hmmtag.arrays import Floats, Ints, group, run_numbers, run_starts
from hmmtag.hashing import HashTable, build_table
from hmmtag.hmm.context import POINTER_BITS, quantise
from hmmtag.model.counts import EDGE, Model
from hmmtag.tagging import features
from hmmtag.tagging.guessing import GuesserTables, pay_for_history
from hmmtag.tagging.lexicon import Lexicon
from hmmtag.tagging.tables import TaggerTables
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


def compile_tagger(model: Model) -> tuple[TaggerTables, GuesserTables]:
    lexicon = Lexicon(model)
    events = _Events(model, lexicon)
    with ThreadPoolExecutor(1) as other_core:  # numpy lets go of the interpreter as it works
        guesser = other_core.submit(lexicon.add_candidates)
        moves, wordless, scores = _score_contexts(events, model.alpha)
    entries = lexicon.entries
    pay_for_history(entries, scores)
    entries["known"] = True
    entries["final"] = np.isin(entries["lower"], events.final_words())
    rows = {symbol: lexicon.symbol_rows[model.symbols.index(symbol)] + 1
            for symbol in (URL, EMAIL) if symbol in model.symbols}  # fmt: skip
    either = max(rows.values(), default=0)
    tables = TaggerTables(
        lexicon.fallbacks,
        lexicon.cased,
        build_table(lexicon.keys, np.arange(1, len(entries) + 1)),
        np.concatenate([EDGE_ENTRY, entries]).view(np.int64),
        np.array([rows.get(URL, either), rows.get(EMAIL, either)]),
        moves,
        wordless,
        scores,
    )
    return tables, guesser.result()


class _Events:
    """The context table by column: for each event, its last three tags and its last two words."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        assert model.context
        self.before, self._previous_unit, self._unit, self.counts = model.context
        symbols = model.emission.columns
        self.tags = len(model.tags) + 1
        self._entries = np.concatenate([EDGE_ENTRY, lexicon.entries[lexicon.symbol_rows[symbols]]])
        self.previous_tag, self.tag = self.of_units(np.append(EDGE, model.emission.rows + 1))
        self.previous_word, self.word = self.of_units(
            np.append(0, lexicon.symbol_words[symbols] + 1)
        )
        self.previous_case, self.case = self.of_units(self._entries["case"].astype(np.int64))
        self.ending = np.unique(self._entries["ending"], return_inverse=True)[1].take(self._unit)
        self.pair = features.two_tags(self.previous_tag, self.tag, self.tags)
        self.triple = features.three_tags(self.before, self.pair, self.tags)

    def of_units(self, values: Ints) -> tuple[Ints, Ints]:
        return values.take(self._previous_unit), values.take(self._unit)

    def entries(self, chosen: Ints) -> tuple[Ints, Ints]:
        """The entries of the previous word and of the word, for some events."""
        previous, unit = self._previous_unit[chosen], self._unit[chosen]
        return self._entries.take(previous), self._entries.take(unit)

    def given_tag(self, outcome: Ints, added: float = 0.0) -> Floats:
        """P(outcome | tag) for each event, with something added to each case's count."""
        counts = np.bincount(self._unit, self.counts)
        by_unit = np.zeros((2, len(counts)), np.int64)  # an outcome depends on the unit alone
        by_unit[0, self._unit], by_unit[1, self._unit] = outcome, self.tag
        outcomes, tags = by_unit
        cells, _ = group(outcomes * self.tags + tags)
        totals = np.bincount(tags, counts).take(tags) + added * CASES
        ratio: Floats = (np.bincount(cells, counts).take(cells) + added) / totals
        return ratio.take(self._unit)

    def level(self, history: Ints, outcome: Ints, lower: Floats, smoothing: _Smoothing) -> _Level:
        strength, discount, weight = smoothing
        cells, firsts = group(history * (outcome.max() + 1) + outcome)
        new_history = run_starts(history.take(firsts))
        owners = run_numbers(new_history)
        counts, kinds = np.bincount(cells, self.counts), np.bincount(owners)
        totals = np.bincount(owners, counts) + strength * kinds
        keep = (strength + discount) * kinds / totals
        share = (counts - discount) / totals.take(owners)
        backed_off = keep.take(owners) * lower.take(firsts)
        bonus = weight * np.log1p(share / backed_off)
        histories = firsts.compress(new_history)
        return _Level(
            (share + backed_off).take(cells), firsts, bonus, histories, weight * np.log(keep)
        )

    def final_words(self) -> Ints:
        """The keys of the signs that mostly end their sentences."""
        signs = (self.previous_case == SYMBOLIC).nonzero()[0]
        words, firsts = group(self.previous_word[signs])
        votes = np.bincount(words, self.counts[signs] * np.where(self.tag[signs] == EDGE, 1, -3))
        return self.entries(signs[firsts[votes > 3]])[0]["lower"]


class _Scores:
    """Logarithms by key, as they are gathered."""

    def __init__(self, events: _Events) -> None:
        self.events = events
        self.keys: list[Ints] = []
        self.logs: list[Floats] = []

    def add(self, keys: Ints, logs: Floats) -> None:
        self.keys.append(keys)
        self.logs.append(logs)

    def add_for(self, part: int, tags: Ints, chosen: Ints, logs: Floats) -> None:
        """Under the keys that some events have, with this word part and these tags."""
        self.add(features.word_parts(*self.events.entries(chosen))[part] + tags[chosen], logs)

    def table(self) -> HashTable:
        return build_table(*self._sums())

    def array_or_table(self) -> Ints | HashTable:
        """For small keys: an array that they index, unless there are too many tags for that."""
        size = (self.events.tags + 1 + CASES**2) * self.events.tags**2
        if size > _LARGEST_ARRAY:
            return self.table()
        array = np.zeros(size, np.int16)
        array.put(*self._sums())
        return array

    def _sums(self) -> tuple[Ints, Ints]:
        keys, logs = np.concatenate(self.keys), np.concatenate(self.logs)
        self.keys.clear()
        self.logs.clear()
        order = keys.argsort()
        keys = keys.take(order)
        firsts = run_starts(keys).nonzero()[0]
        return keys.take(firsts), _in_64ths(np.add.reduceat(logs.take(order), firsts))


def _in_64ths(logs: Floats) -> Ints:
    return quantise(logs) >> POINTER_BITS


def _score_contexts(events: _Events, alpha: float) -> tuple[Ints, Ints | HashTable, HashTable]:
    """The scores that depend on two tags alone, the others that depend on no word, and the rest."""
    wordless, scores, tags = _Scores(events), _Scores(events), events.tags
    counts = np.bincount(events.pair, events.counts, tags**2).reshape(tags, tags) + alpha
    add_one = (counts / counts.sum(axis=1, keepdims=True)).ravel()
    moves = _TAG_GIVEN_TAG_WEIGHT * np.log(add_one)
    moves[EDGE] = 0  # an empty line
    _score_tags(events, wordless, scores, moves, add_one.take(events.pair))
    _score_words(events, wordless, scores, moves)
    return _in_64ths(moves).astype(np.int16), wordless.array_or_table(), scores.table()


def _score_tags(
    events: _Events, wordless: _Scores, scores: _Scores, moves: Floats, add_one: Floats
) -> None:
    tags, pair, triple = events.tags, events.pair, events.triple
    earlier_pair = features.two_tags(events.before, events.previous_tag, tags)

    by_tags = _inner(events, events.level(earlier_pair, events.tag, add_one, _TAG_GIVEN_TWO_TAGS))
    wordless.add(triple[by_tags.outcomes], by_tags.bonus)
    moves[earlier_pair[by_tags.histories]] += by_tags.keep

    unit = events.previous_word * tags + events.previous_tag
    by_word = _inner(events, events.level(unit, events.tag, add_one, _TAG_GIVEN_WORD))
    scores.add_for(features.PREVIOUS_WORD, pair, by_word.outcomes, by_word.bonus)
    lower = events.entries(by_word.histories)[0]["lower"]
    scores.add(features.word_with_tag(lower, events.previous_tag[by_word.histories]), by_word.keep)

    both = by_tags.probability * by_word.probability / add_one
    level = _inner(
        events, events.level(unit * tags + events.before, events.tag, both, _TAG_GIVEN_TAG_AND_WORD)
    )
    scores.add_for(features.PREVIOUS_WORD, triple, level.outcomes, level.bonus)
    word = events.entries(level.histories)[0]
    scores.add(
        features.word_parts(word, word)[features.WORD] + earlier_pair[level.histories], level.keep
    )


def _score_words(events: _Events, wordless: _Scores, scores: _Scores, moves: Floats) -> None:
    pair, triple, word = events.pair, events.triple, events.word

    by_tags = events.level(pair, word, events.given_tag(word), _WORD_GIVEN_TWO_TAGS)
    scores.add_for(features.WORD, pair, by_tags.outcomes, by_tags.bonus)
    moves[pair[by_tags.histories]] += by_tags.keep

    level = _inner(events, events.level(triple, word, by_tags.probability, _WORD_GIVEN_THREE_TAGS))
    scores.add_for(features.WORD, triple, level.outcomes, level.bonus)
    wordless.add(triple[level.histories], level.keep)

    history = group(events.previous_word * events.tags**2 + pair)[0]
    level = events.level(history, word, by_tags.probability, _WORD_GIVEN_WORD)
    scores.add_for(features.BOTH_WORDS, pair, level.outcomes, level.bonus)
    scores.add_for(features.PREVIOUS_WORD, pair, level.histories, level.keep)

    level = events.level(
        pair, events.ending, events.given_tag(events.ending), _ENDING_GIVEN_TWO_TAGS
    )
    scores.add_for(features.ENDING, pair, level.outcomes, level.bonus)
    moves[pair[level.histories]] += level.keep

    history = pair * CASES + events.previous_case
    level = events.level(history, events.case, events.given_tag(events.case, 0.5), _CASE_GIVEN_CASE)

    def add_for_case(chosen: Ints, case: Ints, logs: Floats) -> None:
        part = features.both_cases(events.previous_case[chosen], case, events.tags)
        wordless.add(part + pair[chosen], logs)

    add_for_case(level.outcomes, events.case[level.outcomes], level.bonus)
    for case in np.bincount(events.case).nonzero()[0]:
        add_for_case(level.histories, np.array(case), level.keep)


def _inner(events: _Events, level: _Level) -> _Level:
    """The level without sentence starts, where its history would reach across the edge."""
    outcomes, histories = (
        events.previous_tag[each] != EDGE for each in (level.outcomes, level.histories)
    )
    return level._replace(
        outcomes=level.outcomes[outcomes],
        bonus=level.bonus[outcomes],
        histories=level.histories[histories],
        keep=level.keep[histories],
    )
