"""The compiled form of a context tagger, and the lattice that is read from it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints
from hmmtag.hashing import HashTable
from hmmtag.hmm.context import FORBIDDEN, ORDER, POINTER_BITS, STEPS, ContextLattice
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.numbering import Numbering
from hmmtag.tagging import features, guessing
from hmmtag.tagging.layout import Placed, place
from hmmtag.tagging.words import (
    ENTRY,
    SLOTS,
    SYMBOLIC,
    Folds,
    Words,
    caseless_form,
    joined,
)
from hmmtag.text.addresses import address_words, find_addresses
from hmmtag.text.characters import CASED
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, Text

GUESS_CELLS = 1 << 17  # words times tags that are guessed at once

_WINDOW = 3 << 13
_SLICE = 1 << 18
_EDGE_ROW = np.zeros(1, np.int64)
_FILLED = np.arange(SLOTS + 1)[:, None] > np.arange(SLOTS)  # by size, the slots that are in use
_FILLED_PAIRS = (_FILLED[:, None, :, None] & _FILLED[None, :, None, :]).reshape(-1, SLOTS**2)


class TaggerTables(NamedTuple):
    fallbacks: Ints
    cased: bool  # whether the corpus has both small and capital letters
    forms: HashTable  # a word's key -> its row in `entries`
    entries: Ints  # ENTRY records; row 0 is the edge's
    address_rows: Ints  # the rows of the URL class and the e-mail class, or 0


class ContextTables(NamedTuple):
    """Keys are made by `features`, and scores are in 64ths of a nat."""

    units: HashTable
    unit_tags: Ints
    unit_scores: Ints
    contexts: Numbering
    context_scores: Ints
    longer_contexts: Numbering
    longer_scores: Ints
    word_scores: HashTable
    moves: Ints  # flat (tags, tags): the scores that depend on two tags alone
    wordless: Ints | HashTable  # the others that depend on no word


def attach_units(entries: Ints, lower: Ints, tables: ContextTables) -> None:
    """Turn each bare tag into its word's unit, if there is one, which pays for backing off."""
    tags = entries["units"]
    units = np.maximum(tables.units(features.unit_keys(lower[:, None], tags)), tags)
    entries["units"] = units
    entries["scores"] += tables.unit_scores.take(units)


class ContextScorer:
    """Scores tags by the second-order model."""

    def __init__(
        self, tables: TaggerTables, contexts: ContextTables, guesser: guessing.GuesserTables
    ) -> None:
        self.tables = tables._replace(entries=tables.entries.view(ENTRY))
        self._contexts, self._guesser = contexts, guesser
        self._folds = Folds.of(tables.fallbacks)
        self._tags = len(guesser.type_prior) + 1
        wordless = contexts.wordless
        self._wordless: Callable[[Ints], Ints] = (
            wordless if isinstance(wordless, HashTable) else wordless.take
        )

    def read(self, text: Text, words: Spans, offsets: Ints) -> Ints:
        """Each word's entry, from the lexicon or guessed; and then the edge's."""
        caseless = self._caseless(text, offsets)
        if len(caseless) <= _SLICE:
            return self._entries(text, words, caseless)
        entries = np.empty(len(caseless) + 1, ENTRY)
        for start in range(0, len(caseless), _SLICE):
            part = slice(start, start + _SLICE)
            spans = Spans(words.starts[part], words.ends[part])
            entries[start : part.stop + 1] = self._entries(text, spans, caseless[part])
        return entries

    def place(self, entries: Ints, offsets: Ints, forced: Ints | None) -> Placed:
        """The stream of what `read` gave. `forced` holds a word to one tag, where it is not -1."""
        if forced is not None:
            held = (forced >= 0).nonzero()[0]
            units, tags = entries["units"][held], forced[held, None] + 1
            own = units * (self._contexts.unit_tags.take(units) == tags)
            entries["units"][held, 0] = np.maximum(own, tags).max(axis=1)
            entries["scores"][held, 0], entries["size"][held] = 0, 1
        # A line may hold several sentences.
        breaks = None
        if np.count_nonzero(final := entries["final"][:-2]):
            breaks = final & (entries["case"][1:-1] != SYMBOLIC)
        positions, edges = place(offsets, breaks)
        at = np.empty(edges.item(-1) + 1, np.int32)  # each position's entry
        at.fill(-1)
        at[positions] = np.arange(len(positions), dtype=np.int32)
        return Placed(
            Stream(len(at), _WINDOW, STEPS, lambda lanes: self._lattice(lanes, entries, at)),
            positions,
            edges,
            tags_of=lambda slots: self._tags_of(entries["units"][np.arange(len(slots)), slots]),
            guessed=lambda: ~entries["known"][:-1],
        )

    def candidates(self, word: Text) -> list[tuple[int, float]]:
        """The tags that one word may take, and its chance of each before context is seen."""
        spans = Spans(np.array([0]), np.array([len(word) - 1]))
        entry = self._entries(word, spans, np.array([not self.tables.cased]))
        units = entry["units"][0, : entry["size"][0]]
        own = entry["scores"][0, : len(units)].astype(int) - self._contexts.unit_scores[units]
        tags = self._tags_of(units)
        chances = guessing.chances_of(tags, own, bool(entry["known"][0]), self._guesser)
        return list(zip(tags.tolist(), chances.tolist(), strict=True))

    def _tags_of(self, units: Ints) -> Ints:
        return self._contexts.unit_tags.take(units) - 1

    def _entries(self, text: Text, words: Spans, caseless: Bools) -> Ints:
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
        if len(unknown) and len(find_addresses(text).starts):  # the lexicon holds no address
            addresses, is_email = address_words(text, words)
            rows[addresses] += self.tables.address_rows.take(is_email) * (rows[addresses] == 0)
            unknown = (rows == 0).nonzero()[0]
        entries = self.tables.entries.take(np.concatenate([rows, _EDGE_ROW]))
        if len(unknown):
            entries.put(unknown, self._guess(text, words, caseless, keys, unknown))
        return entries

    def _caseless(self, text: Text, offsets: Ints) -> Bools:
        """For each word, whether its line lacks either small letters or capitals."""
        if not self.tables.cased or len(offsets) == 2:
            alike = not self.tables.cased or text.present & CASED != CASED
            return (np.ones if alike else np.zeros)(offsets.item(-1), bool)
        present = np.bitwise_or.reduceat(text.kinds, text.line_starts())
        caseless: Bools = (present & CASED != CASED).repeat(np.diff(offsets))
        return caseless

    def _guess(self, text: Text, words: Spans, caseless: Bools, keys: Ints, unknown: Ints) -> Ints:
        """The entries of these unknown words. Each distinct one is guessed once."""
        step = max(GUESS_CELLS // self._tags, 16)
        if len(unknown) > 16:
            _, firsts, copies = np.unique(keys[unknown], return_index=True, return_inverse=True)
            distinct = unknown[firsts]
            parts = [distinct[start : start + step] for start in range(0, len(distinct), step)]
            return joined([self._guess_each(text, words, caseless, p) for p in parts])[copies]
        return self._guess_each(text, words, caseless, unknown)

    def _guess_each(self, text: Text, spans: Spans, caseless: Bools, chosen: Ints) -> Ints:
        spans = Spans(spans.starts[chosen], spans.ends[chosen])
        words = Words(text, spans, caseless[chosen], self._folds)
        entries, parts = guessing.describe(words)
        keys = guessing.evidence_keys(words, parts, self._guesser.stems)
        if guessing.choose_candidates(entries, self._guesser.evidence(keys), self._guesser):
            attach_units(entries, parts[:, 0], self._contexts)
        return entries

    def _lattice(self, lanes: Lanes, entries: Ints, at: Ints) -> ContextLattice:
        """Only the edges between filled slots are scored: about 5 of a position's 64.

        Flat arrays here run over (step, lane), so one step back is `width` places back.
        """
        tables, (_, steps, width) = self._contexts, lanes
        words = entries.take(lanes.fold(at, -1, ORDER).ravel())
        units, sizes, cases = words["units"].astype(np.int64).ravel(), words["size"], words["case"]
        tags = tables.unit_tags.take(units, mode="clip").astype(np.int64)
        previous, current = slice(width, -width), slice(2 * width, None)

        # A pair's index is (place, previous slot, slot), two bits to a slot.
        filled = _FILLED_PAIRS.take(sizes[previous] * (SLOTS + 1) + sizes[current], axis=0)
        pairs = filled.ravel().nonzero()[0]
        places = pairs >> 4
        own_slots = places << 2 | pairs & 3
        slots = np.empty((2, len(pairs)), np.int64)
        np.add(pairs >> 2, SLOTS * width, slots[0])
        np.add(own_slots, 2 * SLOTS * width, slots[1])
        pair_units, pair_tags = units.take(slots, mode="clip"), tags.take(slots, mode="clip")
        pair = features.two_tags(pair_tags[0], pair_tags[1], self._tags)
        contexts = tables.contexts(features.context_keys(pair_units, pair_tags, self._tags))
        endings = words["ending"][current].take(places, mode="clip")
        keys = [
            features.two_units(pair_units[0], pair_units[1]),
            features.ending_with_tags(endings, pair),
        ]
        scores = tables.word_scores(np.array(keys))
        scores += tables.context_scores.take(contexts, mode="clip")
        cases = features.both_cases(cases[previous], cases[current], self._tags).take(places)
        by_pair = self._wordless(cases + pair) + tables.moves.take(pair, mode="clip")
        by_pair += words["scores"][current].take(own_slots, mode="clip")
        by_pair = scores[0] + scores[1] + by_pair

        # A triple's index is (pair, oldest slot).
        triples = _FILLED.take(sizes.take(places), axis=0, mode="clip").ravel().nonzero()[0]
        owners, oldest = triples >> 2, triples & 3
        before = tags.take((places << 2).take(owners, mode="clip") | oldest, mode="clip")
        longer = features.longer_contexts(contexts.take(owners, 1, mode="clip"), before, self._tags)
        scores = tables.longer_scores.take(tables.longer_contexts(longer), mode="clip")
        triple = features.three_tags(before, pair.take(owners, mode="clip"), self._tags)
        by_triple = by_pair.take(owners, mode="clip")
        by_triple += scores[0] + scores[1] + self._wordless(triple)

        edges = np.empty((steps, SLOTS, SLOTS, SLOTS, width), np.int32)
        edges.fill(FORBIDDEN)
        cells = places + (places // width * (SLOTS**3 - 1) + (pairs & 15)) * width
        oldest *= SLOTS**2 * width
        oldest += cells.take(owners, mode="clip")
        edges.ravel()[oldest] = by_triple.astype(np.int32) << POINTER_BITS
        return ContextLattice(lanes, edges)
