"""Every decoder against enumeration, on both kinds of lattice, however the stream is cut."""

import itertools
import math

import numpy as np
import pytest

from hmmtag.hmm import chain as chain_module
from hmmtag.hmm import lanes as lanes_module
from hmmtag.hmm import leaps
from hmmtag.hmm.chain import Chain, Emission
from hmmtag.hmm.forward_backward import span_posteriors, step_likelihoods
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.nbest import ranked_paths
from hmmtag.hmm.packed import FORBIDDEN, PER_NAT, ContextLattice, quantise
from hmmtag.hmm.viterbi import best_path, path_scores
from tests.oracle import enumerate_paths, hmm_paths, log_total, marginals


@pytest.fixture(params=[(128, 1 << 20), (3, 1 << 20), (2, 24)], ids=str)
def window(request, monkeypatch):
    """One lane; many tiny lanes, whose guesses often fail; and many tiny windows too."""
    steps, cells = request.param
    monkeypatch.setattr(chain_module, "_STEPS", steps)
    monkeypatch.setattr(lanes_module, "FIRST_CHECK", 1)
    monkeypatch.setattr(leaps, "MOST_LEAPS", 100 * (steps > 3))
    monkeypatch.setattr(chain_module, "_WINDOW_CELLS", cells)
    monkeypatch.setattr(chain_module, "_STEP_CELLS", min(cells // 4, 1 << 16))
    return cells // 4, steps


def sparse_rows(rng, *shape):
    weights = rng.integers(0, 4, shape).astype(float)
    weights[weights.sum(axis=-1) == 0] = 1
    return weights / weights.sum(axis=-1, keepdims=True)


def chain_case(rng, _window):
    start, transition, emission = (
        sparse_rows(rng, 3),
        sparse_rows(rng, 3, 3),
        sparse_rows(rng, 3, 3),
    )
    may_end = np.array([1, 1, rng.integers(2)])
    lines = [rng.integers(0, 3, rng.integers(1, 6)) for _ in range(5)]
    symbols = np.concatenate([[*(line + 1), 0] for line in lines])
    table = Emission(emission.T)
    stream = Chain(start, transition, may_end).stream(lambda window: (table, window), symbols)
    paths = [hmm_paths(start, transition, emission, line, may_end) for line in lines]
    shifted = [[(score, tuple(s + 1 for s in path)) for score, path in each] for each in paths]
    return stream, list(map(len, lines)), shifted


def context_case(rng, window):
    slots, order = (4, 2)[rng.integers(2)], ContextLattice.order
    shape = (slots,) * (order + 1)
    edge = np.full(shape, FORBIDDEN, np.int32)
    edge[..., 0] = 0
    lengths, edges, paths = rng.integers(1, 5, 5).tolist(), [], []
    for length in lengths:
        own = []
        for position in range(length + 1):
            # Few distinct scores make many ties. None looks back past the start of its line.
            seen = min(position, order) + 1
            scores = quantise(rng.integers(-3, 1, (slots,) * seen))
            scores[..., 1 if position == length else rng.integers(1, slots + 1) :] = FORBIDDEN
            own.append(np.broadcast_to(scores, shape))

        def score(path, own=own):
            padded = (0,) * order + path + (0,)
            taken = [int(scores[padded[i : i + order + 1]]) for i, scores in enumerate(own)]
            return -math.inf if FORBIDDEN in taken else sum(taken) / PER_NAT

        paths.append(enumerate_paths(length, slots, score))
        edges += own

    def build(lanes):
        scores = np.array([*edges, edge])[lanes.fold(np.arange(len(edges)), len(edges))]
        folded = scores.reshape(lanes.steps, lanes.width, slots, -1, slots).transpose(0, 2, 3, 4, 1)
        return ContextLattice(lanes, folded.copy())

    return Stream(len(edges), *window, build), lengths, paths


def cases(make, window):
    for seed in range(25):
        stream, lengths, paths = make(np.random.default_rng(seed), window)
        edges = np.cumsum(np.add(lengths, 1)) - 1
        yield stream, edges - lengths, edges, paths


both = pytest.mark.parametrize("make", [chain_case, context_case])


@both
def test_best_path_is_the_best_and_ties_go_to_the_lower_slot(make, window):
    for stream, starts, edges, paths in cases(make, window):
        path = best_path(stream)
        scores = np.add.reduceat(path_scores(stream, path), starts)
        for start, edge, score, expected in zip(starts, edges, scores, paths, strict=True):
            if not expected:
                assert path[edge - 1] == 0 and score == -math.inf
                continue
            assert score == pytest.approx(expected[0][0])
            tied = [each for value, each in expected if value > expected[0][0] - 1e-9]
            assert tuple(path[start:edge]) in tied
            if make is context_case:
                assert tuple(path[start:edge]) == min(tied, key=lambda each: each[::-1])


@pytest.mark.parametrize("slots", [2, 4])
def test_leaps_find_the_path_of_single_steps_ties_and_all(slots, monkeypatch):
    for size in [*range(1, 20), 63, 64, 65, 130, 320]:
        rng = np.random.default_rng(size)
        edges = quantise(rng.integers(-2, 1, (size + 1, slots, slots, slots)))
        edges[..., 1:][rng.random(size + 1) < 0.2] = FORBIDDEN
        edges[size - 1 :, ..., 1:] = FORBIDDEN
        edges[size, ..., 0] = 0

        def build(lanes, edges=edges, size=size):
            folded = edges[lanes.fold(np.arange(size), size)]
            return ContextLattice(lanes, folded.transpose(0, 2, 3, 4, 1).copy())

        stream = Stream(size, 1 << 20, 32, build)
        assert leaps.suits_leaps(stream.whole())
        with monkeypatch.context() as patch:
            patch.setattr(leaps, "MOST_LEAPS", 0)
            expected = best_path(stream).tolist()
        assert best_path(stream).tolist() == expected


def test_likelihood_sums_every_path(window):
    for stream, starts, _, paths in cases(chain_case, window):
        found = np.add.reduceat(step_likelihoods(stream), starts)
        assert found.tolist() == pytest.approx([log_total(each) for each in paths])


@both
def test_posteriors_of_every_span(make, window):
    for stream, starts, edges, paths in cases(make, window):
        path, spans, expected = best_path(stream), [], []
        for start, edge, each in zip(starts, edges, paths, strict=True):
            for last in range(edge - start) if each else ():
                for first in range(last + 1):
                    spans.append((start + first, start + last))
                    found = marginals(each, lambda p, span=slice(first, last + 1): p[span])
                    expected.append(found[tuple(path[start + first : start + last + 1])])
        firsts, lasts = np.array(spans, int).reshape(-1, 2).T
        assert span_posteriors(stream, path, firsts, lasts).tolist() == pytest.approx(expected)


@both
@pytest.mark.parametrize("count", [1, 4, 300])
def test_n_best_are_distinct_and_in_order(make, window, count):
    for stream, starts, edges, paths in itertools.islice(cases(make, window), 12):
        if not all(paths):
            continue
        found = [[] for _ in paths]
        for lines, path, scores in ranked_paths(stream, starts, edges, count):
            for line, score in zip(lines, scores, strict=True):
                found[line].append((score, tuple(path[starts[line] : edges[line]])))
        for ours, expected in zip(found, paths, strict=True):
            true_score = {path: score for score, path in expected}
            assert [s for s, _ in ours] == pytest.approx([s for s, _ in expected[:count]])
            assert [s for s, _ in ours] == pytest.approx([true_score[p] for _, p in ours])
            assert len({path for _, path in ours}) == len(ours)
