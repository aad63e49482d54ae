import re

import pytest

import hmmtag
from hmmtag.options import BUNDLED_MODELS
from tests.running import invoke, run, write


def test_it_lists_the_bundled_models():
    assert [line.split()[0] for line in run("inspect").splitlines()] == list(BUNDLED_MODELS)


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_every_bundled_tag_has_a_meaning(name):
    model, description = hmmtag.load(name).counts(), run(f"inspect {name}")
    meanings = dict(model.metadata.meanings)
    assert set(meanings) == set(model.tags)
    assert all(text in description for text in [model.metadata.source, *meanings.values()])


def test_the_transition_table():
    assert [line.split() for line in run("inspect weather").splitlines()[-3:]] == [
        ["(start)", "0.6", "0.4"],
        ["Rainy", "0.7", "0.3"],
        ["Sunny", "0.4", "0.6"],
    ]


def test_a_word_is_known_or_guessed():
    known = [line.split()[:2] for line in run("inspect bear --word bear").splitlines()]
    assert known[2:] == [["VB", "43"], ["NN", "10"]]
    guess = run("inspect en-penn --word zorblatting")
    assert re.search(r"guessed from its form, with P\(tag \| word\): .*VBG 0\.", guess)
    assert "cut on its own: 北京\n" in run("inspect zh-seg --word 北京")


def test_a_word_may_be_known_in_another_spelling():
    assert run("inspect zh-pos --word 學習").startswith(
        "學習: known in another spelling\ncandidates"
    )


@pytest.mark.parametrize(
    "command",
    [
        "inspect m.yaml",
        "inspect m.yaml --word dogs",
        "evaluate -m m.yaml corpus.txt",
        "evaluate -m en-penn corpus.txt",
        "explain -m m.yaml dogs",
    ],
)
def test_a_corpus_cannot_act_on_the_terminal(command):
    corpus = write("corpus.txt", "dogs/\x1b]0;N\x07 bark/\x9bV\n")
    run(f"train {corpus} -o m.yaml")
    shown = invoke(command).output
    assert r"\x1b]0;N\x07" in shown
    assert shown.replace("\n", "").isprintable()
