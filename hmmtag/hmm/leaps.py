"""Viterbi in leaps of several steps, for a lattice of one lane.

With one lane, a step costs its numpy calls and next to nothing else. So the steps are first
combined, all at once, into the best score from each state to each state some positions later.
Integer scores make that exact. The usual loop then runs on those, and a pointer names every slot
that its leap leaves behind:

    pointer, and state:  | newest slot | ... | oldest slot |

The newest leads, unlike in `lattice`, since that is the order in which single steps break ties.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.hmm.packed import FORBIDDEN, ORDER, POINTER_BITS, advance_costs

_POINTERS = 1 << POINTER_BITS


class _Leap(NamedTuple):
    """A leap is as long as a pointer has room for: 4 steps with two slots, and 2 with four."""

    edges: Ints  # (steps, routes, origins * states): each route's edges, among a leap's scores
    routes: Ints  # (routes, 1, 1): the part of a pointer that names the slots between two states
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
        np.arange(0, _POINTERS, states, dtype=np.int32)[:, None, None],
        taken[::states, :steps].astype(np.int16),
        np.int32(-FORBIDDEN) * (np.arange(states) > 0)[:, None],
    )


def leap_through(scores: Ints) -> Ints:
    """The slots of the best path, then some spare. `scores` is a `ContextLattice`'s."""
    edges, routes, slots, entry = _leap(scores.shape[1])
    states, count = len(entry), len(scores) // len(edges)
    by_route = np.add.reduce(scores.reshape(count, -1).T.take(edges, axis=0), dtype=np.int32)
    by_route -= routes
    leaps = np.maximum.reduce(by_route).T.reshape(count, states, 1, states, 1)
    table = np.empty((count, states, 1), np.int32)
    advance_costs(leaps, table, entry)
    pointer = int((table[-1] >> POINTER_BITS).argmin())
    pointers = [pointer]
    for leap in reversed(range(count)):
        pointers.append(pointer := table.item(leap, pointer % states, 0) % _POINTERS)
    return slots.take(pointers[::-1], axis=0).ravel()[ORDER:]
