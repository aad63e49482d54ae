import os
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.model import rows
from hmmtag.model.catalog import bundled_path
from hmmtag.model.reading import load_model
from hmmtag.model.writing import dump
from hmmtag.options import BUNDLED_MODELS, TASKS
from hmmtag.text.addresses import without_addresses
from tests import strategies
from tests.running import LABELLED, TAGGED, error_of, invoke, run, write

WEATHER = Path(bundled_path("weather")).read_text("utf-8")
TRAPS = ["no", "on", "null", "010", "12:30", "<<", "2001-13-45", "~", "a\x85b", "\\u0020", "#", "-"]
words = st.sampled_from(TRAPS) | strategies.words | st.text("ab", min_size=101)
tags = words.filter(lambda tag: tag.split() == [tag])
corpora = st.lists(st.lists(st.tuples(words, tags), min_size=1, max_size=4), min_size=1, max_size=3)


@given(corpora, st.sampled_from(TASKS), st.booleans())
def test_any_word_survives_saving_and_loading(corpus, task, plain):
    hmmtag.train(corpus, task=task, plain=plain).save("m.yaml")
    data = Path("m.yaml").read_bytes()
    model = load_model(data, "m.yaml")
    assert dump(model) == data
    assert yaml.safe_load(data)["tags"] == list(model.tags)
    if task == "tag":
        spelled = [word for sentence in corpus for word, _ in sentence]
        assert set(model.symbols) == set(spelled if plain else without_addresses(spelled))
        assert set(model.tags) == {tag for sentence in corpus for _, tag in sentence}


@pytest.mark.parametrize(
    ("task", "line", "answer"),
    [
        ("tag", "A run ends.", "A/DT run/NN ends/VBZ ./."),
        ("segment", "小狗在图书馆", "小狗 在 图书馆"),
    ],
)
def test_a_released_format_opens_whole(task, line, answer):
    """These files were written by the release that brought their format. Never rewrite them."""
    path = Path(__file__).parent / "released" / f"1-{task}.yaml"
    again = dump(hmmtag.load(path).counts())
    assert again.splitlines()[1:] == path.read_bytes().splitlines()[1:]  # all but the format
    assert run(f"{task} -m '{path}'", line) == answer + "\n"


def test_context_rows_are_read_alike_in_slices(monkeypatch):
    text = run(f"train {TAGGED} -o -")
    monkeypatch.setattr(rows, "_SLICE", 30)
    assert dump(load_model(text.encode(), "m.yaml")).decode() == text
    lines = text.split("\n")
    lines[-5] += "x"
    assert error_of(f"tag -m {write('m.yaml', chr(10).join(lines))}") == (
        f"m.yaml:{len(lines) - 4}: the row is not `previous unit:before,before*count ...`"
    )


def test_a_small_plain_model_is_raw_counts_in_mappings():
    model = yaml.safe_load(run("train --plain -o -", "on/IN no/DT no/DT\n"))
    assert model["start"] == {"counts": {"IN": 1}}
    assert model["transition"] == {"counts": {"IN": {"DT": 1}, "DT": {"DT": 1}}}
    assert model["emission"] == {"counts": {"IN": {"on": 1}, "DT": {"no": 2}}}


def test_hand_written_keys_are_text():
    text = WEATHER.replace("walk", "on").replace("shop", "010").replace("clean", "2001-13-45")
    assert run(f"tag --tokenized -m {write('m.yaml', text)}", "on 010 2001-13-45") == (
        "on/Sunny 010/Rainy 2001-13-45/Rainy\n"
    )


@pytest.mark.parametrize("saved", ["utf-8-sig", "utf-16"])
def test_a_model_as_windows_saves_it(saved):
    run(f"train {TAGGED} -o m.yaml")
    write("w.yaml", Path("m.yaml").read_text("utf-8").replace("\n", "\r\n").encode(saved))
    assert dump(hmmtag.load("w.yaml").counts()) == Path("m.yaml").read_bytes()


@pytest.mark.parametrize("task", TASKS)
def test_addresses_are_not_kept(task):
    corpus = "see/VB https://example.org/secret/NN or/CC me@example.org/NN\n"
    assert "example" not in run(f"train --task {task} -o -", corpus)


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_bundled_models_are_small_and_hold_no_address(name):
    model = hmmtag.load(name).counts()
    listed = [*model.symbols, *model.words]
    assert without_addresses(listed) == listed
    assert os.path.getsize(bundled_path(name)) < (8e6 if name.startswith("en") else 14e6)


def test_metadata_is_kept():
    notes = write(
        "notes.yaml", "source: my notes\nterms: CC0\ntemperature: 1.5\nmeanings: {NN: a noun}"
    )
    model = yaml.safe_load(run(f"train {TAGGED} --metadata {notes} -o -"))
    assert [model[key] for key in ("source", "terms", "temperature", "meanings")] == (
        ["my notes", "CC0", 1.5, {"NN": "a noun"}]
    )


SMALL = """format: 1
task: tag
start:
  probabilities: {A: 1}
transition:
  counts: {A: {A: 2}}
emission:
  probabilities:
    A: {x: 0.5, y: 0.5}
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 3", "1: the model is of the newer format 3; upgrade hmmtag"),
        ("{A: 2}", "{A: -2}", "6: a value in transition is negative: -2"),
        ("{A: 2}", "{A: .nan}", '6: a value in transition must be a number, not ".nan"'),
        ("y: 0.5", "y: 0.6", '9: the emission row of "A" sums to 1.1; probabilities must sum to 1'),
        ("y: 0.5", "x: 0.5", '9: the key "x" is given twice; keep one'),
        (
            "start:",
            "source: [&a [x], &b [*a, *a], *b]\nstart:",
            "3: nested aliases are not allowed; write the values out",
        ),
        ("task: tag\n", "", "1: the model has no `task`; it is incomplete or cut short"),
        ("task: tag", "task: segment", '3: a segmenter\'s tags are B, M, E and S, not "A"'),
        (
            SMALL,
            "a/DT dog/NN",
            "1: this is not a model: it has no `format`; make one with `hmmtag train`",
        ),
    ],
)
def test_errors(old, new, message):
    assert (
        error_of(f"tag -m {write('m.yaml', SMALL.replace(old, new))}", "x") == f"m.yaml:{message}"
    )


@pytest.mark.parametrize("options", [f"{TAGGED}", f"--plain {LABELLED}"])
def test_a_model_cut_between_any_two_rows_is_refused(options):
    rows = run(f"train {options} -o -").splitlines(keepends=True)
    for count in range(1, len(rows)):
        with pytest.raises(hmmtag.HmmtagError, match="cut short"):
            load_model("".join(rows[:count]).encode(), "m.yaml")


def test_the_wrong_model():
    assert (
        error_of("segment -m en-penn")
        == "en-penn: this model is a tagger, and a segmenter is needed"
    )
    assert error_of("tag -m english") == (
        'there is no model "english"; give a file\'s path, or one of '
        "en-penn, en-upos, zh-seg, zh-pos, boxes, weather, bear"
    )
    with open("huge.yaml", "wb") as file:
        file.truncate(2**30 + 1)
    assert error_of("tag -m huge.yaml") == "huge.yaml: the file is over the limit of 1 GiB"


SEEDS = [
    WEATHER.encode(),
    SMALL.encode(),
    *(
        hmmtag.train([[("ab", "X"), ("c", "Y")], [("c", "X")]], task=task, plain=plain).file.data
        for task in TASKS
        for plain in (False, True)
    ),
]
PATCHES = [
    b"",
    b"0",
    b"1",
    b"9",
    b"1e400",
    b"1e-320",
    b"0.5",
    b" ",
    b"\n",
    b"*a",
    b"&a ",
    b"[",
    b"{}",
]


@given(
    st.sampled_from(SEEDS),
    st.floats(0, 1),
    st.integers(0, 3),
    st.sampled_from(PATCHES) | st.binary(),
)
def test_any_bytes_give_a_working_model_or_one_line(data, where, length, patch):
    start = int(where * len(data))
    path = write("m.yaml", data[:start] + patch + data[start + length :])
    for command in ("score -f jsonl", "tag --confidence", "segment --nbest 2", "sample", "inspect"):
        result = invoke(f"{command} -m {path}", "ab c\nwalk\n")
        assert result.exit_code == result.stderr.count("\n")
        assert "nan" not in result.stdout.lower()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Rainy: 0.6", "Rainy:0.6", '"Rainy:0.6" has no value; write `name: 0.5`'),
        ("Rainy: 0.6", "Rainy: 0,6", '"6" has no value; write `name: 0.5`'),
        ("Sunny: 0.3", "Suny: 0.3", 'the transition row of "Suny" is missing'),
        ("format: 1", "", "begin it with `format: 2`"),
    ],
)
def test_slips_of_the_hand_are_named(old, new, message):
    typed = hmmtag.load("weather").file.data.decode().replace(old, new)
    assert message in error_of(f"tag -m {write('typed.yaml', typed)}", "walk")


def test_a_probability_may_be_a_fraction():
    typed = hmmtag.load("weather").file.data.decode().replace("0.6", "3/5")
    assert run(f"score -m {write('typed.yaml', typed)}", "walk") == run("score -m weather", "walk")
