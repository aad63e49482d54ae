"""From a tagger's emission counts to its lexicon and its guesser."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, distinct, offsets_of, run_starts, sum_by_key
from hmmtag.compute.hashing import HashTable, build_table
from hmmtag.compute.numbering import hash_in_order
from hmmtag.model.counts import Model
from hmmtag.scoring.tags import guessing
from hmmtag.scoring.tags.scorer import GUESS_CELLS
from hmmtag.scoring.tags.settings import Settings
from hmmtag.scoring.tags.words import Folds, Words, caseless_form
from hmmtag.text.characters import LOWER, UPPER, has
from hmmtag.text.simplified import fallbacks
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, word_list

_TYPESET_QUOTES = ("``", "''")  # how Brown and the Penn Treebank write what users type as "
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


class Lexicon:
    """A row for each spelling of a word, if case counts, and one for all its spellings together."""

    def __init__(self, model: Model) -> None:
        self._tags = len(model.tags)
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
        folds = Folds.of(self.fallbacks)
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
        self._words = Words(text, spelled, firsts < len(symbols), folds)
        self.entries, self._parts = guessing.describe(self._words)
        self.lower = self._parts[:, 0]  # the key of each row's word in lower case
        self._log_prior = np.log(np.maximum(model.tag_totals(), 1e-9) / counts.sum())

    def add_candidates(self, settings: Settings) -> guessing.GuesserTables:
        """Train the guesser, and use it to fill in the entries' candidates."""
        own, words = self._own, self._words
        order = np.lexsort((-own.counts, own.rows))
        commonest = own.tags[order[run_starts(own.rows)]]
        stems = build_table(self._parts[words.caseless, 0], commonest[words.caseless] + 1)
        keys = guessing.evidence_keys(words, self._parts, stems)
        table = hash_in_order(distinct(keys[keys != 0]))
        evidence = table(keys)
        guesser = self._train_guesser(evidence, table, stems, settings)
        offsets = offsets_of(np.bincount(own.rows))
        step = max(GUESS_CELLS // self._tags, 1)
        for start in range(0, len(keys), step):
            part = slice(start, start + step)
            cells = slice(offsets[start], offsets[min(start + step, len(keys))])
            counts = np.zeros((len(keys[part]), self._tags))
            counts[own.rows[cells] - start, own.tags[cells]] = own.counts[cells]
            guessing.choose_candidates(
                self.entries[part], evidence[part], guesser, settings, counts
            )
        return guesser

    def _train_guesser(
        self, evidence: Ints, table: HashTable, stems: HashTable, settings: Settings
    ) -> guessing.GuesserTables:
        """`evidence` has each word's rows of the `table`, and 0 where it has none."""
        own, columns, size = self._own, evidence.shape[1], evidence.max() + 1
        type_shares = own.counts / np.bincount(own.rows, own.counts)[own.rows]
        amounts = type_shares[:, None].repeat(columns, axis=1)
        amounts[:, -1] = own.counts * self._words.caseless[own.rows]
        rows = evidence.take(own.rows, axis=0)
        present = ((rows > 0) & (amounts > 0)).ravel().nonzero()[0]
        cells = _Counts.of(
            rows.take(present), own.tags.take(present // columns), amounts.take(present), self._tags
        )
        by_chain, weights = np.transpose(guessing.chains(settings))
        strengths = np.empty(size)  # each row has that of its column
        strengths[evidence] = np.append(by_chain, 0)[guessing.CHAIN_OF]
        held_back = strengths * np.sqrt(np.bincount(cells.rows, minlength=size))
        totals = np.where(held_back > 0, np.bincount(cells.rows, cells.counts, size) + held_back, 1)
        shares = cells.counts / totals[cells.rows]
        # Most cells of the general levels say next to nothing. Their share goes to backing off.
        kept = (shares >= settings.least_share) | (held_back[cells.rows] == 0)
        keep = 1 - np.bincount(cells.rows, shares * kept, size) * (held_back > 0)
        type_counts = np.bincount(own.tags, type_shares, self._tags) + 0.1
        type_prior = type_counts / type_counts.sum()
        return guessing.GuesserTables(
            stems,
            table,
            np.log(keep),
            offsets_of(np.bincount(cells.rows[kept], minlength=size)),
            cells.tags[kept].astype(np.int16),
            shares[kept],
            type_prior,
            weights,
            type_prior ** (1 - weights.sum()),
            self._log_prior,
        )
