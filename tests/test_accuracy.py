"""The floors that accuracy must stay above, with default settings."""

import pytest
from udtools import udeval

import hmmtag
from tests import public
from tests.public import DAILY, DAILY_TUNING, EWT, HUNGARIAN, PKU, gold, words_of
from tests.running import run, run_json, write

pytestmark = pytest.mark.public


def report(arguments):
    return run_json(f"evaluate -f json {arguments}")[0]


@pytest.mark.parametrize(
    ("model", "web", "genres"), [("en-upos", 0.963, 0.968), ("en-penn", 0.958, 0.96)]
)
def test_english(model, web, genres):
    assert report(f"-m {model} '{EWT['test']}'")["accuracy"] >= web
    assert report(f"-m {model} '{public.GUM}'")["accuracy"] >= genres


def test_english_from_the_treebank_alone():
    assert hmmtag.evaluate(hmmtag.train(gold(EWT["train"])), gold(EWT["test"])).accuracy >= 0.957


def test_hungarian():
    run(f"train '{HUNGARIAN['train']}'")
    assert report(f"'{HUNGARIAN['dev']}'")["accuracy"] >= 0.951


def test_chinese_tags():
    sentences, split = gold(DAILY), DAILY_TUNING.stop
    assert hmmtag.evaluate(hmmtag.train(sentences[:split]), sentences[split:]).accuracy >= 0.962


def test_chinese_words_and_that_tag_keeps_them():
    truth = words_of(PKU, task="segment")
    cut = run("segment", "\n".join(map("".join, truth)))
    words = list(map(str.split, cut.splitlines()))
    assert report(f"'{PKU}'")["f1"] == pytest.approx(public.span_f1(truth, words))
    assert public.span_f1(truth, words) >= 0.95
    tagged = [[token["text"] for token in row["tokens"]] for row in run_json("tag -f jsonl", cut)]
    assert public.span_f1(words, tagged) >= 0.999


def test_english_tokens(english):
    found = [[token.text for token in s] for s in english.tag_many(public.raw_lines(EWT["test"]))]
    assert public.span_f1(words_of(EWT["test"]), found) >= 0.99


def test_english_in_one_case_or_in_long_lines():
    tagger, truth = hmmtag.load("en-upos"), gold(EWT["test"])
    for change in (str.lower, str.upper):
        assert hmmtag.evaluate(tagger, public.respelled(truth, change)).accuracy >= 0.955
    usual, joined = (
        hmmtag.evaluate(tagger, s).accuracy for s in (truth, public.five_a_line(truth))
    )
    assert joined >= usual - 0.003


@pytest.mark.parametrize(
    ("model", "path", "options"),
    [
        ("en-upos", EWT["test"], {}),
        ("en-penn", EWT["test"], {"column": 5}),
        ("zh-seg", PKU, {"task": "segment"}),
    ],
)
def test_confidence_is_calibrated(model, path, options):
    assert (
        public.calibration_error(*public.judged(hmmtag.load(model), gold(path, **options))) <= 0.02
    )


def test_the_ud_scorer_agrees_with_evaluate():
    filled = write("filled.conllu", run(f"tag -m en-upos --input-format conllu '{EWT['test']}'"))
    files = (udeval.load_conllu_file(str(path)) for path in (EWT["test"], filled))
    expected = report(f"-m en-upos '{EWT['test']}'")["accuracy"]
    assert udeval.evaluate(*files)["UPOS"].f1 == pytest.approx(expected)
