"""Choosing a word's candidate tags, from its counts if it has any, and from how it looks.

Every word of the corpus counts once as evidence, however common it is, since a new word is a new
type.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, Records
from hmmtag.compute.hashing import HashTable
from hmmtag.hmm.packed import PER_NAT, POINTER_BITS, quantise
from hmmtag.scoring.tags.chains import Chains, ChainTables
from hmmtag.scoring.tags.looks import Looks
from hmmtag.scoring.tags.settings import Settings
from hmmtag.scoring.tags.words import SLOTS

GUESS_CELLS = 1 << 16  # words times tags that are guessed at once
_TAG = (1 << 36) - 1


class GuesserTables(NamedTuple):
    shelves: HashTable  # of `relatives`
    evidence: HashTable  # a key -> its row in the `ChainTables`
    log_prior: Floats  # log P(tag) over tokens
    lifts: Floats  # what a tag's chance is multiplied by, only to choose the candidates


class Guesser:
    def __init__(self, tables: GuesserTables, chains: ChainTables, settings: Settings) -> None:
        self.tables, self._chains, self._settings = tables, Chains(chains), settings
        self.tags = self._chains.tags
        self.batch = max(GUESS_CELLS // self.tags, 16)

    def guess(self, looks: Looks, opening: Bools | None) -> tuple[Records, bool]:
        """The entries of unknown words, and whether the corpus has any of them in another case."""
        entries = looks.entries()
        rows = self.tables.evidence(looks.evidence(self.tables.shelves, self._chains.count))
        chances, in_any_case = self._chains(rows)
        if in_corpus := bool(np.count_nonzero(in_any_case)):
            chances = self._with_other_cases(chances, in_any_case, opening)
        self._keep_likeliest(entries, chances, known=False)
        return entries, in_corpus

    def choose_for_known(self, entries: Records, rows: Ints, own: Floats) -> None:
        """Fill in the entries of words with these rows of evidence and these counts (n, tags)."""
        chances, in_any_case = self._chains(rows)
        chances = self._with_other_cases(chances, np.maximum(in_any_case - own, 0), None)
        tokens, kinds = own.sum(1, keepdims=True), np.sign(own).sum(1, keepdims=True)
        strength = self._settings.guess_strength * np.sqrt(kinds)
        chances = (own + strength * chances) / (tokens + strength)
        self._keep_likeliest(entries, chances, known=True)
        least = np.maximum(tokens * self._settings.sure_share, self._settings.sure_count)
        sure = np.take_along_axis(own, entries["roles"][:, : self.tags] - 1, 1) >= least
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

    def _with_other_cases(self, chances: Floats, counts: Floats, opening: Bools | None) -> Floats:
        settings, seen = self._settings, np.add.reduce(counts, 1, keepdims=True)
        most: float | Floats = settings.other_case_share
        if opening is not None:
            most = np.array([most, settings.opening_other_case_share], "f").take(opening[:, None])
        share = most / (seen + settings.other_case_strength)
        mixed: Floats = chances * (1 - share * seen) + counts * share
        return mixed

    def _keep_likeliest(self, entries: Records, chances: Floats, known: bool) -> None:
        tags, best = _likeliest(chances * (lifts := self.tables.lifts))
        word_weight, prior_weight = self._weights(known)
        logs = word_weight * np.log(best / lifts.take(tags))
        logs -= prior_weight * self.tables.log_prior.take(tags)
        entries["roles"][:, : tags.shape[1]] = tags + 1
        entries["scores"][:, : tags.shape[1]] = quantise(logs) >> POINTER_BITS
        entries["size"] = np.add.reduce(best >= best[:, :1] * self._settings.beam, 1)


def _likeliest(chances: Floats) -> tuple[Ints, Floats]:
    """Each row's likeliest tags and their chances, best first; the lower tag wins a tie.

    Positive floats sort as their bits do, so a tag can ride in the bits that matter least. Those
    include the ones that 32-bit rounding upsets, lest it break ties.
    """
    bits = np.add(chances, 1e-30, dtype=float).view(np.int64) | _TAG
    bits -= np.arange(chances.shape[1])
    bits.sort()
    best = bits[:, : -SLOTS - 1 : -1]
    return ~best & _TAG, best.view(float)
