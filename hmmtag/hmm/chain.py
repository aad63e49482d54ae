"""The lattice of a first-order HMM: every state at every position, and one transition matrix."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from hmmtag.arrays import Floats, Ints
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import TINY, Lattice, Stream

_WINDOW_CELLS = 1 << 20
_STEP_CELLS = 1 << 16  # the sums of one Viterbi step stay within the processor's cache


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

    def __init__(self, by_symbol: Floats) -> None:
        self.probabilities = np.zeros((by_symbol.shape[0] + 1, by_symbol.shape[1] + 1))
        self.probabilities[0, 0] = 1
        self.probabilities[1:, 1:] = by_symbol

    @cached_property
    def logs(self) -> Floats:
        return exact_log(self.probabilities)


class Chain:
    """An HMM's moves, with the edge between lines added as state 0, and its states from 1 on.

    The edge's row is the start distribution, and its column says which states may end a line.
    """

    def __init__(self, start: Floats, transition: Floats, may_end: Floats | None = None) -> None:
        self.moves = np.ones((len(start) + 1, len(start) + 1))
        self.moves[0, 1:] = start
        self.moves[1:, 1:] = transition
        if may_end is not None:
            self.moves[1:, 0] = may_end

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
            lambda lanes: ChainLattice(lanes, self, *emission(lanes.fold(symbols))),
        )


class ChainLattice(Lattice):
    """Slots are states. A line that the model cannot produce ends in slot 0, and spoils no other."""

    order = 1
    impossible = -np.inf
    per_nat = 1.0

    def __init__(self, lanes: Lanes, chain: Chain, emitted: Emission, symbols: Ints) -> None:
        self.lanes = lanes
        self.chain = chain
        self.emitted = emitted
        self.symbols = symbols
        self.slots = len(chain.moves)

    @cached_property
    def scores(self) -> Floats:  # type: ignore[override]
        return self._at_each_position(self.emitted.logs)

    def weights(self, temperature: float) -> Floats:
        return self._at_each_position(self.emitted.probabilities)

    def _at_each_position(self, by_symbol: Floats) -> Floats:
        return by_symbol.take(self.symbols, axis=0).transpose(0, 2, 1)

    def advance_best(self, scores: Floats, table: Floats, best: Floats) -> Floats:
        """`table` keeps the scores before each step, from which `trace_back` finds pointers."""
        moves = self.chain.log_moves[:, :, None]
        size = max(_STEP_CELLS // best.size, 1)
        groups = [slice(first, first + size) for first in range(0, self.slots, size)]
        for emitted, row in zip(scores, table, strict=True):
            row[...] = best
            best = np.maximum.reduce(moves[groups[0]] + row[groups[0], None])
            for sources in groups[1:]:
                np.maximum(best, np.maximum.reduce(moves[sources] + row[sources, None]), out=best)
            best += emitted
            best[0] = emitted[0]  # an edge starts afresh, even after an impossible line
        highest = np.maximum.reduce(best)
        best -= np.where(highest > -np.inf, highest, 0)
        return best

    def trace_back(self, table: Floats, path: Ints, states: Ints) -> Ints:
        for row, step in zip(table, path, strict=True):
            step[...] = states
            states = (row + self.chain.log_moves.take(states[0], axis=1)).argmax(axis=0)[None]
        return states

    def best_before(self, table: Floats, positions: Ints, states: Ints) -> Floats:
        steps, lanes = self.lanes.locate(positions)
        return table[steps, :, lanes]

    def edges_into(self, positions: Ints, states: Ints) -> Floats:
        steps, lanes = self.lanes.locate(positions)
        edges: Floats = self.chain.log_moves.T[states] + self.scores[steps, states, lanes][:, None]
        return edges

    def push(self, weights: Floats, forward: Floats) -> Floats:
        forward = self.chain.moves.T @ forward
        forward[0] += TINY  # carries the next line past an impossible one
        forward *= weights
        return forward

    def pull(self, weights: Floats, backward: Floats) -> Floats:
        backward = backward * weights
        backward[0] = weights[0]
        pulled: Floats = self.chain.moves @ backward
        return pulled
