"""The best path through a stream. Of two equal paths into a state, the lower slot wins."""

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints
from hmmtag.hmm.lanes import FIRST_CHECK, sweep
from hmmtag.hmm.lattice import Lattice, Stream
from hmmtag.hmm.leaps import leap_through, suits_leaps


def best_path(stream: Stream) -> Ints:
    """The slot of each position on the highest-scoring path.

    No window's table is kept for long, so memory does not grow with the stream. Each is traced
    back from where the first steps of the next window come from. That is all but always right;
    where the windows after show otherwise, it is decoded again.
    """
    if len(stream.windows) == 1 and suits_leaps(lattice := stream.lattice(stream.windows[0])):
        return leap_through(lattice)[: stream.size]
    entries: list[Array | None] = [None]
    traced: list[tuple[Ints, int, int]] = []  # a window's path, state before, and last state
    waiting = None
    for lanes in stream.windows:
        lattice = stream.lattice(lanes)
        table, last_scores = fill_table(lattice, entries[-1])
        entries.append(last_scores)
        lattice = lattice.for_tracing()  # so that two windows' scores are never held at once
        if waiting:
            last = trace(lattice, table[:FIRST_CHECK, :, :1].copy(), 0)[1]
            traced.append((*trace(*waiting, last), last))
        waiting = lattice, table
    path, wanted = trace(lattice, table, int(last_scores.argmax()))
    paths = [path]
    for index in reversed(range(len(traced))):
        path, origin, last = traced[index]
        if last != wanted:
            lattice = stream.lattice(stream.windows[index])
            path, origin = trace(lattice, fill_table(lattice, entries[index])[0], wanted)
        paths.append(path)
        wanted = origin
    return (np.concatenate(paths[::-1]) if traced else path)[: stream.size]


def fill_table(lattice: Lattice, entry: Array | None = None) -> tuple[Array, Array]:
    """The Viterbi table of a window, and its last scores (states, 1) for the next to enter with."""
    states, kind = lattice.states, lattice.score_type
    if entry is None:
        entry = np.zeros((states, 1), kind)
        entry[1:] = lattice.impossible
    table = np.empty((lattice.lanes.steps, states, lattice.lanes.width), kind)
    return table, sweep(lattice.advance_best, lattice.scores, table, entry, 0)


def trace(lattice: Lattice, table: Array, last: int) -> tuple[Ints, int]:
    """The slots of the best path to the state `last`, and its state before the window."""
    states = np.empty((len(table), 1, table.shape[-1]), np.int16)
    origin = sweep(lattice.trace_back, table, states, np.array([[last]]), 0, backward=True)
    if lattice.order > 1:  # then the number of slots is a power of two
        states &= lattice.slots - 1
    return states[:, 0].T.ravel(), origin.item()


def path_scores(stream: Stream, path: Ints, positions: Ints | None = None) -> Floats:
    """The natural-log score of the edge that `path` takes at each position, or at these."""
    positions = np.arange(len(path)) if positions is None else positions
    parts = np.split(positions, positions.searchsorted([lanes.stop for lanes in stream.windows]))
    pairs = zip(stream.windows, parts, strict=False)
    return np.concatenate([stream.lattice(lanes).path_edges(path, part) for lanes, part in pairs])


def viterbi_table(stream: Stream) -> tuple[Floats, Ints, Ints]:
    """The textbook table of one short line, as (positions, states), and its best path's states.

    The first array has the natural-log score of the best path to each state, and the second the
    state that it comes from.
    """
    lattice = stream.whole()
    table, last_scores = fill_table(lattice)
    path, _ = trace(lattice, table, int(last_scores.argmax()))
    everywhere = np.arange(stream.size)
    states, middles = np.arange(lattice.states), lattice.states // lattice.slots
    best, origins = np.empty((stream.size, len(states))), np.empty((stream.size, len(states)), int)
    for position in everywhere:
        here = np.full(len(states), position)
        totals = lattice.edges_into(here, states).astype(float)
        if position:
            totals += lattice.best_before(table, here, states)
        else:  # only state 0 comes before the first position
            totals[:, 1:] = totals[lattice.slots :] = -np.inf
        best[position] = totals.max(axis=1)
        origins[position] = totals.argmax(axis=1) * middles + states // lattice.slots
    # The table's scores are relative, so the path's own edges say where each column stands.
    on_path = lattice.states_of(path, everywhere)
    best -= best[everywhere, on_path][:, None]
    best[best < lattice.impossible / 2] = -np.inf
    best = best / lattice.per_nat + lattice.path_edges(path, everywhere).cumsum()[:, None]
    return best, origins, on_path
