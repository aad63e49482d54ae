"""Baum-Welch: expectation-maximisation for an HMM, from unlabelled sequences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints
from hmmtag.errors import HmmtagError
from hmmtag.hmm.arithmetic import LOG_TINY, TINY, log_sum
from hmmtag.hmm.chain import LEAST_MOVE, Chain, ChainLattice, Emission, LogChainLattice, window_size
from hmmtag.hmm.forward_backward import Passes, forward_backward
from hmmtag.hmm.lanes import unbuffered


class Parameters(NamedTuple):
    """An HMM with K states and V symbols."""

    start: Floats  # (K,)
    transition: Floats  # (K, K)
    emission: Floats  # (K, V)
    end: Floats | None = None  # (K,) 1 where a sequence may end and 0 where not
    stops: bool = False  # whether `end` is instead P(stop | state), and is learned too


class Iteration(NamedTuple):
    """The parameters after one step, and the log-likelihood of the data before it."""

    parameters: Parameters
    log_likelihood: float
    visits: Floats  # (K,) the expected number of symbols that each state emits


def random_parameters(states: int, symbols: int, rng: np.random.Generator) -> Parameters:
    """A starting point with no zero in it, and no two states alike."""

    def rows(*shape: int) -> Floats:
        weights = rng.uniform(0.1, 1.0, shape)
        return _normalised(weights, weights)

    return Parameters(rows(states), rows(states, states), rows(states, symbols))


def in_batches(symbols: Ints, states: int) -> list[Ints]:
    """Cut a stream after some of its edges, into batches that mostly fit in one window.

    `symbols` are numbered from 1, with a 0 after each sequence.
    """
    spare = window_size(states + 1) // 8  # a shorter remainder joins the batch before it
    size = 7 * spare
    after_edges = (symbols == 0).nonzero()[0] + 1
    cuts = after_edges[after_edges.searchsorted(np.arange(size, len(symbols) - spare, size))]
    return [batch for batch in np.split(symbols, cuts) if len(batch)]


def iterate(
    parameters: Parameters, batches: Sequence[Ints], iterations: int, tolerance: float
) -> Iterator[Iteration]:
    """Take steps until one gains less than `tolerance` in log-likelihood."""
    previous = -np.inf
    for _ in range(iterations):
        result = step(parameters, batches)
        yield result
        if tolerance and result.log_likelihood - previous < tolerance:
            return
        parameters, previous = result.parameters, result.log_likelihood


def step(parameters: Parameters, batches: Sequence[Ints]) -> Iteration:
    """One unsmoothed step. Zeros stay zero, and a row that the data never reaches is kept.

    A possible move stays possible, however little the data uses it.
    """
    chain = Chain(parameters.start, parameters.transition, parameters.end)
    emission = Emission(parameters.emission.T)
    moves = np.zeros_like(chain.moves)
    emitted = np.zeros(emission.probabilities.shape[::-1])
    log_likelihood = 0.0
    for batch in batches:
        for passes in forward_backward(chain.stream(lambda window: (emission, window), batch)):
            with unbuffered():
                log_likelihood += _expect(passes, moves, emitted)
    if log_likelihood == -np.inf:
        raise HmmtagError("the starting model cannot produce one of the sequences")
    least = LEAST_MOVE * (chain.moves > 0)
    rows = np.s_[1:, 0 if parameters.stops else 1 :]  # column 0 is the move to the edge
    learned = chain.moves.copy()
    learned[rows] = np.maximum(_normalised(moves[rows], chain.moves[rows]), least[rows])
    improved = Parameters(
        np.maximum(_normalised(moves[0, 1:], parameters.start), least[0, 1:]),
        learned[1:, 1:],
        _normalised(emitted[1:, 1:], parameters.emission),
        learned[1:, 0],
        parameters.stops,
    )
    return Iteration(improved, log_likelihood, emitted[1:].sum(axis=1))


def _expect(passes: Passes, moves: Floats, emitted: Floats) -> float:
    """Add one window's expected counts to `moves` and `emitted`, and return its log-likelihood."""
    lattice = passes.lattice
    assert isinstance(lattice, ChainLattice)
    count = _count_in_logs if isinstance(lattice, LogChainLattice) else _count
    befores = [passes.entries(), *passes.forward[:-1, :-1]]
    for step in zip(lattice.symbols, befores, passes.forward, passes.backward[:, :-1], strict=True):
        moves += count(lattice, *step)
    for state in range(1, len(emitted)):
        posteriors = passes.backward[:, state].ravel()
        emitted[state] += np.bincount(lattice.symbols.ravel(), posteriors, emitted.shape[1])
    return float(lattice.arithmetic.log_sums(passes.forward[:, -1]).sum())


def _count(
    lattice: ChainLattice, symbols: Ints, before: Floats, here: Floats, backward: Floats
) -> Floats:
    """One step's expected moves, from the forward values. `backward` becomes the posteriors."""
    backward *= 1 / np.maximum(np.einsum("sl,sl->l", here[:-1], backward), TINY)
    arriving = backward * lattice.emitted.at(symbols)
    arriving *= 1 / here[-1]
    backward *= here[:-1]
    moves: Floats = before @ arriving.T * lattice.chain.moves
    return moves


def _count_in_logs(
    lattice: ChainLattice, symbols: Ints, before: Floats, here: Floats, backward: Floats
) -> Floats:
    """`_count`, move by move, since neither factor of its matrix product need fit in a float."""
    backward -= log_sum(here[:-1] + backward).clip(LOG_TINY)
    arriving = backward + lattice.emitted.logs_at(symbols) - here[-1]
    np.exp(backward + here[:-1], out=backward)
    moves = lattice.chain.moves.copy()
    sources, targets = moves.nonzero()
    logs = before[sources] + np.log(moves[sources, targets])[:, None] + arriving[targets]
    moves[sources, targets] = np.exp(logs.clip(max=0)).sum(axis=1)
    return moves


def _normalised(counts: Floats, fallback: Floats) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    rows: Floats = np.divide(counts, totals, out=fallback.copy(), where=totals > 0)
    return rows
