"""Viterbi in leaps of several steps, for a stream that is too short to fill many lanes.

There, a step costs its numpy calls and next to nothing else. So the steps are first combined, all
at once, into the best score from each state to each state some positions later. Integer scores make
that exact. The usual loop then runs on those as one lane, and a pointer names every slot that its
leap leaves behind:

    pointer, and state:  | newest slot | ... | oldest slot |

The newest leads, unlike in `lattice`, since that is the order in which single steps break ties.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints, constants
from hmmtag.hmm.lattice import Lattice
from hmmtag.hmm.packed import FORBIDDEN, ORDER, POINTER_BITS, ContextLattice, advance_costs

MOST_LEAPS = 160  # beyond these, lanes are quicker

_POINTERS = 1 << POINTER_BITS
(_POINTER_BITS,) = constants(POINTER_BITS, kind=np.int32)


class _Leap(NamedTuple):
    """A leap is as long as a pointer has room for: 4 steps with two slots, and 2 with four."""

    edges: Ints  # (steps, routes, origins * states): each route's edges, among a leap's scores
    pointers: Ints  # (routes, origins * states, 1)
    slots: Ints  # (pointers, steps)
    entry: Ints  # (states, 1): the costs before a stream


@cache
def _leap(slots: int) -> _Leap:
    steps, states = POINTER_BITS // (slots.bit_length() - 1), slots**ORDER
    pointers, ends = np.divmod(np.arange(_POINTERS * states), states)
    taken = (ends * _POINTERS + pointers)[:, None] // slots ** np.arange(steps + ORDER) % slots
    shape = (steps, *[slots] * (ORDER + 1))
    edges = [
        np.ravel_multi_index((at, *taken.T[at : at + ORDER + 1]), shape) for at in range(steps)
    ]
    return _Leap(
        np.reshape(edges, (steps, -1, states**2)),
        pointers.astype(np.int32).reshape(-1, states**2, 1),
        taken[::states, :steps].astype(np.int16),
        np.int32(-FORBIDDEN) * (np.arange(states) > 0)[:, None],
    )


def suits_leaps(lattice: Lattice) -> bool:
    if not isinstance(lattice, ContextLattice):
        return False
    count, over = divmod(lattice.lanes.stop, len(_leap(lattice.slots).edges))
    return count <= MOST_LEAPS and not over


def leap_through(lattice: Lattice) -> Ints:
    """The slots of the best path through a whole stream, and then some spare."""
    edges, pointers, slots, entry = _leap(lattice.slots)
    states, count = len(entry), lattice.lanes.stop // len(edges)
    scores = lattice.scores.transpose(4, 0, 1, 2, 3).reshape(count, -1)
    by_route = np.add.reduce(scores.T.take(edges, axis=0), dtype=np.int32)
    by_route -= pointers
    best = np.maximum.reduce(by_route) if len(by_route) > 1 else by_route[0]
    table = np.empty((count, states, 1), np.int32)
    advance_costs(best.T.copy().reshape(count, states, 1, states, 1), table, entry)
    costs = table.ravel().tolist()
    pointer = int((table[-1] >> _POINTER_BITS).argmin())
    taken = [pointer]
    for row in range(len(costs) - states, -1, -states):
        taken.append(pointer := costs[row + pointer % states] % _POINTERS)
    return slots.take(taken[::-1], axis=0).ravel()[ORDER:]
