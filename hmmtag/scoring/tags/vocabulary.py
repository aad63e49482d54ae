"""From a tagger's emission counts to its vocabulary and its guesser."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    batches,
    distinct,
    offsets_of,
    ranges,
    run_numbers,
    sum_by_key,
)
from hmmtag.compute.hashing import build_table
from hmmtag.compute.numbering import hash_in_order
from hmmtag.compute.threads import meanwhile
from hmmtag.model.counts import Model
from hmmtag.scoring.tags import relatives
from hmmtag.scoring.tags.chains import ChainTables, chain_of_columns, pack_chains
from hmmtag.scoring.tags.guessing import Guesser, GuesserTables
from hmmtag.scoring.tags.looks import CHAINS, WITHOUT_LISTS, Looks, in_any_case, listed_keys
from hmmtag.scoring.tags.settings import Settings
from hmmtag.scoring.tags.words import ENTRY, Folds, Words, caseless_form, joined
from hmmtag.text.characters import LOWER, UPPER, has
from hmmtag.text.simplified import fallbacks, sign_fallbacks
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, word_list

_TYPESET_QUOTES = ("``", "''")  # how Brown and the Penn Treebank write what users type as "
# The words that teach the guesser. More would slow the first run, and add little.
_MOST_TEACHING, _MOST_CASELESS = 60_000, 10_000  # the second are for lines of one case
_BATCH = 4096  # words that are taken apart at once, so that their parts stay in the cache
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
        self.fallbacks = np.vstack([self.fallbacks, sign_fallbacks(text.codes)])
        folds = self._folds = Folds.of(self.fallbacks)
        kinds = np.bitwise_or.reduceat(text.kinds, spans.starts)
        rarer_case = min(frequency @ has(kinds, UPPER), frequency @ has(kinds, LOWER))
        self.cased = bool(rarer_case > _LEAST_CAPITALS * frequency.sum())

        spellings = [caseless_form(lower := keys_of(text.codes, spans, folds.lower))]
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
        self._offsets = offsets_of(np.bincount(self._own.rows))
        self._caseless = firsts < len(symbols)
        self._teaching = self._choose_teaching()
        # A word with one spelling has the same candidates in any case, so they are chosen once.
        alone = (np.bincount(rows[0]).take(rows[0]) == 1) & self.cased
        self._copies, self._originals = rows[0][alone], rows[-1][alone]
        self._chosen = np.ones(len(firsts), bool)
        self._chosen[self._copies] = False
        self._examined = (self._chosen | self._teaching).nonzero()[0]
        self._looks = []
        for part in batches(self._examined, _BATCH):
            spelled = Spans(*(each.take(firsts.take(part) % len(symbols)) for each in spans))
            self._looks.append(Looks(Words(text, spelled, self._caseless.take(part), folds)))
        self.entries = np.zeros(len(firsts), ENTRY)
        self.entries.put(self._examined, joined([each.entries() for each in self._looks]))
        self.entries.put(self._copies, in_any_case(self.entries.take(self._originals)))
        self.lower = lower.take(firsts % len(symbols))  # the key of each row's word in lower case
        self._log_prior = np.log(np.maximum(model.tag_totals(), 1e-9) / counts.sum())

    def _choose_teaching(self) -> Bools:
        """The rows are in the order of their keys, so the first are as good as any."""
        extra = self._caseless & self.cased
        teaching: Bools = np.where(
            extra, extra.cumsum() <= _MOST_CASELESS, (~extra).cumsum() <= _MOST_TEACHING
        )
        return teaching

    def add_candidates(self, guesser: Guesser, evidence: Ints) -> None:
        """Fill in the entries' candidates, from what `train_guesser` gave."""

        def choose(parts: list[Ints]) -> None:
            for part in parts:
                rows = self._examined.take(part)
                owners, cells = self._cells_of(rows)
                counts = np.zeros((len(rows), self._tags), np.float32)
                counts[owners, self._own.tags.take(cells)] = self._own.counts.take(cells)
                entries = self.entries.take(rows)
                guesser.choose_for_known(entries, evidence.take(part, axis=0), counts)
                self.entries.put(rows, entries)

        parts = batches(self._chosen.take(self._examined).nonzero()[0], guesser.batch)
        other_half = meanwhile(choose, parts[1::2])
        choose(parts[::2])
        other_half()
        for field in ("roles", "scores", "size"):
            self.entries[field][self._copies] = self.entries[field][self._originals]

    def _cells_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """The cells of these rows' counts: each one's index among the rows, and its place."""
        sizes = self._offsets.take(rows + 1) - (starts := self._offsets.take(rows))
        return np.arange(len(rows)).repeat(sizes), ranges(starts, sizes)

    def _shelves(self) -> list[tuple[Ints, Ints]]:
        own, words = self._own, self.symbol_words
        most = np.maximum.reduceat(own.counts, self._offsets[:-1]).take(own.rows)
        usual = np.minimum.reduceat(
            np.where(own.counts == most, own.tags, self._tags), self._offsets[:-1]
        )
        symbols = np.sort(np.unique(words, return_index=True)[1])  # the commonest come first
        places = run_numbers(self._chosen | self._teaching).take(self.symbol_rows.take(symbols))
        parts = zip(*((e.words.lengths, e.stems, e.suffixes) for e in self._looks), strict=True)
        lengths, stems, suffixes = (np.concatenate(each).take(places, axis=0) for each in parts)
        return relatives.corpus_shelves(lengths, stems, suffixes, usual.take(words.take(symbols)))

    def train_guesser(self, settings: Settings) -> tuple[GuesserTables, ChainTables, Ints]:
        """Also returns each examined word's rows of evidence, with 0 where it has none."""
        own, shelves = self._own, self._shelves()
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
        keys = [each.evidence(shelf_table, len(chains)) for each in self._looks]
        self._looks.clear()
        type_shares = own.counts / np.bincount(own.rows, own.counts).take(own.rows)
        whole = self._caseless.take(own.rows)
        # Each column's keys, tags and amounts. One column at a time keeps the arrays small.
        columns = [(self.keys.take(own.rows[whole]), own.tags[whole], own.counts[whole])]
        teaching = self._teaching.take(self._examined).nonzero()[0]
        owners, cells = self._cells_of(self._examined.take(teaching))
        owners, tags, shares = teaching.take(owners), own.tags.take(cells), type_shares.take(cells)
        for column in range(1, keys[0].shape[1]):
            level = np.concatenate([each[:, column] for each in keys]).take(owners)
            columns.append((level, tags, shares))
        level = columns.pop()[0]
        favour = np.full(len(named), settings.same_tag_words)
        columns.append(
            (np.append(level, named), np.append(tags, named_tags), np.append(shares, favour))
        )

        found = [distinct(level.compress(level != 0)) for level, _, _ in columns]
        table = hash_in_order(np.concatenate(found))
        evidence = np.concatenate([table(each).astype(np.int32) for each in keys])
        parts = [
            _Counts.of(table(level[level != 0]), tags[level != 0], amounts[level != 0], self._tags)
            for level, tags, amounts in columns
        ]
        counts = _Counts(*map(np.concatenate, zip(*parts, strict=True)))
        by_chain, weights = np.transpose(chains)
        row_columns = np.append(0, np.arange(len(found)).repeat(list(map(len, found))))
        strengths = np.append(0, by_chain).take(chain_of_columns(len(chains))).take(row_columns)
        type_counts = np.bincount(own.tags, type_shares, self._tags) + 0.1
        kept, keep = _levels(counts, strengths, settings.least_share)
        lifts = np.exp(settings.lift_power * _foretold(self._model)).astype(np.float32)
        return (
            GuesserTables(shelf_table, table, self._log_prior, lifts),
            pack_chains(kept, keep, row_columns, type_counts / type_counts.sum(), weights),
            evidence,
        )


def _foretold(model: Model) -> Floats:
    """How far the tag before raises the log of each tag's chance, on average where it occurs.

    A verb after `to` can win from a small chance, where an adjective seldom can.
    """
    before, tags, counts, _ = model.transition
    before, tags, counts = (each[counts > 0] for each in (before, tags, counts))
    totals = np.bincount(tags, counts, len(model.tags))
    shares = counts / totals.take(tags)
    logs = np.log(shares * totals.sum() / np.bincount(before, counts).take(before))
    means: Floats = np.bincount(tags, shares * logs, len(model.tags)).astype(float)
    return means


def _levels(counts: _Counts, strengths: Floats, least: float) -> tuple[_Counts, Floats]:
    """The tags' shares, and what each row keeps back. Without strength, counts stay."""
    rows, size = counts.rows, len(strengths)
    held_back = strengths * np.sqrt(np.bincount(rows, minlength=size))
    totals = np.where(held_back > 0, np.bincount(rows, counts.counts, size) + held_back, 1)
    shares = counts.counts / totals.take(rows)
    # Most cells of the general levels say next to nothing. Their share goes to backing off.
    kept = shares >= least
    keep: Array = 1 - np.bincount(rows, shares * kept, size) * (held_back > 0)
    return _Counts(rows[kept], counts.tags[kept], shares[kept]), keep
