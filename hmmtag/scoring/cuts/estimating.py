"""From a segmenter's counts to scores: a trigram model of (character, label) units.

Interpolated Kneser-Ney backs off from the unit before with the character before that, to the unit
alone, to its label, to the add-one base. The oldest character's label is left out: the label after
it already says whether a cut follows it, and the rest would double the lattice.

Each level is `keep(history) * lower * (1 + bonus)`, where only a seen n-gram has a bonus. So in
logarithms it all adds up, and `keep` can be paid a position early, by the unit or the pair that is
about to become the history.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import (
    Array,
    Floats,
    Ints,
    run_numbers,
    run_starts,
    sum_by_key,
)
from hmmtag.compute.numbering import number_keys
from hmmtag.model.base import moves_of
from hmmtag.model.counts import Model
from hmmtag.scoring.cuts.alphabet import EDGE, as_characters
from hmmtag.scoring.cuts.scorer import EDGES, LABEL_OF_SLOTS, LABELS, SLOTS_OF_LABEL, compact
from hmmtag.scoring.cuts.settings import Settings
from hmmtag.text import bmes
from hmmtag.text.characters import CharacterTable
from hmmtag.text.text import codes_of

_EDGE_BITS = 3
_EARLIER, _LATER = np.arange(EDGES) >> 1, np.arange(EDGES) & 3  # each edge's two labels


class _Trigrams(NamedTuple):
    """Distinct trigrams of folded units, sorted by (pair, before, edge)."""

    pair: Ints  # the last two characters, as one number
    before: Ints
    edge: Ints
    counts: Ints


class _Units(NamedTuple):
    """The edge of a line, and then each cell of the emission table."""

    characters: Ints
    slots: Ints
    size: int  # of the alphabet


class Counted(NamedTuple):
    """Compact scores, under the keys of `alphabet.keys_ending`."""

    pairs: Ints  # those that were seen, in order
    scores: Ints  # (rows, EDGES): for each character after a stranger, then for each of `pairs`
    trigrams: Ints  # with `edges`, the trigrams that add `bonuses` to the score of their pair
    edges: Ints
    bonuses: Ints


def estimate(model: Model, numbering: CharacterTable, count: int, settings: Settings) -> Counted:
    """`count` is the size of the alphabet."""
    labels, columns, _, _ = model.emission
    written = as_characters(model.symbols)
    characters = numbering(codes_of(written)).astype(np.int64)
    units = _Units(
        np.append(EDGE, characters[columns]), np.append(0, SLOTS_OF_LABEL[labels]), count
    )
    trigrams = _fold_trigrams(model, units)
    new_pair = run_starts(trigrams.pair)
    seen_pairs = trigrams.pair.compress(new_pair)
    rows = run_numbers(new_pair) + count

    # A cell is a row with an edge: a bigram of units. It counts once for each character before
    # it, except at the start of a line, where there is no other. Those trigrams sort first.
    inner = slice(trigrams.pair.searchsorted((EDGE + 1) * count), None)
    cells = rows * EDGES + trigrams.edge
    amounts = trigrams.counts.astype(float)
    amounts[inner] = 1
    bigram, scores = _bigrams(model, units, seen_pairs, np.bincount(cells, amounts), settings)

    lower = bigram.take(cells[inner])
    del amounts, bigram, cells, rows

    pair, before, edge, counts = (column[inner] for column in trigrams)
    used = int(units.characters.max()) + 1  # the corpus's own characters make denser keys
    row_of = number_keys(seen_pairs // count * used + seen_pairs % count, count)
    history = row_of(before.astype(np.int64) * used + pair // count) * LABELS + (edge >> 1)
    discounts = [
        settings.trigram_discount_1,
        settings.trigram_discount_2,
        settings.trigram_discount_3,
    ]
    share, keep = _discount(history, counts, discounts, len(scores) * LABELS)
    share /= keep.take(history) * lower
    bonus = settings.trigram_weight * np.log1p(share, out=share)
    by_label = scores.reshape(-1, 2, LABELS)
    by_label += np.log(keep, out=keep).reshape(-1, 1, LABELS)
    kept = (bonus > settings.least_bonus).nonzero()[0]
    keys = before.take(kept).astype(np.int64) * count**2 + pair.take(kept)
    return Counted(seen_pairs, compact(scores), keys, edge.take(kept), compact(bonus.take(kept)))


def _bigrams(
    model: Model, units: _Units, pairs: Ints, counts: Array, settings: Settings
) -> tuple[Floats, Floats]:
    """The cells' probabilities, and the scores (rows, EDGES) up to this level."""
    count = units.size
    cells = counts.astype(bool).nonzero()[0]
    firsts, lasts = np.divmod(pairs, count)
    cell_pairs, edges = cells // EDGES - count, cells & EDGES - 1
    endings = lasts.take(cell_pairs) * EDGES + edges
    totals = np.bincount(
        units.characters * LABELS + units.slots,
        np.append(model.start.values.sum(), model.emission.values),
        count * LABELS,
    )
    totals = totals.reshape(count, LABELS)

    unigram = _unigram(model, totals, endings, settings.unigram_discount)
    history = firsts.take(cell_pairs) * LABELS + (edges >> 1)
    discounts = [settings.bigram_discount_1, settings.bigram_discount_2, settings.bigram_discount_3]
    share, keep = _discount(history, counts.take(cells), discounts, count * LABELS)
    backed_off = keep.take(history) * unigram.take(endings)
    bigram = np.zeros(len(counts), np.float32)
    bigram[cells] = share + backed_off

    own_label = (totals + 0.5) / (totals.sum(axis=1, keepdims=True) + 2)
    by_label = np.log(keep).reshape(count, LABELS) + settings.own_label_weight * np.log(own_label)
    by_label[:, SLOTS_OF_LABEL[bmes.CLOSES_WORD]] += settings.cut_weight
    by_character = settings.unigram_weight * np.log(unigram) + by_label[:, _LATER]
    scores = by_character.astype(np.float32).take(np.append(np.arange(count), lasts), axis=0)
    scores.ravel()[cells] += np.log1p(share / backed_off)
    scores[:count, ~bmes.CLOSES_WORD[LABEL_OF_SLOTS[_EARLIER]]] -= settings.strangers_weight
    return bigram, scores


def _fold_trigrams(model: Model, units: _Units) -> _Trigrams:
    assert model.context
    before, previous, unit, counts = model.context
    characters, slots, count = units
    bits = count.bit_length()
    keys: Ints = (characters * count << bits + _EDGE_BITS | slots << 1).take(previous)
    keys += (characters << bits + _EDGE_BITS | slots & 1).take(unit)
    keys += (characters << _EDGE_BITS).take(before)
    keys, counts = sum_by_key(keys, counts)
    return _Trigrams(
        keys >> bits + _EDGE_BITS,
        (keys >> _EDGE_BITS & (1 << bits) - 1).astype(np.int32),
        (keys & EDGES - 1).astype(np.int8),
        counts,
    )


def _discount(
    history: Ints, counts: Array, discounts: list[float], size: int
) -> tuple[Floats, Floats]:
    """Each n-gram's own share of its history, and what each history keeps for backing off.

    `discounts` are for a count of 1, 2 and so on. The last serves for all greater counts.

    >>> share, keep = _discount(np.array([0, 0]), np.array([1, 3]), [0.5], 2)
    >>> share.tolist(), keep.tolist()
    ([0.125, 0.625], [0.25, 1.0])
    """
    taken = np.array([0, *discounts]).take(counts.astype(np.int64), mode="clip")
    totals: Array = np.bincount(history, counts, size)
    keep: Array = np.bincount(history, taken, size)
    share = (counts - taken) / totals.take(history)
    unseen = totals == 0
    keep += unseen
    totals += unseen
    keep /= totals
    return share, keep


def _unigram(model: Model, totals: Array, cells: Ints, discount: float) -> Floats:
    """P(character, label | the label before), as (characters, EDGES), from cells' endings."""
    moves = moves_of(model.transition, model.alpha, bmes.MAY_FOLLOW)
    emission = (totals + model.alpha) / (totals.sum(axis=0) + model.alpha * len(totals))
    base = moves[LABEL_OF_SLOTS[_EARLIER], LABEL_OF_SLOTS[_LATER]] * emission[:, _LATER]
    history = np.tile(_EARLIER, len(totals))
    counts = np.bincount(cells, minlength=base.size)
    seen = counts.nonzero()[0]
    share, keep = _discount(history[seen], counts[seen], [discount], LABELS)
    unigram: Floats = base * keep[_EARLIER]
    unigram[seen // EDGES, seen % EDGES] += share
    return unigram
