"""The lattice of a context model: few slots, and an integer score of its own for every edge."""

from functools import lru_cache

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, constants
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.lattice import Lattice

# A score leaves room for a back-pointer, which then rides through a `min`:
#
#     int32:  | 64ths of a nat: 28 bits, signed | 0, or the state that it comes from: 4 bits |
POINTER_BITS = 4
PER_NAT = 64 << POINTER_BITS
# Finite, since integers have no infinity. There is always a path that takes no such edge.
FORBIDDEN = -(1 << 24)

ORDER = 2
STEPS = 32  # in a lane: the best path of a context model settles within a few

_LARGEST_LOG = 300
_WEIGHED = 1 << 15  # 64ths of a nat, either way: no score but `FORBIDDEN` is beyond this
(_POINTER,) = constants((1 << POINTER_BITS) - 1, kind=np.int32)
_SCORE = ~_POINTER
_STATE_NUMBERS = np.arange(1 << POINTER_BITS, dtype=np.int32)[:, None]


def quantise(logs: Floats) -> Ints:
    """Natural logarithms as lattice scores, to the nearest 1/64.

    >>> quantise(np.array([0.0, -1.0, 0.01])).tolist()
    [0, -1024, 16]
    """
    scores: Ints = np.rint(logs * (PER_NAT >> POINTER_BITS)).astype(np.int32) << POINTER_BITS
    return scores


@lru_cache(8)
def _weights(temperature: float) -> Floats:
    """exp(score / temperature) for every score, from the lowest, which is forbidden and has 0."""
    logs = (np.arange(-_WEIGHED, _WEIGHED) << POINTER_BITS) / (PER_NAT * temperature)
    return np.append(0, np.exp(logs[1:].clip(-_LARGEST_LOG, _LARGEST_LOG)))


def advance_costs(scores: Ints, table: Ints, costs: Ints, numbers: Ints | None = None) -> None:
    """Fill the Viterbi table (steps, states, lanes) with costs, which are negated scores.

    A step of `scores` is (what is left behind, what is kept, what is new, lanes). Each rival for a
    state has a pointer in its low bits, so the winner names its origin, and the lower wins a tie.
    That is its state's entry in `numbers`, or else it has been taken from its score already.
    """
    states, width = costs.shape
    cleared = np.empty(costs.shape, np.int32)
    leaving = cleared.reshape(scores.shape[1], -1, 1, width)
    totals = np.empty(scores.shape[1:], np.int32)
    # The origins meet in a knock-out, which is quicker than a reduction.
    field, heats = totals.reshape(-1, width), []
    while len(field) > 2 * states:
        field, rivals = field[: len(field) // 2], field[len(field) // 2 :]
        heats.append((field, rivals))
    first, second = field[:states], field[states:]
    for step in range(len(table)):
        np.bitwise_and(costs, _SCORE, cleared)
        if numbers is not None:
            cleared |= numbers
        np.subtract(leaving, scores[step], totals)
        for field, rivals in heats:
            np.minimum(field, rivals, out=field)
        costs = np.minimum(first, second, out=table[step])


class ContextLattice(Lattice):
    """`scores` is int32 (steps, oldest slot, middle slot, newest slot, lanes), of 2 or 4 slots."""

    order = ORDER
    impossible = FORBIDDEN
    per_nat = PER_NAT
    score_type = np.int32

    def __init__(self, lanes: Lanes, scores: Ints) -> None:
        self.lanes = lanes
        self.scores = scores
        self.slots = scores.shape[1]

    def advance_best(self, scores: Ints, table: Ints, best: Ints) -> Ints:
        states, width = best.shape
        advance_costs(scores, table, -best, _STATE_NUMBERS[:states].repeat(width, axis=1))
        costs = table[-1] & _SCORE
        relative: Ints = np.minimum.reduce(costs) - costs
        return relative

    def trace_back(self, table: Ints, path: Ints, states: Ints) -> Ints:
        width = states.shape[1]
        pointers = np.empty((len(table) + 1, width), np.int64)
        pointers[0] = state = states[0]
        lanes = np.arange(width)
        for row, earlier in zip(table, pointers[1:], strict=True):
            cells = state * width
            cells += lanes
            state = np.bitwise_and(row.take(cells), _POINTER, earlier)
        path[:, 0] = pointers[:-1]
        return pointers[-1:]

    def for_tracing(self) -> "ContextLattice":
        return ContextLattice(self.lanes, self.scores[:0].copy())

    def best_before(self, table: Ints, positions: Ints, states: Ints) -> Ints:
        origins = np.arange(self.slots)[:, None] * self.slots + states // self.slots
        costs: Ints = self.lanes.pick(table, positions - 1, origins) & _SCORE
        before: Ints = -costs.T
        return before

    def edges_into(self, positions: Ints, states: Ints) -> Ints:
        edges = np.arange(self.slots)[:, None] * self.states + states
        return self.lanes.pick(self.scores, positions, edges).T

    def weights(self, temperature: float) -> Floats:
        by_score = _weights(temperature)
        weights: Floats = np.empty(self.scores.shape)
        for scores, own in zip(self.scores, weights, strict=True):  # a step stays in the cache
            # `FORBIDDEN` is clipped to the first weight, which is 0.
            by_score.take((scores >> POINTER_BITS) + _WEIGHED, out=own, mode="clip")
        return weights

    def push(self, weights: Floats, forward: Floats) -> Floats:
        leaving = forward.reshape(self.slots, -1, forward.shape[1])
        arriving: Floats = np.einsum("omnl,oml->mnl", weights, leaving)
        return arriving.reshape(forward.shape)

    def pull(self, weights: Floats, backward: Floats) -> Floats:
        arriving = backward.reshape(-1, self.slots, backward.shape[1])
        leaving: Floats = np.einsum("omnl,mnl->oml", weights, arriving)
        return leaving.reshape(backward.shape)
