"""Make a bundled English model from a treebank's model and a model of the taught text."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from hmmtag.model.counts import Context, Model
from hmmtag.model.merging import merge
from hmmtag.model.reading import load_model
from hmmtag.model.writing import dump

TREEBANK_WEIGHT = 2  # people labelled it, and so none of its contexts is pruned
MOST_BYTES = 7_900_000
SHARES = (0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5)  # for `pruned`, tried in turn until the model fits


def pruned(model: Model, share: float) -> Model:
    """Less the contexts that were seen once, between words with at least this share of their tags.

    A word that is so sure of its tag needs little help from its neighbours.
    """
    assert model.context
    _, symbols, counts, _ = model.emission
    # The edge is not sure, since what comes before it shows which signs end sentences.
    sure = np.append(False, counts >= share * np.bincount(symbols, counts)[symbols])
    _, previous, unit, amounts = model.context
    kept = (amounts > 1) | ~sure[previous] | ~sure[unit]
    return replace(model, context=Context(*(column[kept] for column in model.context)))


def combined(treebank: Model, taught: Model) -> bytes:
    """Tokens, sentences and lemmas are learned from tallies, which only the treebank has."""
    total = merge([("the treebank", treebank, TREEBANK_WEIGHT), ("the taught text", taught, 1)])
    total = replace(total, tallies=treebank.tallies, metadata=treebank.metadata)
    for share in SHARES:
        if len(data := dump(pruned(total, share))) <= MOST_BYTES:
            return data
    sys.exit(f"the model is over {MOST_BYTES:,} bytes, even when pruned: take less text")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("treebank", "taught", "output"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    models = (load_model(p.read_bytes(), str(p)) for p in (options.treebank, options.taught))
    options.output.write_bytes(combined(*models))
