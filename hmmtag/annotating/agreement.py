"""Choosing among a word's readings by its neighbours: their labels, and the short words nearby.

Each neighbour adds the log of how much more often a label had it than its tag would suggest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.annotating.lemmas import Readings
from hmmtag.annotating.short_words import NO_WORD, short_keys, short_names
from hmmtag.compute.arrays import Array, Bools, Floats, Ints
from hmmtag.compute.hashing import HashTable, odd_constants
from hmmtag.compute.numbering import hash_in_order
from hmmtag.model.tally import NONE, Field, Tally
from hmmtag.text.division import Division, closes
from hmmtag.text.spelling import name_keys
from hmmtag.text.text import Spans, Text

# The first two are known by their labels, and the rest by their spelling.
PLACES = ("label before", "label after", "word before", "word after", "verb before")
WEIGHTS = np.array([0.6, 0.3, 0.6, 0.6, 0.6])

_LABELLED = 2
_SMOOTHING = 0.3
_REACH = 3  # words back to a verb
_BEAM = 6.0  # a reading whose score is this far from the best is out of the running
_PLACE_KEYS, (_LABEL, _TAG) = odd_constants(9, len(PLACES))[:, None], odd_constants(10, 2)


class AgreementTables(NamedTuple):
    cells: HashTable  # the key of a neighbour with a label, or with a tag -> its place in `counts`
    counts: Array
    shares: Floats  # of each label among the words of its tag
    tags: Ints  # of each label, from 1
    verbal: Bools
    adverbial: Bools


def _neighbours(opens_sentence: Bools, verbal: Bools, adverbial: Bools) -> Ints:
    """(places, words): the index of each neighbour in its sentence, or else -1.

    The label before a word skips adverbs, which often stand between a verb and its subject.
    """
    own = np.arange(len(opens_sentence))

    def latest(marked: Bools) -> Ints:
        return np.maximum.accumulate(np.append(-1, np.where(marked, own, -1)[:-1]))

    after = np.where(closes(opens_sentence), -1, own + 1)
    verbs = latest(verbal)
    found = [latest(~adverbial), after, own - 1, after, np.where(own - verbs > _REACH, -1, verbs)]
    first = np.maximum.accumulate(own * opens_sentence)
    return np.where(np.array(found) < first, -1, found)


def _roles(labels: Sequence[str]) -> tuple[Bools, Bools]:
    """Which labels, counted from 1, are those of verbs, and which of adverbs."""
    universal = np.array(["", *(label.partition("\t")[0] for label in labels)])
    return (universal == "VERB") | (universal == "AUX"), universal == "ADV"


def choose(
    tables: AgreementTables, readings: Readings, words: Division, spelled: tuple[Text, Spans]
) -> Ints:
    """The slot of each word's best reading. Its neighbours are taken in their likeliest."""
    best = readings.scores.argmax(axis=1)
    kinds = readings.kinds
    slots: Ints = best[kinds]
    running = readings.scores > readings.scores.max(axis=1, keepdims=True) - _BEAM
    rival = running & (readings.labels != readings.labels[np.arange(len(best)), best][:, None])
    doubtful = rival.any(axis=1)[kinds].nonzero()[0]
    if not len(doubtful) or len(tables.counts) == 1:
        return slots
    rows, columns = running[kinds[doubtful]].nonzero()
    owners = doubtful[rows]
    labels = readings.labels[kinds[owners], columns]
    current = readings.labels[kinds, slots]
    places = _neighbours(words.opens_sentence, tables.verbal[current], tables.adverbial[current])

    by_label = np.append(current, 0)[places[:_LABELLED, owners]]
    by_word = np.append(short_keys(*spelled), NO_WORD)[places[_LABELLED:, owners]]
    keys = (np.vstack([by_label, by_word]) + 1) * _PLACE_KEYS
    seen = tables.counts[tables.cells(keys + labels * _LABEL)]
    expected = (
        tables.counts[tables.cells(keys + tables.tags[labels] * _TAG)] * tables.shares[labels]
    )
    evidence = np.log((seen + _SMOOTHING) / (expected + _SMOOTHING)) * WEIGHTS[:, None]
    scores = np.full((len(doubtful), running.shape[1]), -np.inf)
    scores[rows, columns] = readings.scores[kinds[owners], columns] + sum(evidence)
    slots[doubtful] = scores.argmax(axis=1)
    return slots


def count_neighbours(words: Division, labels: Field) -> Tally:
    verbal, adverbial = (each[labels[1] + 1] for each in _roles(labels[0]))
    places = _neighbours(words.opens_sentence, verbal, adverbial)
    short, short_ids = short_names(*words.spelled())
    names = [NONE, *labels[0], *short]
    by_label = np.append(labels[1] + 1, 0)[places[:_LABELLED]]
    by_word = np.append(short_ids + 1 + len(labels[0]), 0)[places[_LABELLED:]]
    return Tally.of(
        (PLACES, np.arange(len(PLACES)).repeat(len(verbal))),
        (labels[0], np.tile(labels[1], len(PLACES))),
        (names, np.append(by_label, by_word)),
    )


def compile_agreement(tally: Tally, labels: Sequence[str], tags: Ints) -> AgreementTables:
    """`tags` has the tag of each label, both counted from 1."""
    places, own = np.maximum(tally.numbers(0, PLACES) - 1, 0), tally.numbers(1, labels)
    spellings = name_keys(tally.names)[tally.rows[2]]
    values = np.where(places < _LABELLED, tally.numbers(2, labels), spellings)
    keys = (values + 1) * _PLACE_KEYS[places, 0]
    found, cells = np.unique([keys + own * _LABEL, keys + tags[own] * _TAG], return_inverse=True)
    counts = np.bincount(cells.ravel() + 1, np.tile(tally.counts, 2), 1)
    totals = np.bincount(own, tally.counts, len(tags))
    shares = totals / np.maximum(np.bincount(tags, totals)[tags], 1)
    return AgreementTables(hash_in_order(found), counts, shares, tags, *_roles(labels))
