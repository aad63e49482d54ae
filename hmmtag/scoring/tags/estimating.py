"""From a tagger's counts to scores: a second-order HMM whose tags and words also see words.

The logarithms of all the levels of smoothing add up, so those with the same key are stored as one.
A history's `keep` is paid as soon as the history is complete, which may be a position before its
outcome.
"""

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, group, sum_by_key
from hmmtag.compute.hashing import HashTable, build_table
from hmmtag.compute.numbering import hash_in_order
from hmmtag.compute.threads import meanwhile
from hmmtag.hmm.packed import POINTER_BITS, quantise
from hmmtag.model.counts import EDGE, Model
from hmmtag.scoring.tags import keying
from hmmtag.scoring.tags.chains import ChainTables
from hmmtag.scoring.tags.events import Events
from hmmtag.scoring.tags.guessing import Guesser, GuesserTables
from hmmtag.scoring.tags.keying import CURRENT, PREVIOUS
from hmmtag.scoring.tags.neighbours import ContextTables, attach_roles
from hmmtag.scoring.tags.scorer import TaggerTables
from hmmtag.scoring.tags.settings import TUNED, Settings
from hmmtag.scoring.tags.vocabulary import Vocabulary
from hmmtag.scoring.tags.words import CASES, EDGE_ENTRY
from hmmtag.text.addresses import EMAIL, URL

_EMOTICON = ":)"
_LARGEST_ARRAY = 1 << 22  # of wordless scores: enough for 145 tags


def compile_tagger(
    model: Model, settings: Settings = TUNED
) -> tuple[TaggerTables, ContextTables, GuesserTables, ChainTables]:
    vocabulary = Vocabulary(model)
    scored = meanwhile(_score_contexts, model, vocabulary, settings)
    guessing, chains, evidence = vocabulary.train_guesser(settings)
    vocabulary.add_candidates(Guesser(guessing, chains, settings), evidence)
    contexts, final_words = scored()
    entries = vocabulary.entries
    attach_roles(entries, vocabulary.lower, contexts)
    entries["known"] = True
    entries["final"] = np.isin(vocabulary.lower, final_words)
    rows = {symbol: vocabulary.symbol_rows[model.symbols.index(symbol)] + 1
            for symbol in (URL, EMAIL, _EMOTICON) if symbol in model.symbols}  # fmt: skip
    either = max(rows.get(URL, 0), rows.get(EMAIL, 0))
    tables = TaggerTables(
        vocabulary.fallbacks,
        vocabulary.cased,
        hash_in_order(vocabulary.keys),
        np.concatenate([EDGE_ENTRY, entries]).view(np.int64),
        np.array([rows.get(URL, either), rows.get(EMAIL, either)]),
        int(rows.get(_EMOTICON, 0)),
    )
    return tables, contexts, guessing, chains


def _score_contexts(
    model: Model, vocabulary: Vocabulary, settings: Settings
) -> tuple[ContextTables, Ints]:
    events = Events(model, vocabulary)
    return _Scores(events, model.alpha, settings).tables(), events.final_words()


class _Scores:
    """The logarithms of all the levels, each added up under the key that the decoder looks for."""

    def __init__(self, events: Events, alpha: float, settings: Settings) -> None:
        self.events, self.settings, tags = events, settings, events.tags
        counts = np.bincount(events.pair, events.counts, tags**2).reshape(tags, tags) + alpha
        add_one = (counts / counts.sum(axis=1, keepdims=True)).ravel()
        self.moves = settings.tag_given_tag_weight * np.log(add_one)
        self.moves[EDGE] = 0  # an empty line
        self.roles = np.zeros(len(events.role_tags))
        self.contexts = np.zeros(max(events.contexts.max(), events.earlier_context.max()) + 1)
        self.longer = np.zeros(events.longer.max() + 1)
        self.wordless: list[tuple[Ints, Floats]] = []
        self.words: list[tuple[Ints, Floats]] = []
        self._score_tags(add_one.take(events.pair))
        self._score_words_given_word(self._score_words())
        self._score_endings()
        self._score_cases()

    def tables(self) -> ContextTables:
        events = self.events
        keys, logs = sum_by_key(*map(np.concatenate, zip(*self.wordless, strict=True)))
        wordless: Ints | HashTable
        if events.keys.wordless > _LARGEST_ARRAY:
            wordless = build_table(keys, _in_64ths(logs))
        else:
            wordless = np.zeros(events.keys.wordless, np.int16)
            wordless[keys] = _in_64ths(logs)
        keys, logs = map(np.concatenate, zip(*self.words, strict=True))
        return ContextTables(
            events.role_table,
            events.role_tags,
            _in_64ths(self.roles),
            events.context_table,
            _in_64ths(self.contexts),
            events.longer_table,
            _in_64ths(self.longer),
            build_table(keys, _in_64ths(logs)),
            _in_64ths(self.moves),
            wordless,
        )

    def _score_tags(self, add_one: Floats) -> None:
        events = self.events
        earlier_pair = events.keys.two_tags(events.before, events.previous_tag)
        level = events.level(
            earlier_pair, events.triple, add_one, self.settings.tag_given_two_tags, at_starts=False
        )
        self.wordless.append((events.triple.take(level.outcomes), level.bonus))
        self.moves[earlier_pair.take(level.histories)] += level.keep
        lower = level.probability() / add_one

        role, context = events.unit_roles.take(events.previous_unit), events.contexts[PREVIOUS]
        level = events.level(role, context, add_one, self.settings.tag_given_word, at_starts=False)
        self.contexts[context.take(level.outcomes)] += level.bonus
        self.roles[role.take(level.histories)] += level.keep
        lower *= level.probability()

        history = events.earlier_context
        level = events.level(
            history,
            events.longer[PREVIOUS],
            lower,
            self.settings.tag_given_tag_and_word,
            at_starts=False,
        )
        self.longer[events.longer[PREVIOUS].take(level.outcomes)] += level.bonus
        self.contexts[history.take(level.histories)] += level.keep

    def _score_words(self) -> Floats:
        """Returns each event's P(word | two tags)."""
        events = self.events
        context, longer = events.contexts[CURRENT], events.longer[CURRENT]
        given_tag = events.given_tag(events.unit_roles)
        level = events.level(events.pair, context, given_tag, self.settings.word_given_two_tags)
        self.contexts[context.take(level.outcomes)] += level.bonus
        self.moves[events.pair.take(level.histories)] += level.keep
        given_two_tags = level.probability()

        level = events.level(
            events.triple,
            longer,
            given_two_tags,
            self.settings.word_given_three_tags,
            at_starts=False,
        )
        self.longer[longer.take(level.outcomes)] += level.bonus
        self.wordless.append((events.triple.take(level.histories), level.keep))
        return given_two_tags

    def _score_words_given_word(self, lower: Floats) -> None:
        events, history = self.events, self.events.contexts[PREVIOUS]
        previous, role = events.of_both(events.unit_roles)
        bigram, _ = group(previous * len(self.roles) + role, nearly_sorted=True)
        level = events.level(history, bigram, lower, self.settings.word_given_word)
        keys = keying.two_roles(events.contexts.take(level.outcomes, axis=1))
        self.words.append((keys, level.bonus))
        self.contexts[history.take(level.histories)] += level.keep

    def _score_endings(self) -> None:
        events = self.events
        given_tag = events.given_tag(events.unit_endings)
        ending = events.with_tag(events.unit_endings).take(events.unit)
        joint = ending * events.tags + events.previous_tag
        level = events.level(events.pair, joint, given_tag, self.settings.ending_given_two_tags)
        endings = events.unit_endings.take(events.unit.take(level.outcomes))
        keys = keying.ending_with_tags(endings, events.pair.take(level.outcomes))
        self.words.append((keys, level.bonus))
        self.moves[events.pair.take(level.histories)] += level.keep

        history = events.contexts[PREVIOUS]
        both, _ = group(history.astype(np.int64) * len(events.unit_endings) + ending)
        level = events.level(history, both, level.probability(), self.settings.ending_given_word)
        endings = events.unit_endings.take(events.unit.take(level.outcomes))
        keys = keying.ending_in_context(endings, history.take(level.outcomes))
        self.words.append((keys, level.bonus))
        self.contexts[history.take(level.histories)] += level.keep

    def _score_cases(self) -> None:
        events = self.events
        previous_case, case = events.of_both(events.unit_cases)
        history = events.pair * CASES + previous_case
        given_tag = events.given_tag(events.unit_cases, added=0.5, kinds=CASES)
        level = events.level(
            history, history * CASES + case, given_tag, self.settings.case_given_case
        )

        def add(chosen: Ints, case: Ints, logs: Floats) -> None:
            part = events.keys.both_cases(previous_case[chosen], case)
            self.wordless.append((part + events.pair[chosen], logs))

        add(level.outcomes, case[level.outcomes], level.bonus)
        for each in np.bincount(events.unit_cases).nonzero()[0]:
            add(level.histories, np.array(each), level.keep)


def _in_64ths(logs: Floats) -> Ints:
    return (quantise(logs) >> POINTER_BITS).astype(np.int16)
