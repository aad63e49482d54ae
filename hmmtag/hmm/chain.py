"""The lattice of a first-order HMM: every state at every position, and one transition matrix."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

import numpy as np

from hmmtag.compute.arrays import Floats, Ints
from hmmtag.hmm.arithmetic import LOG_TINY, TINY, Logarithms, Probabilities, log_product
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Lattice, Stream

LEAST_MOVE = 1e-30  # a chain with any move less likely than this is summed in logarithms

_WINDOW_CELLS = 1 << 22
_STEPS = 128
_STEP_CELLS = 1 << 14  # the sums of one Viterbi step stay within the processor's cache


def window_size(states: int) -> int:
    """How many positions are worked on together."""
    return max(_WINDOW_CELLS // states, 1)


def exact_log(probabilities: Floats) -> Floats:
    """Logarithms rounded to multiples of 2**-36, which float64 adds with no further rounding.

    Equal paths then tie exactly, however the stream is cut into lanes.
    """
    with np.errstate(divide="ignore"):
        logs: Floats = np.rint(np.log(probabilities) * 2.0**36) * 2.0**-36
    return logs


class Emission:
    """What each state emits, as (symbols, states), with the edge as symbol 0 and state 0."""

    def __init__(self, matrix: Floats) -> None:
        self.probabilities = np.zeros((matrix.shape[0] + 1, matrix.shape[1] + 1))
        self.probabilities[0, 0] = 1
        self.probabilities[1:, 1:] = matrix

    @cached_property
    def logs(self) -> Floats:
        return exact_log(self.probabilities)

    def at(self, symbols: Ints) -> Floats:
        """The probabilities of one step's symbols, as (states, lanes)."""
        return self.probabilities.take(symbols, axis=0).T

    def logs_at(self, symbols: Ints) -> Floats:
        return Probabilities().logs(self.at(symbols))


class Chain:
    """An HMM's moves, with the edge between lines added as state 0, and its states from 1 on.

    The edge's row is the start distribution, and its column weighs a line's end in each state.
    """

    def __init__(self, start: Floats, transition: Floats, end: Floats | None = None) -> None:
        self.moves = np.ones((len(start) + 1, len(start) + 1))
        self.moves[0, 1:] = start
        self.moves[1:, 1:] = transition
        if end is not None:
            self.moves[1:, 0] = end
        self._lattice = ChainLattice if transition.min() >= LEAST_MOVE else LogChainLattice

    @cached_property
    def log_moves(self) -> Floats:
        return exact_log(self.moves)

    def stream(self, emission: Callable[[Ints], tuple[Emission, Ints]], symbols: Ints) -> Stream:
        """The stream of `symbols`, where 0 is an edge. It must end with one.

        `emission` is given a window's symbols, and returns a table and their rows in it.
        """
        return Stream(
            len(symbols),
            window_size(len(self.moves)),
            _STEPS,
            lambda lanes: self._lattice(lanes, self, *emission(lanes.fold(symbols))),
        )


class ChainLattice(Lattice):
    """Slots are states. An impossible line ends in slot 0, and spoils no other."""

    order = 1
    impossible = -np.inf
    per_nat = 1.0
    score_type = np.float64

    def __init__(self, lanes: Lanes, chain: Chain, emitted: Emission, symbols: Ints) -> None:
        self.lanes = lanes
        self.chain = chain
        self.emitted = emitted
        # A step looks its emissions up itself, while they fit in the processor's cache.
        self.symbols = self.scores = symbols
        self.slots = len(chain.moves)

    def weights(self, temperature: float) -> Ints:
        return self.symbols

    def advance_best(self, scores: Ints, table: Floats, best: Floats) -> Floats:
        """`table` keeps the scores before each step, from which `trace_back` finds pointers."""
        moves = self.chain.log_moves[:, 1:, None]
        size = min(max(_STEP_CELLS // best.size, 1), self.slots)
        sums = np.empty((size, *best[1:].shape))
        # Groups of source states. The last overlaps the one before, so that all are of one size.
        groups = [slice(end - size, end) for end in [*range(size, self.slots, size), self.slots]]
        first, *others = [(moves[group], group) for group in groups]
        table[0] = best
        rows = [*table, np.empty(best.shape)]
        for symbols, (row, best) in zip(scores, pairwise(rows), strict=True):
            emitted = self.emitted.logs.take(symbols, axis=0).T
            leaving, arriving = row[:, None], best[1:]
            np.maximum.reduce(np.add(first[0], leaving[first[1]], sums), out=arriving)
            for group_moves, group in others:
                np.add(group_moves, leaving[group], sums)
                np.maximum(arriving, np.maximum.reduce(sums) if size > 1 else sums[0], out=arriving)
            arriving += emitted[1:]
            best[0] = emitted[0]  # an edge starts afresh, even after an impossible line
        highest = np.maximum.reduce(best)
        best -= np.where(highest > -np.inf, highest, 0)
        return best

    def trace_back(self, table: Floats, path: Ints, states: Ints) -> Ints:
        # numpy has no vectorised `argmax` across lanes, so the winners are found by their rank.
        ranks = np.arange(self.slots, 0, -1, dtype=np.int16)[:, None]
        for row, step in zip(table, path, strict=True):
            step[...] = states
            totals = self.chain.log_moves.take(states[0], axis=1)
            totals += row
            winners = totals == np.maximum.reduce(totals)
            states = ranks[0] - np.maximum.reduce(winners * ranks, keepdims=True)
        return states

    def best_before(self, table: Floats, positions: Ints, states: Ints) -> Floats:
        steps, lanes = self.lanes.locate(positions)
        return table[steps, :, lanes]

    def edges_into(self, positions: Ints, states: Ints) -> Floats:
        steps, lanes = self.lanes.locate(positions)
        emitted = self.emitted.logs[self.symbols[steps, lanes], states]
        edges: Floats = self.chain.log_moves.T[states] + emitted[:, None]
        return edges

    def path_edges(self, path: Ints, positions: Ints) -> Floats:
        states, before = self.states_of(path, positions), self.states_of(path, positions - 1)
        symbols = self.symbols.T.ravel().take(positions - self.lanes.start)
        edges: Floats = self.chain.log_moves.take(before * self.slots + states)
        edges += self.emitted.logs.take(symbols * self.slots + states)
        return edges

    def push(self, weights: Ints, forward: Floats) -> Floats:
        forward = self.chain.moves.T @ forward
        forward[0] += TINY  # carries the next line past an impossible one
        forward *= self.emitted.at(weights)
        return forward

    def pull(self, weights: Ints, backward: Floats) -> Floats:
        emitted = self.emitted.at(weights)
        backward = backward * emitted
        backward[0] = emitted[0]
        pulled: Floats = self.chain.moves @ backward
        return pulled


class LogChainLattice(ChainLattice):
    """For a chain with forbidden moves, where a state that falls behind may never be refreshed."""

    arithmetic = Logarithms()

    def push(self, weights: Ints, forward: Floats) -> Floats:
        forward = log_product(self.chain.moves.T, forward)
        np.maximum(forward[0], LOG_TINY, out=forward[0])
        forward += self.emitted.logs_at(weights)
        return forward

    def pull(self, weights: Ints, backward: Floats) -> Floats:
        emitted = self.emitted.logs_at(weights)
        backward = backward + emitted
        backward[0] = emitted[0]
        return log_product(self.chain.moves, backward)
