"""The forward and backward algorithms, rescaled at every step so that nothing underflows."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints, offsets_of, ranges
from hmmtag.hmm.arithmetic import LOG_TINY, TINY
from hmmtag.hmm.lanes import hand_on, sweep, unbuffered
from hmmtag.hmm.lattice import Lattice, Stream


class Passes(NamedTuple):
    """Both passes over one window.

    `forward` and `backward` are (steps, states + 1, lanes), in the lattice's arithmetic. Their
    states sum to 1, and the last row holds the sum that they were divided by.
    """

    lattice: Lattice
    entry: Floats  # the forward values before the window
    forward: Floats
    backward: Floats

    def posteriors(self) -> Floats:
        """P(state | the whole line), as (steps, states, lanes)."""
        joint = self.lattice.arithmetic.joint(self.forward[:, :-1], self.backward[:, :-1])
        with unbuffered():
            joint /= np.maximum(joint.sum(axis=1, keepdims=True), TINY)
        return joint

    def edge_posteriors(self) -> Floats:
        """P(edge | the whole line) in a context lattice, as (steps, edges, lanes)."""
        weights = self.lattice.weights(1.0)
        steps, slots, *_, width = weights.shape
        before = np.concatenate([self.entries()[None], self.forward[:-1, :-1]])
        weights *= before.reshape(steps, slots, slots, 1, width)
        weights *= self.backward[:, :-1].reshape(steps, 1, slots, slots, width)
        joint = weights.reshape(steps, -1, width)
        joint /= np.maximum(joint.sum(axis=1, keepdims=True), TINY)
        return joint

    def entries(self) -> Floats:
        """The forward values before each lane, as (states, lanes)."""
        return hand_on(self.forward[-1, :-1], self.entry)


def forward_backward(stream: Stream, temperature: float = 1.0) -> Iterator[Passes]:
    """Both passes over each window, from the last window to the first.

    Only the values at the windows' starts are kept, so the forward pass over them runs twice.
    """
    lattice = stream.lattice(stream.windows[0])
    entries = [_at_edge(lattice)]
    for lanes in stream.windows[:-1]:
        lattice = stream.lattice(lanes)
        entries.append(_forward(lattice, lattice.weights(temperature), entries[-1], keep=False)[1])
    following = np.full_like(entries[0], lattice.arithmetic.one)
    for lanes, entry in zip(reversed(stream.windows), reversed(entries), strict=True):
        lattice = stream.lattice(lanes)
        weights = lattice.weights(temperature)
        forward, _ = _forward(lattice, weights, entry)
        backward, following = _backward(lattice, weights, following)
        yield Passes(lattice, entry, forward, backward)


def step_likelihoods(stream: Stream) -> Floats:
    """log P(symbol | the line so far) at each position. Over a line and its edge, they add up."""
    entry, scales = _at_edge(stream.lattice(stream.windows[0])), []
    for lanes in stream.windows:
        lattice = stream.lattice(lanes)
        forward, entry = _forward(lattice, lattice.weights(1.0), entry, keep=False)
        scales.append(lanes.unfold(forward[:, -1]))
    return lattice.arithmetic.log_sums(np.concatenate(scales)[: stream.size])


def tables(stream: Stream, temperature: float = 1.0) -> tuple[Floats, Floats, Floats]:
    """One line's textbook tables, (positions, states): log forward, log backward, posterior."""
    parts = [
        [
            passes.lattice.lanes.unfold(part)
            for part in (passes.forward, passes.backward, passes.posteriors())
        ]
        for passes in forward_backward(stream, temperature)
    ]
    forward, backward, posteriors = (
        np.concatenate(part[::-1])[: stream.size] for part in zip(*parts, strict=True)
    )
    arithmetic = stream.lattice(stream.windows[0]).arithmetic
    backward[-1] = arithmetic.one  # the line ends here, whatever padding follows it

    def unscaled(table: Floats) -> Floats:
        logs: Floats = arithmetic.logs(table[:, :-1]) + arithmetic.log_sums(table[:, -1:]).cumsum(0)
        return logs

    return unscaled(forward), unscaled(backward[::-1])[::-1], posteriors


def span_posteriors(
    stream: Stream, path: Ints, firsts: Ints, lasts: Ints, temperature: float = 1.0
) -> Floats:
    """The probability that every position from `first` to `last` takes its slot on `path`.

    The state at `last` covers a span's final slots. Each earlier slot multiplies in its
    probability given the state that follows it. `lasts` is in order.
    """
    result = np.empty(len(lasts))
    order = stream.lattice(stream.windows[0]).order
    lengths = lasts - firsts + 1
    longer = (lengths > order).nonzero()[0]
    extra = lengths.take(longer) - order
    linked = ranges(lasts.take(longer) + 1 - extra, extra)
    links = np.empty(len(linked))
    for passes in forward_backward(stream, temperature):
        lanes = passes.lattice.lanes
        here = slice(*lasts.searchsorted([lanes.start, lanes.stop]))
        result[here] = _newest_slots(passes, path, lasts[here], np.minimum(lengths[here], order))
        chosen = ((linked >= lanes.start) & (linked < lanes.stop)).nonzero()[0]
        links[chosen] = _log_links(passes, path, linked.take(chosen), temperature)
    result[longer] *= np.exp(np.add.reduceat(links, offsets_of(extra)[:-1]))
    return np.minimum(result, 1.0)


def _newest_slots(passes: Passes, path: Ints, positions: Ints, counts: Ints) -> Floats:
    """The probability that the `counts` slots up to each position are those of `path`."""
    lattice = passes.lattice
    states = lattice.states_of(path, positions)
    marginal = passes.posteriors()
    result = np.empty(len(positions))
    for count in range(lattice.order, counts.min(initial=lattice.order) - 1, -1):
        if count < lattice.order:  # sum over the oldest slot
            shape = len(marginal), lattice.slots, -1, lattice.lanes.width
            marginal = marginal.reshape(shape).sum(axis=1)
        chosen = (counts == count).nonzero()[0]
        newest = states.take(chosen) % marginal.shape[1]
        result[chosen] = lattice.lanes.pick(marginal, positions.take(chosen), newest)
    return result


def _log_links(passes: Passes, path: Ints, positions: Ints, temperature: float) -> Floats:
    """log P(the path's state before each position | its state there)."""
    lattice = passes.lattice
    forward_at = partial(lattice.lanes.pick, passes.forward)
    earlier, first = lattice.states_of(path, positions - 1), positions == lattice.lanes.start
    before = forward_at(np.maximum(positions - 1, lattice.lanes.start), earlier)
    before[first] = passes.entry[earlier[first], 0]
    here = forward_at(positions, lattice.states_of(path, positions))
    values = np.array([before, here, forward_at(positions, np.array(lattice.states))])
    before, here, scale = lattice.arithmetic.logs(values).clip(LOG_TINY)
    links: Floats = before + lattice.path_edges(path, positions) / temperature - here - scale
    return links.clip(max=0)


def _forward(
    lattice: Lattice, weights: Array, entry: Floats, keep: bool = True
) -> tuple[Floats, Floats]:
    """A window's table, with only the sums unless told to `keep` it all; and its last values."""
    arithmetic = lattice.arithmetic

    def advance(weights: Array, table: Floats, values: Floats) -> Floats:
        for step, row in zip(weights, table, strict=True):
            values = lattice.push(step, values)
            values = arithmetic.rescale(values, row[-1], row[:-1] if keep else values)
        return values

    table = np.empty((lattice.lanes.steps, len(entry) * keep + 1, lattice.lanes.width))
    last = sweep(advance, weights, table, entry, arithmetic.one, tolerance=arithmetic.tolerance)
    return table, last.copy()


def _backward(lattice: Lattice, weights: Array, entry: Floats) -> tuple[Floats, Floats]:
    """A window's table, and the values at the position before it, which are not yet rescaled."""
    arithmetic = lattice.arithmetic

    def advance(weights: Array, table: Floats, values: Floats) -> Floats:
        for step, row in zip(weights, table, strict=True):
            values = lattice.pull(step, arithmetic.rescale(values, row[-1], row[:-1]))
        return values

    table = np.empty((lattice.lanes.steps, len(entry) + 1, lattice.lanes.width))
    return table, sweep(
        advance,
        weights,
        table,
        entry,
        arithmetic.one,
        backward=True,
        tolerance=arithmetic.tolerance,
    )


def _at_edge(lattice: Lattice) -> Floats:
    """The forward values before a stream."""
    return np.where(np.eye(lattice.states, 1), lattice.arithmetic.one, lattice.arithmetic.zero)
