"""Drawing sequences from an HMM."""

from collections.abc import Callable

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, run_starts, sorting_order
from hmmtag.errors import HmmtagError
from hmmtag.hmm.arithmetic import TINY
from hmmtag.hmm.chain import Chain


def sample(
    chain: Chain,
    emission_of: Callable[[int], Floats],
    count: int,
    length: int,
    rng: np.random.Generator,
) -> tuple[Ints, Ints]:
    """The states and the symbols, each (count, length), of sequences that end legally.

    `emission_of(state)` gives that state's weight for each symbol.
    """
    chances = rng.random((count, length, 2))
    moves = chain.moves[:, 1:]
    states = np.empty((count, length), np.int64)
    previous = np.zeros(count, np.int64)
    for step, can_finish in enumerate(_chances_to_finish(chain, length)):
        cumulative = (moves[previous] * can_finish).cumsum(axis=1)
        if not cumulative[:, -1].all():
            raise HmmtagError(f"the model cannot produce a sequence of length {length}")
        states[:, step] = _draw(cumulative, chances[:, step, 0])
        previous = states[:, step] + 1
    symbols = _emit(emission_of, states.ravel(), chances[..., 1].ravel())
    return states, symbols.reshape(count, length)


def sample_until_stop(
    chain: Chain, emission_of: Callable[[int], Floats], count: int, rng: np.random.Generator
) -> tuple[Ints, Ints, Ints]:
    """The states and the symbols of sequences that end by themselves, joined, and their lengths."""
    cumulative = _moves(chain).cumsum(axis=1)
    going = np.arange(count)
    here: Ints = np.zeros(count, np.int64)
    steps = []
    while len(going):
        here = _draw(cumulative[here], rng.random(len(going)))
        going, here = going[here > 0], here[here > 0]
        steps.append(np.stack([going, here - 1]))
    owners, states = np.concatenate(steps, axis=1)
    states = states[sorting_order(owners)]
    return states, _emit(emission_of, states, rng.random(len(states))), np.bincount(owners)


def mean_length(chain: Chain) -> float:
    """Of the sequences of a chain that stops. It is vast or infinite if one may never end."""
    moves = _moves(chain)
    reached = new = moves[0] > 0
    while new.any():
        new = moves[new].any(axis=0) & ~reached
        reached = reached | new
    reached[0] = False
    staying = moves[reached][:, reached]
    try:
        visits = np.linalg.solve(np.eye(len(staying)) - staying.T, moves[0, reached])
    except np.linalg.LinAlgError:
        return np.inf
    return float(abs(visits).sum())


def _moves(chain: Chain) -> Floats:
    """The moves of a chain that stops, with no empty sequence, and rows that sum to exactly 1."""
    moves = chain.moves.copy()
    moves[0, 0] = 0
    moves /= moves.sum(axis=1, keepdims=True).clip(TINY)
    return moves


def _draw(cumulative: Floats, chances: Floats) -> Ints:
    """A column for each row of cumulative weights, by its chance from 0 to 1."""
    columns: Ints = (cumulative <= chances[:, None] * cumulative[:, -1:]).sum(axis=1)
    return columns


def _emit(emission_of: Callable[[int], Floats], states: Ints, chances: Floats) -> Ints:
    symbols = np.empty(len(states), np.int64)
    order = sorting_order(states)
    for places in np.split(order, run_starts(states[order]).nonzero()[0])[1:]:
        cumulative = emission_of(int(states[places[0]])).cumsum()
        if not cumulative[-1]:
            raise HmmtagError("a state of the model emits nothing but unseen symbols")
        symbols[places] = cumulative.searchsorted(chances[places] * cumulative[-1], side="right")
    return symbols


def _chances_to_finish(chain: Chain, length: int) -> list[Floats]:
    """For each step, how likely each state is to lead to a legal end, up to a constant."""
    chances: list[Floats] = [chain.moves[1:, 0]]
    while len(chances) < length:
        earlier = chain.moves[1:, 1:] @ chances[-1]
        earlier /= earlier.max() or 1
        if np.array_equal(earlier, chances[-1]):
            break
        chances.append(earlier)
    return [chances[-1]] * (length - len(chances)) + chances[::-1]
