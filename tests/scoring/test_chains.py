"""The chains' packed arithmetic gives the plain formula, whichever rows are dense."""

import numpy as np
import pytest

from hmmtag.scoring.tags.chains import Chains, chain_of_columns, pack_chains
from hmmtag.scoring.tags.guessing import _likeliest

ROWS_IN_COLUMN = 5


def plainly(row_numbers, shares, keep, prior, weights):
    chances = prior.copy()
    for chain, weight in enumerate(weights, 1):
        guess = prior
        for row in row_numbers[chain_of_columns(len(weights)) == chain]:
            guess = shares[row] + keep[row] * guess
        chances *= (guess / prior) ** weight
    return chances / chances.sum()


@pytest.mark.parametrize("tags", [1, 17, 50, 457])
@pytest.mark.parametrize("count", [5, 6])
def test_each_word_gets_the_formula_whatever_its_batch(tags, count):
    rng, width = np.random.default_rng(tags), len(chain_of_columns(count))
    columns = np.append(0, np.arange(width).repeat(ROWS_IN_COLUMN))
    shape = len(columns), tags
    shares = rng.random(shape) * (rng.random(shape) < rng.random((len(columns), 1)) ** 3) / tags
    shares[0] = 0
    keep, prior, weights = 1 - shares.sum(axis=1), rng.dirichlet([1] * tags), rng.random(count)
    cells = (*shares.nonzero(), shares[shares > 0])
    chains = Chains(pack_chains(cells, keep, columns, prior, weights))
    evidence = 1 + np.arange(width) * ROWS_IN_COLUMN + rng.integers(0, ROWS_IN_COLUMN, (99, width))
    evidence *= rng.random(evidence.shape) < 0.8

    chances, counts = chains(evidence)
    assert counts == pytest.approx(shares[evidence[:, 0]])
    for own, together in zip(evidence, chances, strict=True):
        assert together == pytest.approx(plainly(own, shares, keep, prior, weights), rel=1e-3)
        assert together.tolist() == chains(own[None])[0][0].tolist()


def test_the_lower_tag_wins_a_tie_that_only_rounding_breaks():
    tied = np.float32(0.3)
    chances = np.array([[0.1, tied, np.nextafter(tied, np.float32(1)), 0.31]], np.float32)
    assert _likeliest(chances)[0].tolist() == [[3, 1, 2, 0]]
