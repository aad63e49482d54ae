"""The lattice of a context model: few slots, and an integer score of its own for every edge."""

import numpy as np

from hmmtag.arrays import Floats, Ints
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Lattice

# Scores are multiples of 16, so that the low four bits can carry a back-pointer through a `max`.
POINTER_BITS = 4
PER_NAT = 64 << POINTER_BITS
# Finite, since integers have no infinity. There is always a path that takes no such edge.
FORBIDDEN = -(1 << 24)

STEPS = 32  # in a lane: the best path of a context model settles within a few

_LARGEST_LOG = 300
_POINTER = np.array((1 << POINTER_BITS) - 1, np.int32)
_SCORE = ~_POINTER
_STATE_NUMBERS = np.arange(1 << POINTER_BITS, dtype=np.int32)[:, None]


def quantise(logs: Floats) -> Ints:
    """Natural logarithms as lattice scores, to the nearest 1/64.

    >>> quantise(np.array([0.0, -1.0, 0.01])).tolist()
    [0, -1024, 16]
    """
    scores: Ints = np.rint(logs * (PER_NAT >> POINTER_BITS)).astype(np.int32) << POINTER_BITS
    return scores


class ContextLattice(Lattice):
    """`scores` is int32 (steps, oldest slot, the slots between, newest slot, lanes).

    There are at most 16 states. While it competes, a state's score carries the complement of its
    number in the low bits, so the winner names its origin, and the lower state wins a tie.
    """

    impossible = FORBIDDEN
    per_nat = PER_NAT
    score_type = np.int32

    def __init__(self, lanes: Lanes, scores: Ints, order: int) -> None:
        self.lanes = lanes
        self.scores = scores
        self.slots = scores.shape[1]
        self.order = order

    def advance_best(self, scores: Floats, table: Floats, best: Floats) -> Floats:
        states, width = best.shape
        numbers = _STATE_NUMBERS[:states].repeat(width, axis=1)
        signed = np.empty(best.shape, np.int32)
        leaving = signed.reshape(self.slots, -1, 1, width)
        totals = np.empty(scores.shape[1:], np.int32)
        arriving = totals.reshape(self.slots, states, width)
        first, second, *others = arriving
        for edges, row in zip(scores, table, strict=True):
            np.bitwise_or(best, _POINTER, signed)
            np.subtract(signed, numbers, signed)
            np.add(edges, leaving, totals)
            best = (
                np.maximum.reduce(arriving, 0, None, row)
                if others
                else np.maximum(first, second, out=row)
            )
        best = best & _SCORE
        best -= np.maximum.reduce(best)
        return best

    def trace_back(self, table: Floats, path: Ints, states: Ints) -> Ints:
        # Pointers are followed as they are stored, complemented, and turned back all at once.
        width = np.array(states.shape[1], np.int32)
        last_cells = np.arange(states.shape[1], dtype=np.int32) + _POINTER * width
        pointers = np.empty((len(table) + 1, states.shape[1]), np.int32)
        pointers[0] = _POINTER - states
        pointer = pointers[0]
        for row, earlier in zip(table, pointers[1:], strict=True):
            pointer = np.bitwise_and(row.take(last_cells - pointer * width), _POINTER, earlier)
        pointers ^= _POINTER
        path[:, 0] = pointers[:-1]
        return pointers[-1:]

    def best_before(self, table: Floats, positions: Ints, states: Ints) -> Floats:
        steps, lanes = self.lanes.locate(positions - 1)
        by_oldest = table.reshape(len(table), self.slots, -1, self.lanes.width)
        before: Ints = by_oldest[steps, :, states // self.slots, lanes] & _SCORE
        return before

    def edges_into(self, positions: Ints, states: Ints) -> Floats:
        steps, lanes = self.lanes.locate(positions)
        by_state = self.scores.reshape(self.lanes.steps, self.slots, -1, self.lanes.width)
        return by_state[steps, :, states, lanes]

    def weights(self, temperature: float) -> Floats:
        weights: Floats = self.scores * (1 / (PER_NAT * temperature))
        # `exp` is ten times slower where it underflows, so forbidden edges are zeroed afterwards.
        np.exp(weights.clip(-_LARGEST_LOG, _LARGEST_LOG, out=weights), out=weights)
        weights *= self.scores > FORBIDDEN // 2
        return weights

    def push(self, weights: Floats, forward: Floats) -> Floats:
        leaving = forward.reshape(self.slots, -1, forward.shape[1])
        arriving: Floats = np.einsum("omnl,oml->mnl", weights, leaving)
        return arriving.reshape(forward.shape)

    def pull(self, weights: Floats, backward: Floats) -> Floats:
        arriving = backward.reshape(-1, self.slots, backward.shape[1])
        leaving: Floats = np.einsum("omnl,mnl->oml", weights, arriving)
        return leaving.reshape(backward.shape)
