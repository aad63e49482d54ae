"""Make a bundled English model from a treebank's model and a model of the taught text."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from hmmtag.model.counts import Context, Model
from hmmtag.model.merging import merge
from hmmtag.model.reading import load_model
from hmmtag.model.writing import dump

TREEBANK_WEIGHT = 2  # people labelled it, and so none of its contexts is pruned
SURE = 0.8  # a word that has one tag this often needs little help from its neighbours


def pruned(model: Model) -> Model:
    """Less the contexts that were seen once, between two words that are sure of their tags."""
    assert model.context
    _, symbols, counts, _ = model.emission
    # The edge is not sure, since what comes before it shows which signs end sentences.
    sure = np.append(False, counts >= SURE * np.bincount(symbols, counts)[symbols])
    _, previous, unit, amounts = model.context
    kept = (amounts > 1) | ~sure[previous] | ~sure[unit]
    return replace(model, context=Context(*(column[kept] for column in model.context)))


def combined(treebank: Model, taught: Model) -> Model:
    """Tokens, sentences and lemmas are learned from tallies, which only the treebank has."""
    total = merge([("the treebank", treebank, TREEBANK_WEIGHT), ("the taught text", taught, 1)])
    return replace(pruned(total), tallies=treebank.tallies, metadata=treebank.metadata)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("treebank", "taught", "output"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    models = (load_model(p.read_bytes(), str(p)) for p in (options.treebank, options.taught))
    options.output.write_bytes(dump(combined(*models)))
