import pytest

from tests.running import error_of, run, run_json, write


def test_a_tagger():
    gold = "walk/Sunny shop/Sunny clean/Rainy\nwalk/Sunny\n"
    (report,) = run_json("evaluate -m weather -f json", gold)
    assert (report["tokens"], report["accuracy"], report["unknown_accuracy"]) == (4, 0.75, None)
    assert report["confusions"] == [{"gold": "Sunny", "predicted": "Rainy", "tokens": 1}]
    assert report["tags"][0] == pytest.approx(
        {"tag": "Sunny", "gold": 3, "predicted": 2, "precision": 1, "recall": 2 / 3, "f1": 0.8}
    )
    assert f"sha256 {report['sha256'][:12]}" in run("evaluate -m weather", gold)


def test_unknown_words_are_counted_apart():
    (report,) = run_json("evaluate -f json", "The/DT zorp/FW is/VBZ blicking/VBG ./.\n")
    assert [report[key] for key in ("model", "known_accuracy", "unknown_accuracy")] == [
        "en-penn",
        1,
        0.5,
    ]


def test_a_segmenter_by_exact_span():
    (report,) = run_json("evaluate -f json", "我爱  北京  天安  门\n")
    assert [report[key] for key in ("model", "precision", "recall", "f1", "unknown_recall")] == (
        ["zh-seg", 0.25, 0.25, 0.25, 0]
    )


def test_conllu_gives_the_column_that_suits_the_model():
    gold = write("gold.conllu", "1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n\n")
    for model in ("en-penn", "en-upos"):
        assert run_json(f"evaluate -m {model} -f json {gold}")[0]["accuracy"] == 1
    assert error_of(f"evaluate --column upos {gold}") == (
        "most gold tags (VERB, ...) are not those of en-penn; "
        "choose another model with -m, or another --column"
    )
