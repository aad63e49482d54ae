"""The N best paths of every line of a stream, exactly.

Read from its end, any path follows the Viterbi back-pointers except for a few *detours*, each of
which costs a known amount. Every path but the best is some better path plus one detour, earlier
than all of that path's own. So the next best path of a line is the cheapest detour still on offer.
All lines take their next path together.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints, ranges, run_starts
from hmmtag.hmm.lattice import Lattice, Stream
from hmmtag.hmm.packed import ORDER
from hmmtag.hmm.viterbi import fill_table, trace


class Ranked(NamedTuple):
    """One path for each of `lines`, all in one array of slots, and their natural-log scores."""

    lines: Ints
    path: Ints
    scores: Floats


class _Detours(NamedTuple):
    line: Ints
    loss: Floats  # against the line's best path
    parent: Ints  # the rank of the path that it leaves
    position: Ints
    slot: Ints

    def select(self, chosen: Ints) -> "_Detours":
        return _Detours._make(column[chosen] for column in self)


def ranked_paths(stream: Stream, starts: Ints, edges: Ints, count: int) -> Iterator[Ranked]:
    """Each line's best path, then its second best, and so on while any line has another.

    Line `i` has the positions from `starts[i]` up to its closing edge position, `edges[i]`.
    """
    # A slot is chosen when it drops out of the state, which is `order` positions later.
    lattice = stream.whole(extra=ORDER)  # no lattice is of a higher order
    table, last_scores = fill_table(lattice)
    best, _ = trace(lattice, table, int(last_scores.argmax()))
    best_scores = np.add.reduceat(lattice.path_edges(best, np.arange(stream.size)), starts)
    paths = best[None].repeat(count, axis=0)
    lines, none = np.arange(len(starts)), np.zeros(len(starts), np.int64)
    taken = _Detours(lines, none.astype(float), none, edges, none)
    offers = taken.select(lines[:0])
    for rank in range(count):
        if rank:
            _take_detours(lattice, table, paths, rank, taken, starts, edges)
        scores = best_scores[taken.line] - taken.loss / lattice.per_nat
        yield Ranked(taken.line, paths[rank][: stream.size], scores)
        if rank + 1 == count:
            return
        new = _detours_from(lattice, table, paths[rank], rank, taken, starts)
        offers = _Detours._make(map(np.concatenate, zip(offers, new, strict=True)))
        taken, offers = _cheapest(offers, count - rank - 1)
        if not len(taken.line):
            return


def _choices(lattice: Lattice, table: Array, path: Ints, positions: Ints) -> Floats:
    """The best score (n, slots) with each slot at these positions, if `path` follows it."""
    later = positions + lattice.order
    states = lattice.states_of(path, later)
    scores: Floats = lattice.best_before(table, later, states) + lattice.edges_into(later, states)
    return scores


def _detours_from(
    lattice: Lattice, table: Array, path: Ints, rank: int, taken: _Detours, starts: Ints
) -> _Detours:
    """Every detour from the paths just taken that comes before their own."""
    lengths = taken.position - starts[taken.line]
    positions = ranges(starts[taken.line], lengths)
    owners = np.arange(len(lengths)).repeat(lengths)
    scores = _choices(lattice, table, path, positions)
    rows = np.arange(len(positions))
    losses = scores[rows, path[positions]][:, None] - scores
    possible = losses < -lattice.impossible / 2
    possible[rows, path[positions]] = False
    rows, slots = possible.nonzero()
    owners = owners[rows]
    loss = taken.loss[owners] + losses[rows, slots]
    return _Detours(taken.line[owners], loss, np.full(len(rows), rank), positions[rows], slots)


def _cheapest(offers: _Detours, wanted: int) -> tuple[_Detours, _Detours]:
    """Each line's cheapest detour, and the next ones that could still be among `wanted`."""
    offers = offers.select(_within_reach(offers, wanted))
    order = np.lexsort((offers.loss, offers.line))
    places = np.arange(len(order))
    places -= np.maximum.accumulate(places * run_starts(offers.line[order]))
    return offers.select(order[places == 0]), offers.select(order[(places > 0) & (places < wanted)])


def _within_reach(offers: _Detours, wanted: int) -> Ints:
    """A short list, to spare a sort, that has each line's `wanted` cheapest detours.

    Dealt into that many piles, a line has as many detours within the dearest pile's minimum.
    """
    least = np.full((offers.line.max(initial=0) + 1, wanted), np.inf)
    piles = offers.line * wanted + np.arange(len(offers.line)) % wanted
    np.minimum.at(least.ravel(), piles, offers.loss)
    limits: Floats = least.max(axis=1)
    return (offers.loss <= limits.take(offers.line)).nonzero()[0]


def _take_detours(
    lattice: Lattice,
    table: Array,
    paths: Ints,
    rank: int,
    taken: _Detours,
    starts: Ints,
    edges: Ints,
) -> None:
    """Fill in `paths[rank]`: the parent, the detour, then back-pointers until the two rejoin."""
    path, starts = paths[rank], starts[taken.line]
    lengths = edges[taken.line] - starts
    everywhere = ranges(starts, lengths)
    path[everywhere] = paths[taken.parent.repeat(lengths), everywhere]
    path[taken.position] = taken.slot
    positions = changed = taken.position
    while True:
        going = (positions > starts) & (changed - positions < lattice.order)
        if not going.any():
            return
        positions, changed, starts = positions[going] - 1, changed[going], starts[going]
        slots = _choices(lattice, table, path, positions).argmax(axis=1)
        changed = np.where(slots != path[positions], positions, changed)
        path[positions] = slots
