"""Accuracy from raw text, on the public treebanks."""

import pytest

import hmmtag
from tests import public
from tests.public import EWT, FRENCH, GUM, HUNGARIAN, VIETNAMESE, paragraphs_of
from tests.running import run, run_json, write
from tests.treebanks import ud_faults, ud_scores, with_heads

pytestmark = pytest.mark.public


@pytest.mark.parametrize(
    ("parts", "floors"),
    [
        (EWT, {"words": 99.0, "sentences": 83, "upos": 94.7, "features": 94.5, "lemmas": 96.4}),
        (FRENCH, {"words": 99.1, "sentences": 86, "upos": 96.8, "features": 95.2, "lemmas": 97.4}),
        (
            HUNGARIAN,
            {"words": 99.7, "sentences": 96, "upos": 93.5, "features": 88.2, "lemmas": 92.5},
        ),
        (VIETNAMESE, {"words": 85.5, "sentences": 94, "upos": 77}),
    ],
    ids=["English", "French", "Hungarian", "Vietnamese"],
)
def test_a_language_from_its_treebank(parts, floors):
    gold = parts.get("test", parts["dev"])
    run(f"train -j 1 {parts['train']} -o model.yaml")
    found = run("annotate -j 1 -m model.yaml", "\n\n".join(paragraphs_of(gold)))
    scores = ud_scores(gold.read_text("utf-8"), found)
    assert {name: scores[name] for name in floors if 100 * scores[name] < floors[name]} == {}
    (report,) = run_json(f"evaluate --raw -m model.yaml -f json {gold}")
    assert {name: report[name]["f1"] for name in scores} == pytest.approx(scores, abs=1e-4)
    sample = with_heads("\n\n".join(found.split("\n\n")[:200]) + "\n\n")
    assert ud_faults(write("found.conllu", sample), 2) == []


def test_sentences_however_the_text_was_saved():
    tagger, truth = hmmtag.load("en-upos"), public.raw_lines(GUM)
    texts = public.saved_three_ways(paragraphs_of(GUM)).values()
    scores = [100 * public.sentence_f1(tagger, text, truth) for text in texts]
    assert min(scores) >= max(92, max(scores) - 1.5)
