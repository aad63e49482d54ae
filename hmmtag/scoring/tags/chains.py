"""What the chains of evidence about a word add up to: a chance of each tag.

Within a chain of `looks`, each level backs off to the one before. The chains then multiply, as if
independent, with weights that make up for their not being.

The arithmetic is in 32 bits, which takes a third of the time. So that no result depends on the
batch, a product of matrices is either exact or made for one word alone.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, Records, offsets_of, ranges
from hmmtag.scoring.tags.looks import CHAINS

_GRAIN = 2.0**-16  # of a stored logarithm, so that 32-bit sums of them are exact
_SPARSE = 16  # tags for each cell, in a row that is kept as a list of cells

# One record, so that a row of evidence is one gather.
_ROW = np.dtype(
    [
        ("log_keep", np.float32),  # what it keeps back for the level before
        ("dense", np.int32),  # its row of `dense`, or 0 if it is sparse
        ("start", np.int32),  # its cells, if it is sparse
        ("size", np.int32),
    ]
)


class ChainTables(NamedTuple):
    """Each row of evidence has a share for some tags. Row 0 is no evidence."""

    rows: Ints  # `_ROW` records
    dense: Floats  # (some rows, tags)
    places: Ints  # of each sparse cell, in a flat (columns, tags)
    shares: Floats
    prior: Floats  # P(tag) over word types
    weights: Floats  # of each chain


def chain_of_columns(chains: int) -> Ints:
    """Chains are numbered from 1. The first column is no guess, but the word's counts in any case.

    >>> chain_of_columns(2).tolist()
    [0, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2]
    """
    return np.arange(chains + 1).repeat([1, *CHAINS.values()][: chains + 1])


def pack_chains(
    cells: tuple[Ints, Ints, Floats], keep: Floats, columns: Ints, prior: Floats, weights: Floats
) -> ChainTables:
    """`cells` are rows in order, tags and shares. Each row has a `keep`, and is in a column."""
    owners, tags, shares = cells
    sizes = np.bincount(owners, minlength=len(keep))
    full = sizes * _SPARSE > len(prior)
    rows = np.empty(len(keep), _ROW)
    rows["log_keep"] = np.rint(np.log(keep) / _GRAIN) * _GRAIN
    rows["dense"] = full.cumsum() * full
    rows["size"] = sizes = sizes * ~full
    rows["start"] = offsets_of(sizes)[:-1]
    dense = np.zeros((np.count_nonzero(full) + 1, len(prior)), np.float32)
    spread = full.take(owners)
    dense[rows["dense"].take(owners[spread]), tags[spread]] = shares[spread]
    places = (columns.take(owners) * len(prior) + tags)[~spread].astype(np.int32)
    shares, prior, weights = (each.astype(np.float32) for each in (shares[~spread], prior, weights))
    return ChainTables(rows.view(np.int64), dense, places, shares, prior, weights)


class Chains:
    def __init__(self, tables: ChainTables) -> None:
        self._tables, self._rows = tables, tables.rows.view(_ROW)
        self.count, self.tags = len(tables.weights), len(tables.prior)
        # In each chain's sum, the prior takes the first column, before all of the chain's own.
        chain = chain_of_columns(self.count)
        own = chain == np.arange(1, self.count + 1)[:, None]
        self._others = np.where(own | (chain == 0), 0, -np.inf).astype(np.float32).ravel()
        later = np.tri(len(chain), k=-1, dtype=np.float32)[:, None] * own.T[:, :, None]
        self._later = later.reshape(len(chain), -1)
        # This turns the product of the chains into that of their ratios to the prior.
        self._log_factor = np.log(tables.prior) * (1 - tables.weights.sum())

    def __call__(self, evidence: Ints) -> tuple[Floats, Floats]:
        """From rows (n, columns) to each word's P(tag), and its counts in any case: (n, tags)."""
        rows = self._rows.take(evidence)
        levels = self._shares(rows)
        counts = levels[:, 0].copy()
        levels[:, 0] = self._tables.prior
        # A level is scaled by what each later one of its chain keeps back.
        scales = np.dot(rows["log_keep"], self._later)
        scales += self._others
        guesses = np.exp(scales, scales).reshape(len(rows), self.count, -1) @ levels
        logs = self._tables.weights @ np.log(guesses, guesses)
        logs += self._log_factor
        logs -= np.maximum.reduce(logs, 1, keepdims=True)
        chances = np.exp(logs, logs)
        chances /= np.add.reduce(chances, 1, keepdims=True)
        return chances, counts

    def _shares(self, rows: Records) -> Floats:
        """Those of each level, as (n, columns, tags)."""
        tables, sizes = self._tables, rows["size"]
        levels: Floats = tables.dense.take(rows["dense"], axis=0)
        cells = ranges(rows["start"].ravel(), sizes.ravel())
        places = np.arange(0, levels.size, levels[0].size).repeat(np.add.reduce(sizes, 1))
        places += tables.places.take(cells)
        levels.ravel()[places] = tables.shares.take(cells)
        return levels
