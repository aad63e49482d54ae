"""The values of the textbook examples, each checked by enumerating all paths."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest

import hmmtag
from hmmtag.model.base import Base, smooth
from tests.running import LABELLED, error_of, run, run_json, write

EXAMPLES = [
    ("boxes", "红 白 红", 0.130218, {"3 3 3": 0.0147, "3 2 2": 0.01008, "2 2 2": 0.0096}),
    ("boxes", "红 白 红 白", 0.0600908, {"3 2 2 2": 0.003024}),
    ("boxes", "白 白 白 红 红", 0.0296001734, {"2 2 2 3 3": 0.0010584}),
    (
        "weather",
        "walk shop clean",
        0.033612,
        {"Sunny Rainy Rainy": 0.01344, "Sunny Sunny Rainy": 0.00864},
    ),
    ("bear", "The bear is on the move", 1.45725962e-06, {"AT NN BEZ IN AT NN": 1.42475195e-06}),
]
examples = pytest.mark.parametrize(("model", "line", "likelihood", "paths"), EXAMPLES)


def slashed(line, path):
    return " ".join(map("/".join, zip(line.split(), path.split(), strict=True)))


@examples
def test_best_path(model, line, likelihood, paths):
    assert run(f"tag -m {model}", line) == slashed(line, next(iter(paths))) + "\n"


@examples
def test_nbest(model, line, likelihood, paths):
    rows = [row.split("\t") for row in run(f"tag -m {model} --nbest 3", line).splitlines()]
    for (analysis, score), (path, probability) in zip(
        rows[: len(paths)], paths.items(), strict=True
    ):
        assert analysis == slashed(line, path)
        assert math.exp(float(score)) == pytest.approx(probability, rel=1e-8)


@examples
def test_score(model, line, likelihood, paths):
    assert math.exp(float(run(f"score -m {model}", line))) == pytest.approx(likelihood, rel=1e-8)
    (report,) = run_json(f"score -m {model} -f jsonl", line)
    path, probability = next(iter(paths.items()))
    assert report["probability"] == pytest.approx(likelihood, rel=1e-8)
    assert report["perplexity"] == pytest.approx(likelihood ** (-1 / len(line.split())))
    assert report["path"] == path.split()
    assert math.exp(report["path_log_probability"]) == pytest.approx(probability, rel=1e-8)


@examples
@pytest.mark.parametrize("algorithm", ["forward", "backward"])
def test_both_passes_give_the_likelihood(algorithm, model, line, likelihood, paths):
    last = run(f"explain -m {model} --algorithm {algorithm} '{line}'").splitlines()[-1]
    assert float(last.removeprefix("likelihood: ")) == pytest.approx(likelihood, rel=1e-8)


def test_posteriors():
    rows = run("explain -m boxes --algorithm posterior '红 白 红'").replace("*", "").splitlines()
    assert [row.split()[2] for row in rows[3:6]] == ["0.319311", "0.415426", "0.265263"]
    assert run("tag -m boxes --confidence", "红 白 红").splitlines()[1] == "白\t3\t0.265263"


def test_the_viterbi_table_is_aligned_for_wide_characters():
    assert run("explain -m boxes '红 白 红'").splitlines()[2:6] == [
        "     红      白           红",
        "1    0.1     0.028 ←3     0.00756 ←2",
        "2    0.16    0.0504 ←3    0.01008 ←2",
        "3  * 0.28  * 0.042 ←3   * 0.0147 ←3",
    ]


def test_a_context_trellis_flags_guesses_and_ends_in_the_path_of_tag():
    line = "Zorblat sat on the mat"
    table = run(f"explain '{line}'")
    tags = " ".join(token.rpartition("/")[2] for token in run("tag", line).split())
    assert "Zorblat (?)" in table
    assert table.splitlines()[-1].startswith(f"best path: {tags} (score ")
    assert "best path: S S B E B M E (score" in run("explain -m zh-seg 我爱北京天安门")


def test_text_in_the_picture_stays_text():
    picture = run("""explain -f svg --tokenized '<script>alert(1)</script> &amp; "x" \x01'""")
    elements = list(ElementTree.fromstring(picture).iter())
    assert {each.tag.partition("}")[2] for each in elements} == {"svg", "rect", "path", "text"}
    assert "<script>alert(1)</script> (?)" in [each.text for each in elements]


def test_training_on_samples_recovers_the_model():
    run("train --plain -o again.yaml", run("sample -m boxes -n 10000 --length 8 --seed 1"))
    truth, found = (Base(smooth(hmmtag.load(name).counts())) for name in ("boxes", "again.yaml"))
    assert np.allclose(found.chain.moves, truth.chain.moves, atol=0.02)
    emissions = [base.emission(base.number(["红", "白"])) for base in (truth, found)]
    assert np.allclose(*emissions, atol=0.02)


@pytest.mark.parametrize("format_", ["slash", "tsv", "conllu"])
@pytest.mark.parametrize(("model", "kind"), [("en-penn", "tagger"), ("zh-seg", "segmenter")])
def test_train_reads_samples_back(model, kind, format_):
    command = f"sample -m {model} -n 300 --length 7 --seed 3 -f {format_}"
    assert run(command) == run(command)
    run("train", run(command))
    counts = hmmtag.load(f"models/{kind}.yaml").counts()
    assert (counts.start.values.sum(), counts.emission.values.sum()) == (300, 2100)


def test_an_impossible_line_scores_minus_infinity_and_spoils_no_other():
    lines = "walk\nwalk swim\n\nwalk\n"
    assert run("score -m weather", lines).split() == [
        "-1.20397280433",
        "-inf",
        "0",
        "-1.20397280433",
    ]
    report = run_json("score -m weather -f jsonl", lines)[1]
    assert [report[key] for key in ("log_likelihood", "probability", "path")] == [None, 0, None]
    assert error_of("tag -m weather", lines) == (
        '<stdin>:2: the model cannot produce this line: "swim" is not one of its symbols'
    )


def test_a_segmenter_scores_only_legal_ends():
    run(f"train --plain -o m.yaml {LABELLED}")
    base = Base(smooth(hmmtag.load("m.yaml").counts()))
    single = base.tables.start[3] * base.emission(base.number(["我"]))[0, 3]
    assert float(run("score -m m.yaml", "我")) == pytest.approx(math.log(single))


def test_a_million_symbols_neither_underflow_nor_overflow():
    line = write("long.txt", "walk shop clean " * 333_334)
    assert run(f"tag -m weather {line}").split()[-3:] == ["walk/Sunny", "shop/Rainy", "clean/Rainy"]
    assert -1.3 < float(run(f"score -m weather {line}")) / 1e6 < -1.1
