"""Running a step-by-step recurrence on many parts of one long sequence at once.

A batch of lines is one stream of positions. It is cut, at no particular places, into lanes of
equal length, and each numpy call advances every lane by one step. A lane needs the values with
which the lane before it ends, so it guesses them from a short run-up: HMMs soon forget where they
started. Every guess is then checked, and lanes that guessed wrong run again. The result is that
of a plain loop, whether the stream holds a million lines or one.

Arrays here are "folded": their first axis is the step and their last is the lane.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Floats, Ints

STEPS = 32
RUN_UP = 8

# advance(inputs, outputs, values) takes `values` through the steps of `inputs`, fills in
# `outputs`, and returns the values after the last step.
Advance = Callable[[Floats, Floats, Floats], Floats]


class Lanes(NamedTuple):
    """The positions `start` to `stop` of a stream, as `width` lanes of `steps` positions."""

    start: int
    steps: int
    width: int

    @property
    def stop(self) -> int:
        return self.start + self.steps * self.width

    def fold(self, values: Ints, fill: int = 0, history: int = 0) -> Ints:
        """These positions of `values` as (history + steps, width), with `fill` beyond its ends.

        Each lane begins with the `history` values that come before it.

        >>> Lanes(0, 2, 2).fold(np.array([7, 8, 9]), history=1).tolist()
        [[0, 8], [7, 9], [8, 0]]
        """
        first = self.start - history
        padded = np.full(self.stop - first, fill, values.dtype)
        present = values[max(first, 0) : self.stop]
        padded[max(-first, 0) :][: len(present)] = present
        size = padded.itemsize
        shape, strides = (history + self.steps, self.width), (size, self.steps * size)
        return np.ndarray(shape, padded.dtype, padded, 0, strides).copy()

    def unfold(self, folded: Floats) -> Floats:
        """(steps, ..., width) as (positions, ...)."""
        lane_first = folded.transpose(folded.ndim - 1, *range(folded.ndim - 1))
        return lane_first.reshape(-1, *folded.shape[1:-1])

    def locate(self, positions: Ints) -> tuple[Ints, Ints]:
        """The step and the lane of each position."""
        lanes, steps = np.divmod(positions - self.start, self.steps)
        return steps, lanes


def windows(size: int, limit: int) -> list[Lanes]:
    """Cover `size` positions with windows of like size, up to about `limit`. Only the last may overhang.

    >>> windows(300, 256)
    [Lanes(start=0, steps=128, width=2), Lanes(start=256, steps=44, width=1)]
    """
    count = -(-size // (max(limit // STEPS, 1) * STEPS))
    stride = -(-size // (count * STEPS)) * STEPS
    sizes = ((start, min(stride, size - start)) for start in range(0, size, stride))
    return [Lanes(start, min(length, STEPS), -(-length // STEPS)) for start, length in sizes]


def one_step_back(folded: Floats, entry: Floats) -> Floats:
    """For each position, the values of the position before it; `entry` for the first."""
    return np.concatenate([_hand_on(folded[-1], entry, backward=False)[None], folded[:-1]])


def sweep(
    advance: Advance,
    inputs: Floats,
    outputs: Floats,
    entry: Floats,
    neutral: float,
    *,
    backward: bool = False,
    tolerance: float = 0.0,
) -> Floats:
    """Run `advance` through all the lanes as if they were one, and return its last values.

    `entry` (values, 1) is what the first lane starts with, or the last if going `backward`.
    A run-up starts with `neutral` everywhere. A guess within the relative `tolerance` is right.
    """
    if backward:
        inputs, outputs = inputs[::-1], outputs[::-1]
    width = inputs.shape[-1]
    if width == 1:
        return advance(inputs, outputs, entry)
    unknown = np.full((len(entry), width), neutral, entry.dtype)
    guesses = _hand_on(advance(inputs[-RUN_UP:], outputs[-RUN_UP:], unknown), entry, backward)
    exits = advance(inputs, outputs, guesses).copy()
    while True:
        entries = _hand_on(exits, entry, backward)
        differs = abs(entries - guesses) > tolerance * entries if tolerance else entries != guesses
        wrong = differs.any(axis=0).nonzero()[0]
        if not len(wrong):
            return exits[:, :1] if backward else exits[:, -1:]
        guesses[:, wrong] = entries[:, wrong]
        redone = np.empty((*outputs.shape[:-1], len(wrong)), outputs.dtype)
        exits[:, wrong] = advance(_some_lanes(inputs, wrong), redone, guesses[:, wrong])
        outputs[..., wrong] = redone


def _some_lanes(folded: Floats, lanes: Ints) -> Floats:
    # `take` is much the quickest gather, but it first copies a reversed array whole.
    if folded.strides[0] < 0:
        return folded[::-1].take(lanes, axis=-1)[::-1]
    return folded.take(lanes, axis=-1)


def _hand_on(exits: Floats, entry: Floats, backward: bool) -> Floats:
    """What each lane starts with: the values with which its neighbour ends."""
    return np.concatenate([exits[:, 1:], entry] if backward else [entry, exits[:, :-1]], axis=1)
