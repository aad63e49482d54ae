"""The pickles in `released` were written by fe2a6b4, from the models there. Never rewrite them."""

import pickle
from pathlib import Path

import pytest

import hmmtag

RELEASED = Path(__file__).parent / "released"


def opened(name):
    model = pickle.loads((RELEASED / f"1-{name}.pickle").read_bytes())
    return pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize(
    ("name", "line", "answer"),
    [
        ("tag", "A run ends.", "A/DT run/NN ends/VBZ ./."),
        ("tag-dictionary", "New York zorp", "New York/NNP zorp/VB"),
    ],
)
def test_a_tagger_opens(name, line, answer):
    assert " ".join(map("/".join, opened(name).pairs(line))) == answer


@pytest.mark.parametrize(
    ("name", "answer"), [("segment", "小狗 在 图书馆"), ("segment-dictionary", "小狗 在图书馆")]
)
def test_a_segmenter_opens(name, answer):
    assert opened(name).segment("小狗在图书馆") == answer.split()


def test_a_tagger_keeps_its_segmenter():
    assert [word for word, _ in opened("tag-segmenter").pairs("小狗在")] == ["小狗", "在"]


def test_a_plain_tagger_stays_plain():
    fresh = hmmtag.load(RELEASED / "1-tag.yaml", plain=True)
    assert opened("tag-plain").nbest("A run", 2) == fresh.nbest("A run", 2)


def test_an_hmm_opens():
    assert opened("hmm").viterbi([0, 1, 1]).states.tolist() == [0, 1, 0]
