"""Learning how far to trust a segmenter's word lists, as a conditional random field.

A line's score is `scale` times that of the counts, plus the weights of what is listed in it. Each
quarter of the corpus is scored by the counts and the words of the other three: by its own, the
counts would look perfect, and the lists would get no weight. The model keeps the weights over
`scale`, so that its scores are in the units of the counts, and models can still be merged.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, offsets_of
from hmmtag.compute.hashing import build_table
from hmmtag.formats.sentences import Sentences
from hmmtag.hmm.forward_backward import forward_backward
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.packed import PER_NAT, STEPS, ContextLattice, quantise
from hmmtag.model.counting import count
from hmmtag.model.counts import TRUST_SHAPE, Model
from hmmtag.model.lexicons import MOST_TRUST
from hmmtag.scoring.cuts.alphabet import EDGE, LONGEST, keys_ending
from hmmtag.scoring.cuts.compiling import alphabet_of, compile_segmenter
from hmmtag.scoring.cuts.gaps import Gaps
from hmmtag.scoring.cuts.listing import PLACE_OF, SOURCES, Runs, list_words
from hmmtag.scoring.cuts.scorer import EDGES, ContextScorer
from hmmtag.text.text import Text

_FOLDS = 4
_BATCH = 1 << 14  # positions
_PASSES, _LEAST_STEPS = 3, 40
_RATE, _SCALE_RATE = 0.1, 0.03  # AdaGrad's first steps
_SCALE, _LEAST_SCALE = 0.4, 0.2  # where it starts, and where a small corpus could drive it below
_PRIOR = 0.9  # nats for a listed word that is cut as one, where the corpus shows nothing else
# Added after learning, for a listed word of three characters or more. Other text has more new terms
# than a corpus's own quarters show, and this costs the corpus's kind of text about 0.1 in F1.
_TERM_BONUS = 0.6


class _Batch(NamedTuple):
    """Some held-out lines. A *term* is a kind of run, seen from one of its characters."""

    counted: Floats  # (positions, EDGES)
    gold: Ints  # each position's edge
    positions: Ints  # where each of `terms` is paid
    terms: Ints
    cells: Ints  # (terms, sources): the row of weights that each source gives a term


def weigh_lexicons(model: Model, corpus: Sentences) -> Model:
    """The model with weights for its lists, learned from these sentences of its corpus."""
    prior = _PRIOR * _whole_words(len(model.lexicons), shortest=2)
    weights, scale = _learn(list(_held_out(model, corpus)), prior)
    trust = weights / scale + _TERM_BONUS * _whole_words(len(model.lexicons), shortest=3)
    trust = trust.round(2).clip(-MOST_TRUST, MOST_TRUST)
    listed = zip(model.lexicons, trust[len(SOURCES) :], strict=True)
    return replace(
        model,
        lexicons=tuple(lexicon._replace(trust=own) for lexicon, own in listed),
        trust=dict(zip(SOURCES, trust, strict=False)),
    )


def _whole_words(lists: int, shortest: int) -> Floats:
    """1 for each weight of a list that is paid when a word of it is cut as one."""
    weights = np.zeros((len(SOURCES) + lists, *TRUST_SHAPE))
    for length in range(shortest, LONGEST + 1):
        slots = [1] * (length - 1) + [0]
        for oldest in (0, 1):
            edges = _edges(np.array([oldest, 0, *slots]))[::-1]
            paid = PLACE_OF[length, :length] >= 0
            places = PLACE_OF[length, :length][paid]
            weights[len(SOURCES) :, places, 1:, edges[paid]] = 1
    return weights


def _edges(slots: Ints) -> Ints:
    """The edge at each position from the third on."""
    edges: Ints = slots[:-2] * 4 + slots[1:-1] * 2 + slots[2:]
    return edges


def _held_out(model: Model, corpus: Sentences) -> Iterator[_Batch]:
    alphabet = alphabet_of(model)
    numbering = alphabet.numbering()
    folds = np.arange(len(corpus.lengths)) * _FOLDS // len(corpus.lengths)
    for fold in np.unique(folds) if len(folds) > 1 else []:
        rest = count(corpus.some(folds != fold), "segment", alpha=model.alpha)
        scorer = ContextScorer(*compile_segmenter(rest))
        listing = list_words(replace(rest, lexicons=model.lexicons), numbering, alphabet.size)
        text, slots = _unspaced(corpus.some(folds == fold))
        symbols, free = scorer.read(text)[0], np.zeros(len(text), bool)
        stream, gold = scorer.stream(symbols, Gaps(free, free)), _edges(np.append([0, 0], slots))
        finder = _Finder(listing.runs, alphabet.size)
        listed = np.append([EDGE] * LONGEST, numbering(text.codes))
        ends = text.line_ends[text.line_ends.searchsorted(np.arange(0, len(text), _BATCH)[1:])]
        for start, stop in pairwise(sorted({0, *(ends + 1).tolist(), len(text)})):
            counted = stream.build(Lanes(start, stop - start, 1)).scores.reshape(-1, EDGES)
            found = finder.terms(listed[start : stop + LONGEST])
            yield _Batch((counted / PER_NAT).astype(np.float32), gold[start:stop], *found)


def _unspaced(sentences: Sentences) -> tuple[Text, Ints]:
    """The text as it is read, and the slot after each character."""
    spelled = Text.of_lines(["".join(word.split()) for word in sentences.words]).normalised().text
    words = spelled.string.split("\n")
    tokens, bounds = [words[each] for each in sentences.ids.tolist()], offsets_of(sentences.lengths)
    text = Text.of_lines(["".join(tokens[start:end]) for start, end in pairwise(bounds.tolist())])
    sizes = (spelled.line_ends - spelled.line_starts()).take(sentences.ids)
    slots = np.ones(len(text), np.int64)
    slots[sizes.cumsum() - 1 + np.arange(len(bounds) - 1).repeat(sentences.lengths)] = 0
    slots[text.line_ends] = 0
    return text, slots


class _Finder:
    """Finds what is listed in a text."""

    def __init__(self, runs: list[Runs], size: int) -> None:
        firsts = offsets_of(np.array([len(each.lengths) for each in runs]))
        keys = np.concatenate([each.keys for each in runs])
        kinds = np.concatenate([each.kinds + n for each, n in zip(runs, firsts, strict=False)])
        self._table, self._size = build_table(keys, kinds + 1), size
        self._lengths = np.concatenate([each.lengths for each in runs])
        self._levels = np.concatenate([each.levels for each in runs])

    def terms(self, symbols: Ints) -> tuple[Ints, Ints, Ints]:
        """The last three fields of a batch. `symbols` has `LONGEST` more before it."""
        found = self._table(keys_ending(symbols, np.arange(LONGEST, len(symbols)), self._size))
        rows, lasts = found.nonzero()
        kinds = found[rows, lasts] - 1
        matches, backs = (PLACE_OF[self._lengths[kinds]] >= 0).nonzero()
        distinct, terms = np.unique(kinds[matches] * LONGEST + backs, return_inverse=True)
        kinds, own_backs = np.divmod(distinct, LONGEST)
        places, levels = PLACE_OF[self._lengths[kinds], own_backs], self._levels[kinds]
        cells = (np.arange(levels.shape[1]) * TRUST_SHAPE[0] + places[:, None]) * TRUST_SHAPE[1]
        return (lasts[matches] - backs).astype(np.int32), terms.astype(np.int32), cells + levels


def _learn(batches: list[_Batch], weights: Floats) -> tuple[Floats, float]:
    """AdaGrad, with the mean of the last pass as its answer."""
    scale, squares, scale_squares = _SCALE, np.ones_like(weights), 1.0
    last_pass, shuffler = [(weights, scale)], Random(0)
    for _ in range(max(_PASSES, _LEAST_STEPS // len(batches)) if batches else 0):
        last_pass = []
        for batch in sorted(batches, key=lambda _: shuffler.random()):
            slopes, scale_slope = _gradient(batch, weights, scale)
            squares += slopes**2
            scale_squares += scale_slope**2
            weights = weights + _RATE * slopes / np.sqrt(squares)
            scale = max(scale + _SCALE_RATE * scale_slope / scale_squares**0.5, _LEAST_SCALE)
            last_pass.append((weights, scale))
    all_weights, scales = zip(*last_pass, strict=True)
    return np.mean(all_weights, axis=0), float(np.mean(scales))


def _gradient(batch: _Batch, weights: Floats, scale: float) -> tuple[Floats, float]:
    """Of the log-probability of the gold cuts: what they hold, less what the model expects."""
    counted, gold, positions, terms, cells = batch
    by_term = weights.reshape(-1, EDGES).take(cells, axis=0).sum(axis=1)
    scores = _sum_rows(positions, by_term.take(terms, axis=0), len(gold))
    scores += np.float64(scale) * counted
    surprise = -_edge_posteriors(scores)
    surprise[np.arange(len(gold)), gold] += 1
    by_term = _sum_rows(terms, surprise.take(positions, axis=0), len(cells))
    slopes = _sum_rows(cells.ravel(), by_term.repeat(cells.shape[1], axis=0), weights.size // EDGES)
    slopes = slopes.reshape(weights.shape)
    slopes[:, :, 0] = 0  # the source has nothing to say
    return slopes, float((surprise * counted).sum())


def _sum_rows(targets: Ints, rows: Floats, size: int) -> Floats:
    return np.stack([np.bincount(targets, column, size) for column in rows.T], axis=1).astype(float)


def _edge_posteriors(scores: Floats) -> Floats:
    def lattice(lanes: Lanes) -> ContextLattice:
        edges = np.stack([lanes.fold(column) for column in quantise(scores).T], axis=1)
        return ContextLattice(lanes, edges.reshape(lanes.steps, 2, 2, 2, -1))

    windows = forward_backward(Stream(len(scores), 4 * _BATCH, STEPS, lattice))
    parts = [each.lattice.lanes.unfold(each.edge_posteriors()) for each in windows]
    return np.concatenate(parts[::-1])[: len(scores)]
