"""The forward and backward algorithms, rescaled at every step so that nothing underflows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Floats, Ints, ranges
from hmmtag.hmm.lanes import one_step_back, sweep
from hmmtag.hmm.lattice import TINY, Lattice, Stream

_TOLERANCE = 1e-11  # how closely a lane's guess must match; far below any digit that is printed


class Passes(NamedTuple):
    """Both passes over one window.

    `forward` and `backward` are (steps, states + 1, lanes). Their states sum to 1, and the last
    row holds the sum that they were divided by.
    """

    lattice: Lattice
    weights: Floats
    entry: Floats  # the forward values before the window
    forward: Floats
    backward: Floats

    def posteriors(self) -> Floats:
        """P(state | the whole line), as (steps, states, lanes)."""
        joint: Floats = self.forward[:, :-1] * self.backward[:, :-1]
        joint /= np.maximum(joint.sum(axis=1, keepdims=True), TINY)
        return joint

    def forward_before(self) -> Floats:
        """The forward values of the position before each, as (steps, states, lanes)."""
        return one_step_back(self.forward, self.entry)[:, :-1]


def forward_backward(stream: Stream, temperature: float = 1.0) -> Iterator[Passes]:
    """Both passes over each window, from the last window to the first.

    Only the values at the windows' starts are kept, so the forward pass over them runs twice.
    """
    entries: list[Floats | None] = [None]
    for lanes in stream.windows[:-1]:
        lattice = stream.lattice(lanes)
        entries.append(_forward(lattice, lattice.weights(temperature), entries[-1])[2])
    following = None
    for lanes, entry in zip(reversed(stream.windows), reversed(entries), strict=True):
        lattice = stream.lattice(lanes)
        weights = lattice.weights(temperature)
        entry, forward, _ = _forward(lattice, weights, entry)
        backward, following = _backward(lattice, weights, following)
        yield Passes(lattice, weights, entry, forward, backward)


def step_likelihoods(stream: Stream) -> Floats:
    """log P(symbol | the line so far) at each position. Over a line and its edge, they add up."""
    entry, scales = None, []
    for lanes in stream.windows:
        lattice = stream.lattice(lanes)
        _, forward, entry = _forward(lattice, lattice.weights(1.0), entry)
        scales.append(lanes.unfold(forward[:, -1]))
    return log_scales(np.concatenate(scales)[: stream.size])


def log_scales(scales: Floats) -> Floats:
    """The logarithms of a pass's sums, with minus infinity where no probability was left."""
    logs: Floats = np.log(scales)
    logs[scales <= TINY] = -np.inf
    return logs


def tables(stream: Stream, temperature: float = 1.0) -> tuple[Floats, Floats, Floats]:
    """The textbook tables of one line, (positions, states): log forward, log backward, posterior."""
    parts = [
        [passes.lattice.lanes.unfold(part) for part in (*passes[3:], passes.posteriors())]
        for passes in forward_backward(stream, temperature)
    ]
    forward, backward, posteriors = (
        np.concatenate(part[::-1])[: stream.size] for part in zip(*parts, strict=True)
    )
    backward[-1] = 1  # the line ends here, whatever padding follows it
    with np.errstate(divide="ignore"):
        log_forward = np.log(forward[:, :-1]) + log_scales(forward[:, -1:]).cumsum(axis=0)
        later_scales = log_scales(backward[::-1, -1:]).cumsum(axis=0)[::-1]
        return log_forward, np.log(backward[:, :-1]) + later_scales, posteriors


def span_posteriors(
    stream: Stream, path: Ints, firsts: Ints, lasts: Ints, temperature: float = 1.0
) -> Floats:
    """The probability that every position from `first` to `last` takes its slot on `path`.

    The state at `last` covers a span's final slots. Each earlier slot multiplies in its
    probability given the state that follows it. `lasts` is in order.
    """
    result = np.empty(len(lasts))
    links = np.zeros(stream.size)
    for passes in forward_backward(stream, temperature):
        lattice, lanes = passes.lattice, passes.lattice.lanes
        here = slice(*lasts.searchsorted([lanes.start, lanes.stop]))
        covered = np.minimum(lasts[here] - firsts[here] + 1, lattice.order)
        result[here] = _newest_slots(passes, path, lasts[here], covered)
        if (lasts - firsts).max(initial=0) >= lattice.order:
            positions = np.arange(lanes.start, min(lanes.stop, stream.size))
            links[positions] = _log_links(passes, path, positions, temperature)
    earlier = np.maximum(lasts - firsts + 1 - lattice.order, 0)
    spans = np.arange(len(lasts)).repeat(earlier)
    result *= np.exp(np.bincount(spans, links[ranges(lasts + 1 - earlier, earlier)], len(lasts)))
    return np.minimum(result, 1.0)


def _newest_slots(passes: Passes, path: Ints, positions: Ints, counts: Ints) -> Floats:
    """The probability that the `counts` slots up to each position are those of `path`."""
    lattice = passes.lattice
    steps, lanes = lattice.lanes.locate(positions)
    states = lattice.states_of(path, positions)
    marginal = passes.posteriors()
    result = np.empty(len(positions))
    for count in range(lattice.order, 0, -1):
        chosen = (counts == count).nonzero()[0]
        result[chosen] = marginal[steps[chosen], states[chosen] % marginal.shape[1], lanes[chosen]]
        marginal = marginal.reshape(len(marginal), lattice.slots, -1, lattice.lanes.width).sum(1)
    return result


def _log_links(passes: Passes, path: Ints, positions: Ints, temperature: float) -> Floats:
    """log P(the path's state before each position | its state there)."""
    lattice = passes.lattice
    steps, lanes = lattice.lanes.locate(positions)
    before = passes.forward_before()[steps, lattice.states_of(path, positions - 1), lanes]
    here = passes.forward[steps, lattice.states_of(path, positions), lanes]
    ratio = np.maximum(before, TINY) / np.maximum(here * passes.forward[steps, -1, lanes], TINY)
    links: Floats = np.log(ratio) + lattice.path_edges(path, positions) / temperature
    return links


def _rescale(values: Floats, out: Floats) -> Floats:
    np.maximum(np.add.reduce(values), TINY, out=out[-1])
    np.divide(values, out[-1], out=out[:-1])
    return out


def _forward(
    lattice: Lattice, weights: Floats, entry: Floats | None
) -> tuple[Floats, Floats, Floats]:
    """The values before a window, at each of its positions, and after it."""

    def advance(weights: Floats, table: Floats, values: Floats) -> Floats:
        for step, row in zip(weights, table, strict=True):
            values = _rescale(lattice.push(step, values[:-1]), row)
        return values

    if entry is None:
        entry = np.zeros((lattice.states + 1, 1))
        entry[0] = 1
    table = np.empty((lattice.lanes.steps, len(entry), lattice.lanes.width))
    return entry, table, sweep(advance, weights, table, entry, 1, tolerance=_TOLERANCE).copy()


def _backward(lattice: Lattice, weights: Floats, entry: Floats | None) -> tuple[Floats, Floats]:
    """The values at each position of a window, and at the position before it."""

    def advance(weights: Floats, table: Floats, values: Floats) -> Floats:
        table[0] = values
        for step, row in zip(weights, [*table[1:], np.empty_like(values)], strict=True):
            values = _rescale(lattice.pull(step, values[:-1]), row)
        return values

    if entry is None:
        entry = np.ones((lattice.states + 1, 1))
    table = np.empty((lattice.lanes.steps, len(entry), lattice.lanes.width))
    return table, sweep(advance, weights, table, entry, 1, backward=True, tolerance=_TOLERANCE)
