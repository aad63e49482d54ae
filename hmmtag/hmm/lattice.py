"""What the decoders search: a stream of positions, each with a few slots to choose from.

A path picks one slot at each position. Its score adds up edges, and an edge may look at the
slots of `order` earlier positions. A *state* is the last `order` slots, as one number whose
digits are in base `slots`: | oldest slot | ... | newest slot |.

Lines are separated by an *edge position*, whose only slot is 0, and one is implied before the
stream. No score looks across it, so what is decoded for a line never depends on its neighbours.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints
from hmmtag.hmm.arithmetic import Probabilities
from hmmtag.hmm.lanes import Lanes, windows


class Lattice(ABC):
    """One window of a stream. Shapes are folded, as `lanes` describes."""

    lanes: Lanes
    slots: int
    order: int
    scores: Array  # (steps, ..., lanes), in the form that `advance_best` takes
    score_type: type[np.generic]
    impossible: float
    per_nat: float  # a score over this is a natural logarithm
    arithmetic = Probabilities()  # of `push` and `pull`

    @property
    def states(self) -> int:
        return int(self.slots**self.order)

    def states_of(self, path: Ints, positions: Ints) -> Ints:
        """The state of a path of slots at these positions."""
        states = np.zeros(len(positions), np.int64)
        for back in reversed(range(self.order)):
            states *= self.slots
            states += path.take(positions - back, mode="clip") * (positions >= back)
        return states

    @abstractmethod
    def advance_best(self, scores: Array, table: Array, best: Array) -> Array:
        """Viterbi steps from `best` (states, lanes). Returns them less each lane's highest."""

    @abstractmethod
    def trace_back(self, table: Array, path: Ints, states: Ints) -> Ints:
        """Follow `table` back from `states` (1, lanes), writing each step's state to `path`."""

    @abstractmethod
    def best_before(self, table: Array, positions: Ints, states: Ints) -> Array:
        """The Viterbi scores (n, slots) of the states that lead to these, up to a constant."""

    @abstractmethod
    def edges_into(self, positions: Ints, states: Ints) -> Array:
        """The scores (n, slots) of the edges into these states, by the slot left behind."""

    @abstractmethod
    def weights(self, temperature: float) -> Array:
        """What `push` and `pull` take a step of, as (steps, ..., lanes)."""

    @abstractmethod
    def push(self, weights: Array, forward: Floats) -> Floats:
        """One step of the forward algorithm, on (states, lanes)."""

    @abstractmethod
    def pull(self, weights: Array, backward: Floats) -> Floats:
        """One step of the backward algorithm, on (states, lanes)."""

    def for_tracing(self) -> "Lattice":
        """As much of it as `trace_back` needs."""
        return self

    def path_edges(self, path: Ints, positions: Ints) -> Floats:
        """The natural-log score of the edge that a path takes at each of these positions."""
        left_behind = path.take(positions - self.order, mode="clip") * (positions >= self.order)
        edges = self.edges_into(positions, self.states_of(path, positions))
        taken: Floats = edges[np.arange(len(positions)), left_behind] / self.per_nat
        return taken


class Stream:
    """A sequence of any length, whose lattice is built a window at a time to bound memory."""

    def __init__(
        self, size: int, window: int, steps: int, build: Callable[[Lanes], Lattice], wide: int = 0
    ) -> None:
        self.size = size
        self.steps = steps
        self.windows = windows(size, window, steps)
        self.build = build
        self._wide = wide
        self._latest: Lattice | None = None

    def lattice(self, lanes: Lanes) -> Lattice:
        """The lattice of one window. Most streams have just one, so the latest is kept."""
        if self._latest is None or self._latest.lanes != lanes:
            self._latest = None  # free it before the next is built
            self._latest = self.build(lanes)
        return self._latest

    def widened(self) -> "Stream":
        """In windows of the size `wide`, if it has one: a posterior's passes can share a window."""
        return Stream(self.size, self._wide, self.steps, self.build) if self._wide else self

    def whole(self, extra: int = 0) -> Lattice:
        """All of the stream, and `extra` edge positions after it, as one window."""
        size = self.size + extra
        return self.lattice(windows(size, size + self.steps, self.steps)[0])
