"""Logistic regression on counted cases, for yes-or-no questions such as whether to cut at a gap.

A case is some *facts*, each a number and each known by a letter. A *template* names a few facts,
and every combination of their values has a weight. Model files hold only the counts of cases, so
they add up; the weights are fitted from them when a model is compiled.
"""

import numpy as np

from hmmtag.compute.arrays import Array, Ints
from hmmtag.compute.hashing import HashTable, build_table, odd_constants

UNIT = 64  # a weight of 1, as the integer that stands for it

_DAMPING = 0.7  # templates overlap, so that full steps would overshoot


class Templates:
    """`spec` has the templates between spaces, the most general first.

    One that is given several times is fitted as that many, and so takes more of the credit.
    """

    def __init__(self, facts: str, spec: str) -> None:
        self.names = list(dict.fromkeys(spec.split()))
        self._turns = list(map(self.names.index, spec.split()))
        used = np.array([[fact in name for fact in facts] + [True] for name in self.names])
        factors = odd_constants(7, used.size).reshape(used.shape) * used
        self._factors, self._salts = factors[:, :-1], factors[:, -1:]

    def keys(self, facts: Ints) -> Ints:
        """From (facts, cases) to the key of each template in each case."""
        keys: Ints = np.einsum("tf,fc->tc", self._factors, facts)  # quicker than `@` for integers
        keys += self._salts
        return keys

    def scores(self, weights: HashTable, facts: Ints) -> Ints:
        """Each case's log odds, in `UNIT`s, less its prior."""
        scores: Ints = np.add.reduce(weights(self.keys(facts)))
        return scores

    def fit(
        self,
        facts: Ints,
        yes: Ints,
        counts: Ints,
        prior: Array | float,
        shrinkage: float = 1,
        sweeps: int = 8,
    ) -> HashTable:
        """The weights for cases that were met `counts` times, and `yes` times with that answer.

        `prior` is each case's log odds before any weight. It takes Newton steps on one template
        at a time, under a penalty of `shrinkage` times half of each weight's square.

        >>> templates, facts = Templates("a", "a"), np.array([[5, 6]])
        >>> weights = templates.fit(facts, np.array([9, 0]), np.array([9, 9]), 0)
        >>> np.sign(templates.scores(weights, np.array([[5, 6, 7]]))).tolist()
        [1, -1, 0]
        """
        numbered = [np.unique(row, return_inverse=True) for row in self.keys(facts)]
        turns = [(numbered[at][1], np.zeros(len(numbered[at][0]))) for at in self._turns]
        odds = np.zeros(len(counts)) + prior
        for _ in range(sweeps if len(counts) else 0):
            for ids, own in turns:
                chance = 1 / (1 + np.exp(-odds))
                expected = counts * chance
                slope = np.bincount(ids, yes - expected) - shrinkage * own
                bend = np.bincount(ids, expected * (1 - chance)) + shrinkage
                step = _DAMPING * np.clip(slope / bend, -1, 1)
                own += step
                odds += step.take(ids)
        weights = [np.zeros(len(keys)) for keys, _ in numbered]
        for at, (_, own) in zip(self._turns, turns, strict=True):
            weights[at] += own
        values = np.rint(UNIT * np.concatenate(weights)).astype(np.int64)
        keys = np.concatenate([keys for keys, _ in numbered])[values != 0]
        keys, firsts = np.unique(keys, return_index=True)
        return build_table(keys, values[values != 0][firsts])
