"""The compiled form of a context tagger, and the entries that it gives to words."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Bools, Ints, Records, batches
from hmmtag.compute.hashing import HashTable
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.packed import ORDER, STEPS, ContextLattice
from hmmtag.model.cache import Compiled
from hmmtag.scoring.protocol import Placed, Tokens
from hmmtag.scoring.tags.chains import ChainTables
from hmmtag.scoring.tags.guessing import Guesser, GuesserTables
from hmmtag.scoring.tags.layout import place
from hmmtag.scoring.tags.looks import Looks
from hmmtag.scoring.tags.neighbours import ContextTables, LatticeBuilder, attach_roles, hold
from hmmtag.scoring.tags.settings import TUNED, Settings
from hmmtag.scoring.tags.words import (
    CAPITALISED,
    ENTRY,
    SYMBOLIC,
    Folds,
    Words,
    caseless_form,
    joined,
)
from hmmtag.text.addresses import address_words, find_addresses
from hmmtag.text.characters import CASED, PICTURE, has
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, Text

_WINDOW, _WIDE = 3 << 13, 1 << 16
_SLICE = 1 << 18
_EDGE_ROW = np.zeros(1, np.int64)


class TaggerTables(NamedTuple):
    fallbacks: Ints
    cased: bool  # whether the corpus has both small and capital letters
    forms: HashTable  # a word's key -> its row in `entries`
    entries: Ints  # ENTRY records; row 0 is the edge's
    address_rows: Ints  # the rows of the URL class and the e-mail class, or 0
    emoji_row: int  # that of the emoticon :), which an unknown emoji is read as, or 0


class ContextScorer:
    """Scores tags by the second-order model."""

    exact = False

    def __init__(self, compiled: Compiled, settings: Settings = TUNED) -> None:
        tables, contexts = compiled.fetch(TaggerTables), compiled.fetch(ContextTables)
        self.tables = tables._replace(entries=tables.entries.view(ENTRY))
        self._contexts = contexts
        self._guesser = Guesser(
            compiled.fetch(GuesserTables), compiled.fetch(ChainTables), settings
        )
        self._folds = Folds.of(tables.fallbacks)
        self._role_tags = contexts.role_tags.astype(np.int16) - 1  # as users number them
        self._lattices = LatticeBuilder(contexts, self._guesser.tags + 1)

    def _read(self, text: Text, words: Spans, offsets: Ints) -> Records:
        """Each word's entry, from the vocabulary or guessed; and then the edge's."""
        caseless = self._caseless(text, offsets)
        if len(caseless) <= _SLICE:
            return self._entries(text, words, caseless, offsets)
        entries = np.empty(len(caseless) + 1, ENTRY)
        for start in range(0, len(caseless), _SLICE):
            early = max(start - 1, 0)  # the word before shows whether a sentence opens
            part = slice(early, start + _SLICE)
            spans = Spans(words.starts[part], words.ends[part])
            own = self._entries(text, spans, caseless[part], offsets - early)
            entries[start : part.stop + 1] = own[start - early :]
        return entries

    def place(self, tokens: Tokens, forced: Ints | None) -> Placed:
        entries = self._read(tokens.text, tokens.spans, offsets := tokens.offsets)
        if forced is not None:
            held = (forced >= 0).nonzero()[0]
            hold(entries, held, forced[held] + 1, self._contexts)
        # A line may hold several sentences.
        breaks = None
        if np.count_nonzero(final := entries["final"][:-2]):
            breaks = final & (entries["case"][1:-1] != SYMBOLIC)
        positions, edges = place(offsets, breaks)
        at = np.empty(edges.item(-1) + 1, np.int32)  # each position's entry
        at.fill(-1)
        at[positions] = np.arange(len(positions), dtype=np.int32)
        return Placed(
            Stream(len(at), _WINDOW, STEPS, lambda lanes: self._lattice(lanes, entries, at), _WIDE),
            positions,
            edges,
            at,
            tags_of=lambda slots: self._role_tags.take(
                entries["roles"][np.arange(len(slots)), slots]
            ),
            guessed=lambda: ~entries["known"][:-1],
        )

    def check(self, placed: Placed, path: Ints, text: Text, words: Spans) -> None:
        """Every word has a candidate."""

    def candidates(self, word: Text) -> list[tuple[int, float]]:
        """The tags that one word may take, and its chance of each before context is seen."""
        spans = Spans(np.array([0]), np.array([len(word) - 1]))
        entry = self._entries(word, spans, np.array([not self.tables.cased]), np.array([1]))
        roles = entry["roles"][0, : entry["size"][0]]
        own = entry["scores"][0, : len(roles)].astype(int) - self._contexts.role_scores[roles]
        tags = self._role_tags[roles]
        chances = self._guesser.chances_of(tags, own, bool(entry["known"][0]))
        return sorted(zip(tags.tolist(), chances.tolist(), strict=True), key=lambda each: -each[1])

    def _entries(self, text: Text, words: Spans, caseless: Bools, offsets: Ints) -> Records:
        ignoring_case = np.count_nonzero(caseless)
        if ignoring_case == len(caseless):
            keys = caseless_form(keys_of(text.codes, words, self._folds.lower))
        else:
            keys = keys_of(text.codes, words, self._folds.written)
            if ignoring_case:
                lower = keys_of(text.codes, words.select(caseless), self._folds.lower)
                keys[caseless] = caseless_form(lower)
        rows = self.tables.forms(keys)
        unknown = (rows == 0).nonzero()[0]
        if len(unknown) and len(find_addresses(text).starts):  # the vocabulary holds no address
            addresses, is_email = address_words(text, words)
            rows[addresses] += self.tables.address_rows.take(is_email) * (rows[addresses] == 0)
            unknown = (rows == 0).nonzero()[0]
        if text.present & PICTURE and len(unknown):
            emoji = has(text.kinds.take(words.starts.take(unknown)), PICTURE)
            rows[unknown.compress(emoji)] = self.tables.emoji_row
            unknown = (rows == 0).nonzero()[0]
        entries: Array = self.tables.entries.take(np.concatenate([rows, _EDGE_ROW]))
        if len(unknown):
            opening = offsets.take(offsets.searchsorted(unknown)) == unknown
            opening |= entries["final"][unknown - 1]
            entries.put(unknown, self._guess(text, words, caseless, keys, unknown, opening))
        return entries

    def _caseless(self, text: Text, offsets: Ints) -> Bools:
        """For each word, whether its line lacks either small letters or capitals."""
        if not self.tables.cased or len(offsets) == 2:
            alike = not self.tables.cased or text.present & CASED != CASED
            return np.array(alike).repeat(offsets.item(-1))
        present = np.bitwise_or.reduceat(text.kinds, text.line_starts())
        caseless: Bools = (present & CASED != CASED).repeat(np.diff(offsets))
        return caseless

    def _guess(
        self, text: Text, words: Spans, caseless: Bools, keys: Ints, unknown: Ints, opening: Bools
    ) -> Records:
        """The entries of these unknown words. Each distinct one is guessed once."""
        if len(unknown) <= 16:
            return self._guess_each(text, words, caseless, unknown, opening)
        _, firsts, copies = np.unique(keys[unknown] + opening, True, True)
        parts = batches(firsts, self._guesser.batch)
        guesses = [self._guess_each(text, words, caseless, unknown[p], opening[p]) for p in parts]
        return joined(guesses)[copies]

    def _guess_each(
        self, text: Text, spans: Spans, caseless: Bools, chosen: Ints, opening: Bools
    ) -> Records:
        spans = Spans(spans.starts[chosen], spans.ends[chosen])
        looks = Looks(Words(text, spans, caseless[chosen], self._folds))
        # A capital says little of the word that opens a sentence.
        opening = opening & (looks.words.case == CAPITALISED)
        entries, in_corpus = self._guesser.guess(looks, opening if opening.any() else None)
        if in_corpus:
            attach_roles(entries, looks.lower, self._contexts)
        return entries

    def _lattice(self, lanes: Lanes, entries: Records, at: Ints) -> ContextLattice:
        return self._lattices.build(lanes, entries.take(lanes.fold(at, -1, ORDER).ravel()))
