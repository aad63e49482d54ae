"""From a segmenter's counts to scores: a trigram model of (character, label) units.

Interpolated Kneser-Ney backs off from the two units before, to one, to the label before, to the
add-one base. Each level is `keep(history) * lower * (1 + bonus)`, where only a seen n-gram has a
bonus. So in logarithms it all adds up, and `keep` can be paid a position early, by the unit or the
pair that is about to become the history.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Floats, Ints, run_starts, sum_by_key
from hmmtag.formats.sentences import numbered
from hmmtag.hashing import build_table, look_up
from hmmtag.hmm.context import POINTER_BITS, quantise
from hmmtag.model.base import moves_of
from hmmtag.model.counts import Model
from hmmtag.segmenting.tables import (
    BONUS_SHIFT,
    EDGE,
    EDGE_SHIFT,
    FIRST_CHARACTER,
    LABEL_OF_SLOTS,
    SLOTS_OF_LABEL,
    STATES,
    SegmenterTables,
    fold,
    trigram_keys,
)
from hmmtag.text import bmes
from hmmtag.text.characters import CASED, LETTER, has, kinds_of
from hmmtag.text.simplified import fallbacks
from hmmtag.text.text import codes_of

# Tuned on People's Daily. Discounts are for n-grams seen 0, 1, 2, and 3 or more times.
_TRIGRAM_DISCOUNTS = np.array([0, 0.9, 1.3, 1.6])
_BIGRAM_DISCOUNTS = np.array([0, 0.7, 1.2, 1.5])
_UNIGRAM_DISCOUNTS = np.array([0, 0.8, 0.8, 0.8])
_OWN_LABEL_WEIGHT = 0.1  # of log P(label | character), which steadies rare contexts
_UNIGRAM_WEIGHT = 1.1
_CUT_BONUS = 0.6  # an n-gram model of characters makes too few cuts

_EARLIER, _LATER = np.arange(STATES) >> 1, np.arange(STATES) & 3  # each state's two labels


class _Trigrams(NamedTuple):
    """Distinct trigrams of folded units, sorted by (pair, before, edge)."""

    pair: Ints  # the last two characters, as one number
    before: Ints
    edge: Ints
    counts: Ints


def compile_segmenter(model: Model) -> SegmenterTables:
    _, columns, unit_counts, _ = model.emission
    written = ["a" if len(symbol) > 1 else symbol for symbol in model.symbols]  # addresses
    kinds = kinds_of(codes_of("".join(written)))[columns]
    spaced_letters = bool(unit_counts @ has(kinds, CASED) * 2 < unit_counts @ has(kinds, LETTER))
    folded = codes_of("".join(fold(character, spaced_letters) for character in written))
    pairs = fallbacks(folded[columns], unit_counts)
    simpler = dict(pairs.tolist())
    codes, numbers = numbered([simpler.get(code, code) for code in folded.tolist()])
    count = len(codes) + FIRST_CHARACTER
    characters = np.append(EDGE, numbers[columns] + FIRST_CHARACTER)
    slots = np.append(0, SLOTS_OF_LABEL[model.emission.rows])

    trigrams = _fold_trigrams(model, characters, slots, count)
    new_pair = run_starts(trigrams.pair)
    seen_pairs = trigrams.pair.compress(new_pair)
    rows = new_pair.cumsum() + (count - 1)
    # The commonest pairs go in last, to be the quickest to find.
    order = (
        np.bincount(rows - count, trigrams.counts)
        .clip(0, 255)
        .astype(np.uint8)
        .argsort(kind="stable")
    )
    pair_table = build_table(seen_pairs[order], order + count)
    firsts, lasts = np.divmod(seen_pairs, count)

    # A cell is a pair with its labels: a bigram of units. It counts once for each unit before it,
    # except at the start of a line, where there is no other.
    cell_keys = rows * STATES + (trigrams.edge & STATES - 1)
    at_start = trigrams.pair // count == EDGE
    cell_counts = np.bincount(cell_keys, np.where(at_start, trigrams.counts, 1))
    cells = cell_counts.astype(bool).nonzero()[0]
    cell_pairs, states = cells // STATES - count, cells % STATES

    totals = np.bincount(
        characters * 4 + slots, np.append(model.start.values.sum(), unit_counts), count * 4
    )
    unigram = _unigram(model, totals.reshape(count, 4), lasts[cell_pairs] * STATES + states)
    history = firsts[cell_pairs] * 4 + _EARLIER[states]
    share, keep = _discount(history, cell_counts[cells], _BIGRAM_DISCOUNTS, count * 4)
    backed_off = keep[history] * unigram[lasts[cell_pairs], states]
    bigram = np.zeros(len(cell_counts))
    bigram[cells] = share + backed_off

    own_label = (totals.reshape(count, 4) + 0.5) / (
        totals.reshape(count, 4).sum(1, keepdims=True) + 2
    )
    by_label = np.log(keep).reshape(count, 4) + _OWN_LABEL_WEIGHT * np.log(own_label)
    by_label[:, [0b00, 0b10]] += _CUT_BONUS
    by_character = _UNIGRAM_WEIGHT * np.log(unigram) + by_label[:, _LATER]

    inner = (~at_start).nonzero()[0]
    pair, before, edge, counts = (column.take(inner) for column in trigrams)
    history = look_up(pair_table, before * count + pair // count) * STATES + (edge >> 1)
    size = (count + len(seen_pairs)) * STATES
    trigram_share, trigram_keep = _discount(history, counts, _TRIGRAM_DISCOUNTS, size)
    bonus = np.log1p(
        trigram_share / (trigram_keep.take(history) * bigram.take(cell_keys.take(inner)))
    )

    state_scores = _small(by_character).take(np.append(np.arange(count), lasts), axis=0)
    gain = np.log1p(share / backed_off) + np.log(trigram_keep.take(cells))
    state_scores.put(cells, _small(by_character[lasts[cell_pairs], states] + gain))
    words = model.tag_totals()[bmes.CLOSES_WORD].sum()
    return SegmenterTables(
        "".join(map(chr, codes)),
        pairs,
        spaced_letters,
        float(unit_counts.sum() / max(words, 1)),
        state_scores,
        pair_table,
        _trigram_table(trigram_keys(rows.take(inner), before, count), edge, bonus),
    )


def _fold_trigrams(model: Model, characters: Ints, slots: Ints, count: int) -> _Trigrams:
    assert model.context
    before, previous, unit, counts = model.context
    bits = count.bit_length()
    keys = (characters * count << bits + 4 | (slots & 1) << 1).take(previous)
    keys += (characters << bits + 4 | slots & 1).take(unit)
    keys += (characters << 4 | slots << 2).take(before)
    keys, counts = sum_by_key(keys, counts)
    return _Trigrams(keys >> bits + 4, keys >> 4 & (1 << bits) - 1, keys & 15, counts)


def _discount(history: Ints, counts: Ints, discounts: Floats, size: int) -> tuple[Floats, Floats]:
    """Each n-gram's own share of its history, and what each history keeps for backing off.

    >>> share, keep = _discount(np.array([0, 0]), np.array([1, 3]), np.full(4, 0.5), 2)
    >>> share.tolist(), keep.tolist()
    ([0.125, 0.625], [0.25, 1.0])
    """
    taken = discounts.take(counts.astype(np.int64), mode="clip")
    totals, keep = np.bincount(history, counts, size), np.bincount(history, taken, size)
    share = (counts - taken) / totals.take(history)
    unseen = totals == 0
    keep += unseen
    totals += unseen
    keep /= totals
    return share, keep


def _unigram(model: Model, totals: Floats, cells: Ints) -> Floats:
    """P(character, label | the label before), as (characters, STATES), from the cells that end so."""
    moves = moves_of(model.transition, model.alpha, bmes.MAY_FOLLOW)
    emission = (totals + model.alpha) / (totals.sum(axis=0) + model.alpha * len(totals))
    base = moves[LABEL_OF_SLOTS[_EARLIER], LABEL_OF_SLOTS[_LATER]] * emission[:, _LATER]
    history = np.tile(_EARLIER, len(totals))
    counts = np.bincount(cells, minlength=base.size)
    seen = counts.nonzero()[0]
    share, keep = _discount(history[seen], counts[seen], _UNIGRAM_DISCOUNTS, 4)
    unigram: Floats = base * keep[_EARLIER]
    unigram[seen // STATES, seen % STATES] += share
    return unigram


def _small(logs: Floats) -> Ints:
    """Scores in 16 bits, which hold 32 nats either way."""
    return quantise(logs.clip(-31.9, 31.9)).astype(np.int16)


def _trigram_table(keys: Ints, edge: Ints, bonus: Floats) -> Ints:
    """Most trigrams have one labelling, so each further one gets a key of its own."""
    first = run_starts(keys)
    places = np.arange(len(keys))
    ranks = places - np.maximum.accumulate(places * first)
    values = (quantise(bonus) >> POINTER_BITS).astype(np.int64) << BONUS_SHIFT | edge << EDGE_SHIFT
    values[:-1] |= ~first[1:]
    return build_table(keys + ranks, values)
