"""The parts of the English recipe that need no transformer."""

import importlib

import pytest

import hmmtag
from tests.public import ROOT
from tests.running import write


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "corpora")
    return importlib.import_module


def test_held_out_sentences_stay_out_of_the_text(recipe, english):
    teach = recipe("teach")
    long = "one two three four five six seven eight nine"
    held_out = teach.fingerprints(["I", "do", "n't", "."]) | teach.fingerprints(long.split())
    paragraphs = [
        "i don’t",
        f"Say {long.removeprefix('one')}!",
        "Dogs bark. Cats purr.",
        "Cats purr.",
    ]
    assert sorted(teach.choose(paragraphs, 99, english, held_out)) == [
        ["Cats", "purr", "."],
        ["Dogs", "bark", "."],
    ]
    assert len(list(teach.choose(paragraphs, 5, english, held_out))) == 1


def test_pruning_keeps_the_words_and_the_contexts_that_decide(recipe):
    treebank = hmmtag.train([[("we", "P"), ("walk", "V")]]).counts()
    taught = hmmtag.train([[("a", "D"), ("walk", "N")], [("a", "D"), ("dog", "N")]]).counts()
    model = hmmtag.load(write("m.yaml", recipe("combine").combined(treebank, taught))).counts()
    names = [None, *(model.symbols[symbol] for symbol in model.emission.columns)]
    pairs = zip(model.context.previous, model.context.unit, strict=True)
    inner = {(names[previous], names[unit]) for previous, unit in pairs if previous and unit}
    assert inner == {("we", "walk"), ("a", "walk")}
    assert "dog" in model.symbols
