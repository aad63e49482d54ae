import re
from itertools import pairwise

import pytest
import yaml

from tests.running import LABELLED, TAGGED, error_of, invoke, run, write


def unlabelled(command):
    return write("lines.txt", re.sub(r"/\S+", "", run(command)))


def learn(options):
    result = invoke(f"baum-welch {options} -o learned.yaml")
    assert result.exit_code == 0, result.stderr
    with open("learned.yaml", "rb") as file:
        model = yaml.safe_load(file)
    return [float(n) for n in re.findall(r"log-likelihood (\S+)", result.stderr)], model


def test_the_likelihood_starts_at_the_score_and_never_falls():
    lines = unlabelled("sample -m boxes -n 200 --seed 1")
    history, _ = learn(f"{lines} -m boxes --iterations 8 --tolerance 0")
    assert len(history) == 8
    assert history[0] == pytest.approx(sum(map(float, run(f"score -m boxes {lines}").split())))
    assert all(later >= earlier for earlier, later in pairwise(history))


def test_random_starts_are_repeatable_and_find_hidden_structure():
    lines = write("lines.txt", "a b a b a b a b\n" * 20)
    first = learn(f"{lines} --states 2 --restarts 3 --seed 5 --iterations 60")
    assert first == learn(f"{lines} --states 2 --restarts 3 --seed 5 --iterations 60")
    assert run("tag -m learned.yaml", "a b a") in ("a/1 b/2 a/1\n", "a/2 b/1 a/2\n")


def test_new_words_are_learned_and_newer_ones_can_still_be_tagged():
    run(f"train {TAGGED} -o start.yaml")
    _, model = learn(write("lines.txt", "The zorp is on the roof .\n" * 5) + " -m start.yaml")
    assert max(row.get("zorp", 0) for row in model["emission"]["probabilities"].values()) > 0.1
    assert run("tag -m learned.yaml", "The blick is") == (
        run("tag -m learned.yaml", "The zorp is").replace("zorp", "blick")
    )
    assert error_of("merge learned.yaml learned.yaml -o x.yaml") == (
        "learned.yaml: it holds probabilities, and only counts can be merged"
    )


def test_a_model_with_no_unseen_slot_learns_new_words_too():
    _, model = learn(write("lines.txt", "walk swim\nswim shop clean\n") + " -m weather")
    assert max(row.get("swim", 0) for row in model["emission"]["probabilities"].values()) > 0.1


def test_a_model_learned_from_chinese_still_segments():
    learn(write("lines.txt", "我 爱 北京\n") + " -m zh-pos --iterations 1")
    assert run("tag -m learned.yaml", "我爱北京") == "我/r 爱/v 北京/ns\n"


def test_impossible_moves_stay_impossible():
    run(f"train {LABELLED} -o start.yaml")
    _, model = learn(
        write("lines.txt", "小猫在公园里看书。\n熊猫喜欢吃苹果。\n") + " -m start.yaml"
    )
    assert set(model["transition"]["probabilities"]["B"]) == {"M", "E"}
    assert set(model["start"]["probabilities"]) == {"B", "S"}
    assert run("segment -m learned.yaml", "小猫喜欢虎").replace(" ", "") == "小猫喜欢虎\n"


@pytest.mark.parametrize(
    ("options", "stdin", "status", "message"),
    [
        ("", "a", 2, "Error: give either -m MODEL to start from, or --states N"),
        ("--states 2", "\n", 1, "the input is empty"),
    ],
)
def test_errors(options, stdin, status, message):
    assert error_of(f"baum-welch {options} -o out.yaml", stdin, status) == message
