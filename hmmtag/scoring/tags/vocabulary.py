"""From a tagger's emission counts to its vocabulary and its guesser."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import (
    Floats,
    Ints,
    distinct,
    offsets_of,
    ranges,
    run_starts,
    sum_by_key,
)
from hmmtag.compute.hashing import build_table
from hmmtag.compute.numbering import hash_in_order
from hmmtag.model.counts import Model
from hmmtag.scoring.tags import relatives
from hmmtag.scoring.tags.guessing import Guesser, GuesserTables, chain_of_columns
from hmmtag.scoring.tags.looks import CHAINS, WITHOUT_LISTS, Looks, listed_keys
from hmmtag.scoring.tags.settings import Settings
from hmmtag.scoring.tags.words import Folds, Words, caseless_form
from hmmtag.text.characters import LOWER, UPPER, has
from hmmtag.text.simplified import fallbacks
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, word_list

_TYPESET_QUOTES = ("``", "''")  # how Brown and the Penn Treebank write what users type as "
_MOST_CASELESS = 20_000  # words that teach a cased model to guess in lines of one case
_LEAST_CAPITALS = 0.01  # the share of tokens with a capital, or without, for case to count


class _Counts(NamedTuple):
    """Tag counts by row, in order of row."""

    rows: Ints
    tags: Ints
    counts: Floats

    @classmethod
    def of(cls, rows: Ints, tags: Ints, counts: Floats, width: int) -> "_Counts":
        keys, sums = sum_by_key(rows * width + tags, counts)
        return cls(keys // width, keys % width, sums)


class Vocabulary:
    """A row for each spelling of a word, if case counts, and one for all its spellings together."""

    def __init__(self, model: Model) -> None:
        self._model, self._tags = model, len(model.tags)
        tags, columns, counts, _ = model.emission
        symbols = model.symbols
        if '"' not in symbols and (
            quotes := [i for i, s in enumerate(symbols) if s in _TYPESET_QUOTES]
        ):
            quoted = np.isin(columns, quotes)
            tags, counts = np.append(tags, tags[quoted]), np.append(counts, counts[quoted])
            columns = np.append(columns, np.full(quoted.sum(), len(symbols)))
            symbols = [*symbols, '"']
        text, spans = word_list(symbols)
        frequency = np.bincount(columns, counts)
        self.fallbacks = fallbacks(text.codes, frequency.repeat(spans.ends - spans.starts + 1))
        folds = self._folds = Folds.of(self.fallbacks)
        kinds = np.bitwise_or.reduceat(text.kinds, spans.starts)
        rarer_case = min(frequency @ has(kinds, UPPER), frequency @ has(kinds, LOWER))
        self.cased = bool(rarer_case > _LEAST_CAPITALS * frequency.sum())

        spellings = [caseless_form(keys_of(text.codes, spans, folds.lower))]
        if self.cased:
            spellings.append(keys_of(text.codes, spans, folds.written))
        self.keys, firsts, rows = np.unique(np.concatenate(spellings), True, True)
        rows = rows.reshape(len(spellings), -1)
        self.symbol_rows = rows[-1]  # the row in which each of the model's symbols is found
        self.symbol_words = rows[0]  # the same for all its spellings
        copies = len(spellings)
        self._own = _Counts.of(
            rows[:, columns].ravel(), np.tile(tags, copies), np.tile(counts, copies), self._tags
        )
        examples = firsts % len(symbols)
        spelled = Spans(spans.starts[examples], spans.ends[examples])
        self._looks = Looks(Words(text, spelled, firsts < len(symbols), folds))
        self.entries, self.lower = self._looks.entries(), self._looks.lower
        self._log_prior = np.log(np.maximum(model.tag_totals(), 1e-9) / counts.sum())

    def add_candidates(self, settings: Settings) -> GuesserTables:
        """Train the guesser, and use it to fill in the entries' candidates."""
        guesser, evidence = self._train_guesser(settings)
        # A word with one spelling has the same candidates in any case, so they are chosen once.
        words, spellings = self.symbol_words, self.symbol_rows
        alone = np.bincount(words).take(words) == 1 if self.cased else np.zeros(len(words), bool)
        waiting = np.delete(np.arange(len(evidence)), words[alone])
        own, offsets = self._own, offsets_of(np.bincount(self._own.rows))
        for rows in np.split(waiting, range(guesser.batch, len(waiting), guesser.batch)):
            cells = ranges(offsets.take(rows), sizes := offsets.take(rows + 1) - offsets.take(rows))
            counts = np.zeros((len(rows), self._tags))
            counts[np.arange(len(rows)).repeat(sizes), own.tags[cells]] = own.counts[cells]
            entries = self.entries.take(rows)
            guesser.choose_for_known(entries, evidence.take(rows, axis=0), counts)
            self.entries.put(rows, entries)
        for field in ("roles", "scores", "size"):
            self.entries[field][words[alone]] = self.entries[field][spellings[alone]]
        return guesser.tables

    def _shelves(self) -> list[tuple[Ints, Ints]]:
        own, looks = self._own, self._looks
        usual = own.tags[np.lexsort((-own.counts, own.rows))[run_starts(own.rows)]]
        # A model's symbols come commonest first.
        rows = self.symbol_words[np.sort(np.unique(self.symbol_words, return_index=True)[1])]
        parts = looks.words.lengths, looks.stems, looks.suffixes, usual
        return relatives.corpus_shelves(*(part.take(rows, axis=0) for part in parts))

    def _train_guesser(self, settings: Settings) -> tuple[Guesser, Ints]:
        """Also returns each word's rows of evidence, with 0 where it has none."""
        own, caseless, shelves = self._own, self._looks.words.caseless, self._shelves()
        chains = [getattr(settings, name) for name in CHAINS]
        named: Ints = np.zeros(0, np.int64)
        named_tags = named
        if self._model.lexicons:
            listed = relatives.listed_shelf(self._model, self._folds.lower)
            shelves.append((listed.keys, listed.answers))
            by_case = listed_keys(listed.naming)
            named, named_tags = by_case.ravel(), listed.named_tags.repeat(by_case.shape[1])
        else:
            del chains[WITHOUT_LISTS:]
        shelf_table = build_table(*map(np.concatenate, zip(*shelves, strict=True)))
        keys = self._looks.evidence(shelf_table, len(chains))

        # The rows are in the order of their keys, so the first are as good as any.
        teaching = ~caseless | (caseless.cumsum() <= _MOST_CASELESS) | (not self.cased)
        counted = teaching[:, None] & (keys != 0)
        counted[:, 0] = caseless
        table = hash_in_order(distinct(np.append(keys[counted], named)))
        evidence, named = table(keys), table(named)
        type_shares = own.counts / np.bincount(own.rows, own.counts).take(own.rows)
        cells, columns = counted.take(own.rows, axis=0).nonzero()
        amounts = np.where(columns == 0, own.counts.take(cells), type_shares.take(cells))
        counts = _Counts.of(
            np.append(evidence[own.rows.take(cells), columns], named),
            np.append(own.tags.take(cells), named_tags),
            np.append(amounts, np.full(len(named), settings.same_tag_words)),
            self._tags,
        )
        by_chain, weights = np.transpose(chains)
        strengths = np.empty(counts.rows[-1] + 1)  # each row has that of its column
        strengths[named] = settings.listed.strength
        strengths[evidence] = np.append(0, by_chain)[chain_of_columns(len(chains))]
        type_counts = np.bincount(own.tags, type_shares, self._tags) + 0.1
        tables = GuesserTables(
            shelf_table,
            table,
            *_levels(counts, strengths, settings.least_share),
            type_counts / type_counts.sum(),
            weights,
            self._log_prior,
        )
        return Guesser(tables, settings), evidence


def _levels(counts: _Counts, strengths: Floats, least: float) -> tuple[Floats, Ints, Ints, Floats]:
    """The fields of `GuesserTables` from `log_keep` to `shares`. Without strength, counts stay."""
    rows, size = counts.rows, len(strengths)
    held_back = strengths * np.sqrt(np.bincount(rows, minlength=size))
    totals = np.where(held_back > 0, np.bincount(rows, counts.counts, size) + held_back, 1)
    shares = counts.counts / totals.take(rows)
    # Most cells of the general levels say next to nothing. Their share goes to backing off.
    kept = shares >= least
    keep = 1 - np.bincount(rows, shares * kept, size) * (held_back > 0)
    offsets = offsets_of(np.bincount(rows[kept], minlength=size))
    return np.log(keep), offsets, counts.tags[kept].astype(np.int16), shares[kept]
