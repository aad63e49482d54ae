from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.options import TASKS
from tests.running import LABELLED, TAGGED, error_of, invoke, run, write

tokens = st.tuples(st.sampled_from(["a", "b", "Ab", "学校", "a@b.org"]), st.sampled_from("XYZ"))
parts = st.lists(st.lists(tokens, min_size=1, max_size=4), min_size=1, max_size=3)


@given(
    st.lists(st.tuples(parts, st.integers(1, 3)), min_size=1, max_size=3),
    st.sampled_from(TASKS),
    st.booleans(),
)
def test_merged_parts_equal_the_whole(weighted, task, plain):
    weighted = [([*part, [("a", "X")]], weight) for part, weight in weighted]
    models = [hmmtag.train(part, task=task, plain=plain) for part, _ in weighted]
    whole = [sentence for part, weight in weighted for sentence in part * weight]
    merged = hmmtag.merge(models, [weight for _, weight in weighted])
    assert merged.file.data == hmmtag.train(whole, task=task, plain=plain).file.data


def test_tiny_parts_need_share_no_tag():
    parts = [[[("the", "DT"), ("dog", "NN")]], [[("we", "PRP"), ("run", "VBP")]]]
    merged = hmmtag.merge(map(hmmtag.train, parts))
    assert merged.file.data == hmmtag.train(parts[0] + parts[1]).file.data


def test_a_users_corpus_adds_to_a_bundled_model():
    run("train -o mine.yaml", "The/DT Zorp/BRAND is/VBZ here/RB\n")
    run("merge en-penn mine.yaml --weight 1,50 -o both.yaml")
    assert (
        run("tag -m both.yaml", "The Zorp is blicking.")
        == "The/DT Zorp/BRAND is/VBZ blicking/VBG ./.\n"
    )
    assert "CC BY-SA 4.0" in run("inspect both.yaml")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (f"{LABELLED}", "it is a segmenter, but a.yaml is a tagger"),
        (f"{TAGGED} --plain", "it is plain, but a.yaml has context tables"),
        (
            f"{TAGGED} --alpha 0.5",
            "it is smoothed with alpha 0.5, but a.yaml is smoothed with alpha 1",
        ),
        ("-", "its tag set (NOUN, VERB, ...) is not that of a.yaml"),
    ],
)
def test_unlike_models_are_refused(options, reason):
    run(f"train {TAGGED} -o a.yaml")
    run(f"train {options} -o b.yaml", "Dogs/NOUN chase/VERB cats/NOUN\n")
    assert error_of("merge a.yaml b.yaml -o c.yaml") == f"b.yaml: {reason}; they cannot be merged"
    assert not Path("c.yaml").exists()


def test_new_tags_are_named():
    run("train -o mine.yaml", "The/DT bear/NNN sleeps/VBZ")
    run(f"train {TAGGED} -o big.yaml")
    for names in ("big.yaml mine.yaml", "mine.yaml big.yaml"):
        said = invoke(f"merge {names} -o both.yaml").stderr
        assert said.splitlines()[:-1] == ["mine.yaml brings new tags: NNN"]


@pytest.mark.parametrize("row", ["{N: {a: %d, b: 1}}", "|\n    N a %d\n    N b 1"])
def test_a_count_may_reach_the_limit_and_no_more(row):
    def model(count):
        tables = "start: {counts: {N: 1}}\ntransition: {counts: {}}\nemission:\n  counts: "
        return write("m.yaml", f"format: 1\ntask: tag\n{tables}{row % count}\n")

    assert run(f"tag -m {model(2**53)}", "a") == "a/N\n"
    assert "over the limit of 2**53" in error_of(f"tag -m {model(2**53 + 1)}", "a")
    assert str(2**53) in run(f"merge {model(2**52)} m.yaml -o -")
    assert "over the limit of 2**53" in error_of(f"merge {model(2**52 + 1)} m.yaml -o -")


def test_a_pruned_model_says_so_and_still_merges():
    run("train -o whole.yaml", "dogs/N bark/V\ncats/N bark/V\n")
    whole = Path("whole.yaml").read_text()
    assert "pruned" not in whole
    cut = whole.replace("  2 1:0\n", "")  # cats bark
    assert "does not match" in invoke(f"inspect {write('cut.yaml', cut)}").stderr
    write("cut.yaml", cut.replace("task:", "pruned: true\ntask:"))
    run("merge cut.yaml whole.yaml -o both.yaml")
    assert "pruned: true" in Path("both.yaml").read_text()
    assert run("tag -m both.yaml", "cats bark") == "cats/N bark/V\n"
