"""`HMM`: the three classic problems, for a model given as three arrays."""

import operator
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

import numpy as np

from hmmtag.compute.arrays import Floats, Ints
from hmmtag.errors import HmmtagError
from hmmtag.hmm import baum_welch, sampling
from hmmtag.hmm.chain import Chain, Emission
from hmmtag.hmm.forward_backward import step_likelihoods, tables
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.viterbi import best_path, path_scores

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class BestPath(NamedTuple):
    """The likeliest states of a sequence, and log P(states, sequence)."""

    states: Ints
    log_probability: float


class HMM:
    """A discrete first-order HMM with K states and V symbols, both numbered from 0.

    `start` is (K,), `transition` (K, K) and `emission` (K, V), and each row sums to 1.
    A sequence is a list or an array of symbols, or hmmlearn's (T, 1) column. Logarithms
    are natural.

    >>> coin = HMM([1, 0], [[0, 1], [1, 0]], [[0.9, 0.1], [0.2, 0.8]])
    >>> coin.viterbi([0, 1, 1]).states.tolist()
    [0, 1, 0]
    """

    def __init__(self, start: "ArrayLike", transition: "ArrayLike", emission: "ArrayLike") -> None:
        self.start = _distributions("start", start, 1)
        self.transition = _distributions("transition", transition, 2)
        self.emission = _distributions("emission", emission, 2)
        states = len(self.start)
        if self.transition.shape != (states, states) or len(self.emission) != states:
            raise ValueError(
                f"start has {states} states, so transition must be ({states}, {states}) and "
                f"emission ({states}, V), not {self.transition.shape} and {self.emission.shape}"
            )
        self._chain = Chain(self.start, self.transition)
        self._emission = Emission(self.emission.T)

    def __repr__(self) -> str:
        return f"<HMM: {len(self.start)} states, {self.emission.shape[1]} symbols>"

    def score(self, sequence: "ArrayLike") -> float:
        """log P(sequence), or minus infinity if the model cannot produce it."""
        return float(self.score_many([sequence])[0])

    def score_many(self, sequences: Iterable["ArrayLike"]) -> Floats:
        """`score` for many sequences at once, which is far faster than one by one."""
        symbols, starts = self._join(sequences)
        return np.add.reduceat(step_likelihoods(self._stream(symbols)), starts)

    def viterbi(self, sequence: "ArrayLike") -> BestPath:
        """The likeliest states. Raises `HmmtagError` if the model cannot produce the sequence."""
        return self.viterbi_many([sequence])[0]

    def viterbi_many(self, sequences: Iterable["ArrayLike"]) -> list[BestPath]:
        """`viterbi` for many sequences at once."""
        symbols, starts = self._join(sequences)
        stream = self._stream(symbols)
        path = best_path(stream)
        scores = np.add.reduceat(path_scores(stream, path), starts)
        if np.isneginf(scores).any():
            raise HmmtagError(f"the model cannot produce sequence {scores.argmin()}")
        states = path.astype(np.int64) - 1
        edges = (symbols == 0).nonzero()[0]
        paths = map(states.__getitem__, map(slice, starts.tolist(), edges.tolist()))
        return list(map(partial(tuple.__new__, BestPath), zip(paths, scores.tolist(), strict=True)))

    def forward(self, sequence: "ArrayLike") -> Floats:
        """(T, K): log P(the symbols up to t, state at t)."""
        return self._tables(sequence)[0]

    def backward(self, sequence: "ArrayLike") -> Floats:
        """(T, K): log P(the symbols after t | state at t)."""
        return self._tables(sequence)[1]

    def posteriors(self, sequence: "ArrayLike") -> Floats:
        """(T, K): P(state at t | sequence). Raises `HmmtagError` if the sequence is impossible."""
        posteriors = self._tables(sequence)[2]
        if not posteriors.any(axis=1).all():
            raise HmmtagError("the model cannot produce the sequence")
        return posteriors

    def sample(self, count: int, length: int, seed: int | None = None) -> tuple[Ints, Ints]:
        """The states and the symbols of `count` random sequences, each as (count, length)."""
        if operator.index(count) < 0 or operator.index(length) < 1:
            raise ValueError("count must not be negative, and length must be at least 1")
        rng = np.random.default_rng(seed)
        return sampling.sample(self._chain, self.emission.__getitem__, count, length, rng)

    def baum_welch(
        self, sequences: Iterable["ArrayLike"], iterations: int = 20, tolerance: float = 1e-4
    ) -> tuple["HMM", list[float]]:
        """A model fitted from this one by EM, and the log-likelihood before each iteration.

        It stops early once an iteration gains less than `tolerance`.
        """
        if operator.index(iterations) < 1 or not tolerance >= 0:
            raise ValueError("iterations must be at least 1, and tolerance must not be negative")
        batches = baum_welch.in_batches(self._join(sequences)[0], len(self.start))
        parameters = baum_welch.Parameters(self.start, self.transition, self.emission)
        history = []
        for result in baum_welch.iterate(parameters, batches, iterations, tolerance):
            history.append(result.log_likelihood)
        return HMM(*result.parameters[:3]), history

    def _stream(self, symbols: Ints) -> Stream:
        return self._chain.stream(lambda window: (self._emission, window), symbols)

    def _tables(self, sequence: "ArrayLike") -> list[Floats]:
        return [table[:-1, 1:] for table in tables(self._stream(self._join([sequence])[0]))]

    def _join(self, sequences: Iterable["ArrayLike"]) -> tuple[Ints, Ints]:
        """The sequences as one stream of symbols from 1, with a 0 after each; and their starts."""
        if _is_column(sequences) and len(sequences) > 1:
            raise ValueError(
                "a (T, 1) array could be one sequence or T of them; pass [array] or array.tolist()"
            )
        given: list[Any] = list(sequences)
        if given and _is_column(given[0]):
            given = [each[:, 0] if _is_column(each) else each for each in given]
        try:
            ends = np.fromiter(map(len, given), np.int64, len(given)).cumsum()
            flat = np.concatenate(list(filter(len, given)) or [np.zeros(0, int)])
        except (TypeError, ValueError):
            flat = np.zeros(())
        if not given or flat.ndim != 1:
            raise ValueError("give at least one sequence, each a flat list of symbol numbers")
        symbols = self.emission.shape[1]
        if flat.dtype.kind not in "iu" or not ((flat >= 0) & (flat < symbols)).all():
            raise ValueError(f"symbols must be integers from 0 to {symbols - 1}")
        edges = ends + np.arange(len(ends))
        return np.insert(flat.astype(np.int64) + 1, ends, 0), np.append(0, edges[:-1] + 1)


def _is_column(values: object) -> TypeGuard[Ints]:
    return isinstance(values, np.ndarray) and values.shape[1:] == (1,)


def _distributions(name: str, values: "ArrayLike", dimensions: int) -> Floats:
    array = np.array(values, float)
    if array.ndim != dimensions or not array.size:
        raise ValueError(f"{name} must be a non-empty {dimensions}-dimensional array")
    if not (array >= 0).all() or not np.allclose(array.sum(axis=-1), 1, rtol=0, atol=1e-6):
        raise ValueError(f"each row of {name} must be probabilities that sum to 1")
    array.flags.writeable = False
    return array
