"""Choosing a word's candidate tags, from its counts if it has any, and from how it looks.

Within a chain of `looks`, each level backs off to the one before. The chains then multiply, as if
independent, with weights that make up for their not being. Every word of the corpus counts once,
however common it is, since a new word is a new type.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, Records, ranges
from hmmtag.compute.hashing import HashTable
from hmmtag.hmm.packed import PER_NAT, POINTER_BITS, quantise
from hmmtag.scoring.tags.looks import CHAINS, Looks
from hmmtag.scoring.tags.settings import Settings
from hmmtag.scoring.tags.words import SLOTS

GUESS_CELLS = 1 << 16  # words times tags that are guessed at once


class GuesserTables(NamedTuple):
    shelves: HashTable  # of `relatives`
    evidence: HashTable  # a key -> its row, from 1
    log_keep: Floats  # for each row, what it keeps back for the level before
    offsets: Ints  # each row's cells
    cell_tags: Ints
    shares: Floats
    type_prior: Floats  # P(tag) over word types
    chain_weights: Floats
    log_prior: Floats  # log P(tag) over tokens
    lifts: Floats  # what a tag's chance is multiplied by, only to choose the candidates


def chain_of_columns(chains: int) -> Ints:
    """Chains are numbered from 1. The first column is no guess, but the word's counts in any case.

    >>> chain_of_columns(2).tolist()
    [0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2]
    """
    return np.arange(chains + 1).repeat([1, *CHAINS.values()][: chains + 1])


class Guesser:
    def __init__(self, tables: GuesserTables, settings: Settings) -> None:
        self.tables, self._settings = tables, settings
        self.chains, self.tags = len(tables.chain_weights), len(tables.type_prior)
        self.batch = max(GUESS_CELLS // self.tags, 16)
        chain = chain_of_columns(self.chains)
        self._targets = chain * self.tags
        # A level is scaled by what each later one of its chain keeps back; the prior, by them all.
        later = np.tril(chain[:, None] == chain, -1)
        self._scaled_by = np.hstack([later, chain[:, None] == range(1, self.chains + 1)]) * 1.0
        # This turns the product of the chains into that of their ratios to the prior.
        self._prior_factor = tables.type_prior ** (1 - tables.chain_weights.sum())

    def guess(self, looks: Looks, opening: Bools | None) -> tuple[Records, bool]:
        """The entries of unknown words, and whether the corpus has any of them in another case."""
        entries = looks.entries()
        rows = self.tables.evidence(looks.evidence(self.tables.shelves, self.chains))
        chances, in_any_case = self._from_looks(rows)
        if in_corpus := bool(np.count_nonzero(in_any_case)):
            chances = self._with_other_cases(chances, in_any_case, opening)
        self._keep_likeliest(entries, chances, known=False)
        return entries, in_corpus

    def choose_for_known(self, entries: Records, rows: Ints, own: Floats) -> None:
        """Fill in the entries of words with these rows of evidence and these counts (n, tags)."""
        chances, in_any_case = self._from_looks(rows)
        chances = self._with_other_cases(chances, np.maximum(in_any_case - own, 0), None)
        strength = self._settings.guess_strength * np.sqrt(np.count_nonzero(own, 1, keepdims=True))
        chances = (own + strength * chances) / (own.sum(1, keepdims=True) + strength)
        self._keep_likeliest(entries, chances, known=True)
        least = np.maximum(own.sum(1) * self._settings.sure_share, self._settings.sure_count)
        sure = np.take_along_axis(own, entries["roles"][:, : self.tags] - 1, 1) >= least[:, None]
        slots = (sure * np.arange(1, sure.shape[1] + 1)).max(1)
        entries["size"] = np.maximum(entries["size"], slots)

    def chances_of(self, tags: Ints, scores: Ints, known: bool) -> Floats:
        """P(tag | word) for one word's candidates, from their scores, for people to read."""
        word_weight, prior_weight = self._weights(known)
        logs = (scores << POINTER_BITS) / PER_NAT + prior_weight * self.tables.log_prior[tags]
        chances: Floats = np.exp(logs / word_weight)
        chances /= max(chances.sum(), 1)
        return chances

    def _weights(self, known: bool) -> tuple[float, float]:
        settings = self._settings
        if known:
            return settings.known_word_weight, settings.known_prior_weight
        return settings.unknown_word_weight, settings.unknown_prior_weight

    def _from_looks(self, rows: Ints) -> tuple[Floats, Floats]:
        """Each word's P(tag) by all the chains, and its counts in any case; both (n, tags)."""
        tables, (count, columns), width = self.tables, rows.shape, (self.chains + 1) * self.tags
        scales = np.exp(tables.log_keep.take(rows) @ self._scaled_by)
        starts = tables.offsets.take(rows).ravel()
        sizes = tables.offsets[1:].take(rows).ravel() - starts
        cells = ranges(starts, sizes)
        targets = np.arange(0, count * width, width)[:, None] + self._targets
        sums = np.bincount(
            targets.repeat(sizes) + tables.cell_tags.take(cells),
            scales[:, :columns].repeat(sizes) * tables.shares.take(cells),
            count * width,
        ).astype(float, copy=False)
        by_chain = sums.reshape(count, -1, self.tags)
        guesses = scales[:, columns:, None] * tables.type_prior
        guesses += by_chain[:, 1:]
        chances = np.exp(tables.chain_weights @ np.log(guesses, guesses)) * self._prior_factor
        chances /= np.add.reduce(chances, 1, keepdims=True)
        return chances, by_chain[:, 0]

    def _with_other_cases(self, chances: Floats, counts: Floats, opening: Bools | None) -> Floats:
        settings, seen = self._settings, np.add.reduce(counts, 1, keepdims=True)
        most: float | Floats = settings.other_case_share
        if opening is not None:
            most = np.where(opening[:, None], settings.opening_other_case_share, most)
        share = most / (seen + settings.other_case_strength)
        mixed: Floats = chances * (1 - share * seen) + counts * share
        return mixed

    def _keep_likeliest(self, entries: Records, chances: Floats, known: bool) -> None:
        tags, best = _likeliest(chances * (lifts := self.tables.lifts))
        word_weight, prior_weight = self._weights(known)
        logs = word_weight * np.log(
            best / lifts.take(tags)
        ) - prior_weight * self.tables.log_prior.take(tags)
        entries["roles"][:, : tags.shape[1]] = tags + 1
        entries["scores"][:, : tags.shape[1]] = quantise(logs) >> POINTER_BITS
        entries["size"] = np.add.reduce(best >= best[:, :1] * self._settings.beam, 1)


def _likeliest(chances: Floats) -> tuple[Ints, Floats]:
    """Each row's likeliest tags and their chances, best first; the lower tag wins a tie.

    Positive floats sort as their bits do, so a tag can ride in the bits that matter least.
    """
    bits = (chances + 1e-30).view(np.int64) | 0xFFFFFF
    bits -= np.arange(chances.shape[1])
    bits.sort()
    best = bits[:, : -SLOTS - 1 : -1]
    return ~best & 0xFFFFFF, best.view(float)
