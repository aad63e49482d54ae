"""Running a step-by-step recurrence on many parts of one long sequence at once.

A batch of lines is one stream of positions. It is cut, at no particular places, into lanes of
equal length, and each numpy call advances every lane by one step. A lane needs the values with
which the lane before it ends. So it first runs without them, and then runs again with them, but
only until it agrees with its first run: HMMs soon forget where they started. The result is that of
a plain loop, whether the stream holds a million lines or one.

Arrays here are "folded": their first axis is the step and their last is the lane.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Ints

FIRST_CHECK = 8  # steps; lanes are compared with their first run here, and then twice as far on
LEAP = 4  # steps; a stream that is one lane has a multiple of these, for `leaps`
_PATIENCE = 8  # runs of all the lanes that disagree, before they are taken one after another

# advance(inputs, outputs, values) takes `values` through the steps of `inputs`, fills in
# `outputs`, and returns the values after the last step.
Advance = Callable[[Array, Array, Array], Array]


class Lanes(NamedTuple):
    """The positions `start` to `stop` of a stream, as `width` lanes of `steps` positions."""

    start: int
    steps: int
    width: int

    @property
    def stop(self) -> int:
        return self.start + self.steps * self.width

    def fold(self, values: Array, fill: int = 0, history: int = 0) -> Array:
        """These positions of `values` as (history + steps, width), with `fill` beyond its ends.

        Each lane begins with the `history` values that come before it.

        >>> Lanes(0, 2, 2).fold(np.array([7, 8, 9]), history=1).tolist()
        [[0, 8], [7, 9], [8, 0]]
        """
        padded = _padded(values, self.start - history, self.stop, fill, values.dtype)
        size = padded.itemsize
        shape, strides = (history + self.steps, self.width), (size, self.steps * size)
        return np.ndarray(shape, padded.dtype, padded, 0, strides).copy()

    def surroundings(self, values: Ints, margin: int, fill: int) -> Ints:
        """These positions of `values` and `margin` more on either side, unfolded and as int64.

        >>> Lanes(1, 1, 1).surroundings(np.array([7, 8, 9]), 2, 0).tolist()
        [0, 7, 8, 9, 0]
        """
        return _padded(values, self.start - margin, self.stop + margin, fill, np.dtype(np.int64))

    def unfold(self, folded: Array) -> Array:
        """(steps, ..., width) as (positions, ...)."""
        lane_first = folded.transpose(folded.ndim - 1, *range(folded.ndim - 1))
        return lane_first.reshape(-1, *folded.shape[1:-1])

    def locate(self, positions: Ints) -> tuple[Ints, Ints]:
        """The step and the lane of each position."""
        offsets = positions - self.start
        lanes = offsets // self.steps  # several times quicker than `divmod`
        return offsets - lanes * self.steps, lanes

    def pick(self, folded: Array, positions: Ints, rows: Ints) -> Array:
        """These rows of (steps, rows, width) at these positions. `rows` is (..., positions).

        >>> Lanes(0, 1, 2).pick(np.array([[[1, 2], [3, 4]]]), np.array([1]), np.array([0])).tolist()
        [2]
        """
        steps, lanes = self.locate(positions)
        picked: Array = folded.take(rows * self.width + (steps * folded[0].size + lanes))
        return picked


def _padded(values: Ints, start: int, stop: int, fill: int, kind: "np.dtype[Any]") -> Ints:
    padded = np.empty(stop - start, kind)
    padded.fill(fill)
    first, last = max(start, 0), min(stop, len(values))
    padded[first - start : last - start] = values[first:last]
    return padded


def windows(size: int, limit: int, steps: int) -> list[Lanes]:
    """Cover `size` positions with windows of like size, up to about `limit`.

    Only the last may overhang. A lane has `steps` positions, unless its window is short enough
    to be one lane.

    >>> windows(50, 40, 10)
    [Lanes(start=0, steps=10, width=3), Lanes(start=30, steps=20, width=1)]
    """
    if size <= min(2 * steps, limit):
        return [Lanes(0, size + -size % LEAP, 1)]
    count = -(-size // (max(limit // steps, 1) * steps))
    stride = -(-size // (count * steps)) * steps
    sizes = ((start, min(stride, size - start)) for start in range(0, size, stride))
    return [
        Lanes(start, length, 1) if length <= 2 * steps else Lanes(start, steps, -(-length // steps))
        for start, length in sizes
    ]


def sweep(
    advance: Advance,
    inputs: Array,
    outputs: Array,
    entry: Array,
    neutral: float,
    *,
    backward: bool = False,
    tolerance: float = 0.0,
) -> Array:
    """Run `advance` through all the lanes as if they were one, and return its last values.

    `entry` (values, 1) is what the first lane starts with, or the last if going `backward`.
    The others first run from `neutral`. Values within the relative `tolerance` agree.
    """
    if backward:
        inputs, outputs = inputs[::-1], outputs[::-1]
    if inputs.shape[-1] == 1:
        return advance(inputs, outputs, entry)
    with unbuffered():
        return _sweep_lanes(advance, inputs, outputs, entry, neutral, backward, tolerance)


@contextmanager
def unbuffered() -> Iterator[None]:
    """numpy copies broadcast operands into buffers, to lengthen its inner loop.

    With a loop of hundreds of lanes, that takes longer than the arithmetic.
    """
    with np.errstate():  # which restores the size, and for this thread alone
        np.setbufsize(128)
        yield


def _sweep_lanes(
    advance: Advance,
    inputs: Array,
    outputs: Array,
    entry: Array,
    neutral: float,
    backward: bool,
    tolerance: float,
) -> Array:
    width = inputs.shape[-1]

    def differing(values: Array, others: Array) -> Ints:
        differs = abs(values - others) > tolerance * values if tolerance else values != others
        return np.flatnonzero(differs.any(axis=0))

    checks = [
        FIRST_CHECK << doubling
        for doubling in range(((len(inputs) - 1) // FIRST_CHECK).bit_length())
    ]
    legs = [slice(*bounds) for bounds in pairwise([0, *checks, len(inputs)])]
    # What each lane had at its start and after each leg, when it last ran.
    had = [hand_on(np.full((len(entry), width), neutral, entry.dtype), entry, backward)]
    for leg in legs:
        had.append(advance(inputs[leg], outputs[leg], had[-1]).copy())
    runs = 0
    while len(lanes := differing(entries := hand_on(had[-1], entry, backward), had[0])):
        if (runs := runs + 1) > _PATIENCE:  # this model does not forget, so a guess is wasted
            apart = np.diff(lanes, prepend=-2, append=width + 1) > 1
            lanes = lanes.compress(apart[1:] if backward else apart[:-1])
        if 2 * len(lanes) > width:  # picking them out would cost more than it saves
            lanes = np.arange(width)
        had[0][:, lanes] = values = entries.take(lanes, axis=1)
        for leg, after in zip(legs, had[1:], strict=True):
            if len(lanes) == width:
                values = advance(inputs[leg], outputs[leg], values)
            else:
                redone = np.empty((*outputs[leg].shape[:-1], len(lanes)), outputs.dtype)
                values = advance(_some_lanes(inputs[leg], lanes), redone, values)
                outputs[leg][..., lanes] = redone
            still = differing(values, after.take(lanes, axis=1))
            lanes, values = lanes.take(still), values.take(still, axis=1)
            after[:, lanes] = values
            if not len(lanes):
                break
    return had[-1][:, :1] if backward else had[-1][:, -1:]


def _some_lanes(folded: Array, lanes: Ints) -> Array:
    # `take` is much the quickest gather, but it first copies any other layout whole.
    return folded.take(lanes, axis=-1) if folded.flags.c_contiguous else folded[..., lanes]


def hand_on(exits: Array, entry: Array, backward: bool = False) -> Array:
    """What each lane starts with: the values with which its neighbour ends."""
    return np.concatenate([exits[:, 1:], entry] if backward else [entry, exits[:, :-1]], axis=1)
