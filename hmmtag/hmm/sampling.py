"""Drawing sequences from an HMM."""

from collections.abc import Callable

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, run_starts, sorting_order
from hmmtag.errors import HmmtagError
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
        states[:, step] = (cumulative <= chances[:, step, :1] * cumulative[:, -1:]).sum(axis=1)
        previous = states[:, step] + 1

    symbols = np.empty(count * length, np.int64)
    order = sorting_order(states.ravel())
    for places in np.split(order, run_starts(states.ravel()[order]).nonzero()[0])[1:]:
        cumulative = emission_of(int(states.flat[places[0]])).cumsum()
        if not cumulative[-1]:
            raise HmmtagError("a state of the model emits nothing but unseen symbols")
        targets = chances.reshape(-1, 2)[places, 1] * cumulative[-1]
        symbols[places] = cumulative.searchsorted(targets, side="right")
    return states, symbols.reshape(count, length)


def _chances_to_finish(chain: Chain, length: int) -> list[Floats]:
    """For each step, how likely each state is to lead to a legal end, up to a constant."""
    chances = [chain.moves[1:, 0]]
    while len(chances) < length:
        earlier = chain.moves[1:, 1:] @ chances[-1]
        earlier /= earlier.max() or 1
        if np.array_equal(earlier, chances[-1]):
            break
        chances.append(earlier)
    return [chances[-1]] * (length - len(chances)) + chances[::-1]
