"""Models as courses print them: with a final state, or with only the entries of one exercise."""

import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
import yaml

import hmmtag
from hmmtag.model.writing import dump
from tests.running import TAGGED, error_of, run, run_json, write

EXCERPT = {"N": 0.5}, {"N": {"V": 0.4}}, {"N": {"dogs": 0.01}, "V": {"bark": 0.02}}
LOOP = {"H": 1}, {"H": {"H": 0.8}}, {"H": {"a": 1}}, {"H": 0.2}
LINES = ["a", "b a", "a b b a", "b b a"]


def model(start, transition, emission, stop=None, kind="probabilities", **others):
    tables = {"start": start, "transition": transition, "emission": emission, "stop": stop}
    fields = {name: {kind: table} for name, table in tables.items() if table is not None}
    return write("m.yaml", yaml.safe_dump({"format": 1, "task": "tag"} | fields | others))


def probability(line, name="m.yaml"):
    return math.exp(float(run(f"score -m {name}", line)))


def test_a_partial_model_is_used_as_written():
    model(*EXCERPT, partial=True)
    assert probability("dogs bark") == pytest.approx(0.00004)
    assert run("tag -m m.yaml", "dogs bark") == "dogs/N bark/V\n"
    assert run("explain -m m.yaml dogs bark").endswith("best path: N V (probability 4e-05)\n")
    for command in ("sample", "baum-welch -o out.yaml"):
        assert "needs a whole model" in error_of(f"{command} -m m.yaml", "dogs bark")


@pytest.mark.parametrize("start", [{"N": 0.5}, {"N": 1}])
def test_without_the_key_the_error_names_it(start):
    assert error_of(f"score -m {model(start, *EXCERPT[1:])}").endswith("add `partial: true`")


@pytest.mark.parametrize("final", ["</s>", "END", "STOP"])
def test_a_final_state_among_the_transitions_is_not_ignored(final):
    start, transition, emission = EXCERPT
    model(start, transition | {"V": {final: 0.5}}, emission, partial=True)
    assert error_of("score -m m.yaml", "dogs bark").endswith("in a `stop` table")


def test_a_stop_table_is_part_of_a_lines_probability():
    model(*LOOP)
    assert probability("a a") == pytest.approx(0.16)
    assert run("explain -m m.yaml a a").splitlines()[-2:] == [
        "then P(stop | H) = 0.2",
        "best path: H H (probability 0.16)",
    ]
    assert run("inspect m.yaml").splitlines()[-1].split() == ["H", "0.8", "0.2"]


def test_stop_counts_are_smoothed_with_their_row():
    model({"H": 1}, {"H": {"H": 7}}, {"H": {"a": 1}}, {"H": 1}, "counts", closed_vocabulary=True)
    assert probability("a a") == pytest.approx(0.16)
    assert "`stop` table" in error_of("merge m.yaml m.yaml -o out.yaml")


def test_both_keys_are_written_again():
    model(*EXCERPT, {"V": 0.1}, partial=True)
    write("again.yaml", dump(hmmtag.load("m.yaml").counts()))
    assert probability("dogs bark", "again.yaml") == pytest.approx(0.000004)
    assert error_of("tag -m again.yaml", "dogs").endswith('"dogs" has no tag that can end a line')


@pytest.mark.parametrize(
    ("tables", "others", "message"),
    [
        (({"N": 1.5}, *EXCERPT[1:]), {"partial": True}, "must sum to at most 1"),
        ((*LOOP[:3], {"H": 0.5}), {}, 'row of "H", with its stop, sums to 1.3'),
        ((*LOOP[:3], {"H": 0}), {}, "no state can stop"),
        (({"S": 1}, {}, {"S": {"a": 1}}, {"B": 1}), {"task": "segment"}, "cannot end with B"),
    ],
)
def test_faults(tables, others, message):
    assert message in error_of(f"score -m {model(*tables, **others)}")


def test_stop_fits_neither_the_other_kind_of_transition_nor_a_context_table():
    with open(model(*LOOP[:3]), "a") as file:
        file.write("stop: {counts: {H: 1}}\n")
    assert "must both hold" in error_of("score -m m.yaml")
    write("m.yaml", run(f"train {TAGGED} -o -") + "stop: {counts: {NN: 1}}\n")
    assert "is for a plain model" in error_of("score -m m.yaml")


def random_model(seed):
    """Three states. With an odd seed, one move and one stop are impossible."""
    rng = np.random.default_rng(seed)
    start, moves, emission = rng.random(3), rng.random((3, 4)), rng.random((3, 2))
    moves[[0, 1], [1, 3]] *= 1 - seed % 2

    def named(row, names):
        return dict(zip(names, (row / row.sum()).tolist(), strict=True))

    rows = {state: named(row, "XYZ.") for state, row in zip("XYZ", moves, strict=True)}
    stop = {state: row.pop(".") for state, row in rows.items()}
    emitted = {state: named(row, "ab") for state, row in zip("XYZ", emission, strict=True)}
    return named(start, "XYZ"), rows, emitted, stop


def paths_of(tables, line):
    start, transition, emission, stop = tables
    return {
        path: start[path[0]]
        * math.prod(transition[a][b] for a, b in pairwise(path))
        * math.prod(emission[state][word] for state, word in zip(path, line.split(), strict=True))
        * stop[path[-1]]
        for path in product("XYZ", repeat=len(line.split()))
    }


@pytest.mark.parametrize("seed", range(4))
def test_every_decoder_agrees_with_enumeration(seed):
    tagger = hmmtag.load(model(*(tables := random_model(seed))))
    reports = run_json("score -m m.yaml -f jsonl", "\n".join(LINES * 100))[-len(LINES) :]
    for line, report in zip(LINES, reports, strict=True):
        paths = paths_of(tables, line)
        total, best = sum(paths.values()), max(paths, key=paths.get)
        assert (report["probability"], report["path"]) == (pytest.approx(total), list(best))
        scores = [math.exp(reading.score) for reading in tagger.nbest(line, 2)]
        assert scores == pytest.approx(sorted(paths.values(), reverse=True)[:2])
        last = tagger.tag(line, confidence=True)[-1]
        share = sum(chance for path, chance in paths.items() if path[-1] == best[-1]) / total
        assert (last.tag, last.confidence) == (best[-1], pytest.approx(share))
        for algorithm in ("forward", "backward"):
            shown = run(f"explain -m m.yaml --algorithm {algorithm} {line}").split()[-1]
            assert float(shown) == pytest.approx(total)


@pytest.mark.parametrize("seed", range(2))
def test_baum_welch_learns_the_expected_share_of_stops(seed):
    model(*(tables := random_model(seed)))
    visits, stops = Counter(), Counter()
    for line in LINES:
        paths = paths_of(tables, line)
        for path, chance in paths.items():
            stops[path[-1]] += (share := chance / sum(paths.values()))
            for state in path:
                visits[state] += share
    learned = run("baum-welch -m m.yaml --iterations 1 -o -", "\n".join(LINES * 100))
    assert yaml.safe_load(learned)["stop"]["probabilities"] == pytest.approx(
        {state: stops[state] / visits[state] for state in "XYZ" if stops[state]}
    )
    assert 0 < probability("a b", write("learned.yaml", learned)) < 1


def test_samples_come_as_often_as_they_are_likely():
    model(*(tables := random_model(1)))
    drawn = Counter(run("sample -m m.yaml -n 20000 --seed 1").splitlines())
    assert drawn.total() == 20000
    for line in ("a", "b a"):
        for path, chance in paths_of(tables, line).items():
            seen = drawn[" ".join(map("/".join, zip(line.split(), path, strict=True)))]
            assert seen == pytest.approx(20000 * chance, abs=4 * math.sqrt(20000 * chance))
    fixed = run("sample -m m.yaml -n 50 --length 3 --seed 1").splitlines()
    assert {(len(line.split()), line[-1]) for line in fixed} == {(3, "X"), (3, "Z")}


def test_a_model_that_may_never_stop_needs_a_length():
    emission = {"H": {"a": 1}, "T": {"b": 1}}
    model({"H": 1}, {"H": {"T": 0.5}, "T": {"T": 1}}, emission, {"H": 0.5})
    assert error_of("sample -m m.yaml").endswith("give --length")
    model({"H": 1}, {"T": {"T": 1}}, emission, {"H": 1})  # nothing leads to the endless state
    assert run("sample -m m.yaml -n 2") == "a/H\na/H\n"
