from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.segmenting import runs
from hmmtag.text.text import Text
from tests import public, strategies
from tests.running import error_of, invoke, run, write

NOVEL = [
    "这一天，沈青萝走进了房间。",
    "大家都看着沈青萝，没有人说话。",
    "沈青萝拿出玄霜剑，站在门口。",
    "他问沈青萝为什么没有回家。",
    "玄霜剑是她父亲留下的。",
    "我们没有找到玄霜剑和那封信。",
    "后来沈青萝把玄霜剑放在桌上。",
    "大家都没有说话，他们没有回家，她没有回家。",
]
TEXT = "\n".join(NOVEL) + "\n"


def test_names_and_terms_are_found_and_phrases_are_not(chinese):
    assert run("discover", TEXT) == "沈青萝 5\n玄霜剑 4\n"
    assert chinese.discover(NOVEL) == [("沈青萝", None, 5), ("玄霜剑", None, 4)]


def test_the_output_is_a_dictionary_and_its_words_are_not_found_again():
    run(f"discover {write('novel.txt', TEXT)} -o words.txt")
    words = run("segment -u words.txt novel.txt").split()
    assert (words.count("沈青萝"), words.count("玄霜剑")) == (5, 4)
    assert run("discover -u words.txt novel.txt") == ""
    assert run(f"discover -u {write('no.txt', '沈青萝 0')} novel.txt") == "玄霜剑 4\n"


def test_limits(chinese):
    assert run("discover -n 1", TEXT) == run("discover --min-count 5", TEXT) == "沈青萝 5\n"
    assert "--min-count" in error_of("discover --min-count 0", TEXT, status=2)
    with pytest.raises(ValueError, match="limit"):
        chinese.discover(NOVEL, limit=-1)
    with pytest.raises(TypeError, match="one string"):
        chinese.discover(TEXT)


def test_however_the_text_arrives(chinese):
    halves = write("a.txt", "\r\n".join(NOVEL[:3]).encode("gbk")), write("b.txt", "")
    write("b.txt", "\n".join(NOVEL[3:]).encode("gbk"))
    assert run(f"discover --encoding gbk {' '.join(halves)}") == run("discover", TEXT)
    assert chinese.discover([TEXT.replace("青", "青\u00ad")]) == chinese.discover(NOVEL)
    assert error_of("discover a.txt").startswith("a.txt:1: ")


def test_a_word_of_one_chapter_is_found_in_a_long_text(chinese):
    chapter, rest = NOVEL * 20, ["今天天气很好，我们去公园。"] * 60_000
    assert "沈青萝" in [entry.word for entry in chinese.discover(chapter + rest)]


@pytest.mark.parametrize("text", ["", "\n\n", "No Chinese here. " * 9, "我们的朋友。" * 9])
def test_nothing_to_find(text):
    result = invoke("discover", text)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "no new words" in result.stderr


@given(st.lists(strategies.lines, max_size=6), st.booleans())
def test_every_word_found_is_a_valid_entry(chinese, lines, plain):
    segmenter = hmmtag.load("zh-seg", plain=True) if plain else chinese
    found = segmenter.discover(lines * 2, min_count=1)
    assert all(entry.word.split() == [entry.word] and entry.frequency >= 2 for entry in found)
    assert len({entry.word for entry in found}) == len(found)


@given(st.lists(st.text("甲乙丙，", max_size=20), max_size=5), st.integers(2, 4))
def test_runs_are_counted_as_by_hand(monkeypatch, lines, least):
    monkeypatch.setattr(runs, "PASSAGE", 7)
    tally = runs.Tally()
    for text in (Text(line + "\n") for line in lines):
        tally.add(text, text.between_cuts(np.ones(len(text), bool)))
    phrases = [phrase for line in lines for phrase in line.split("，")]
    counts = Counter(
        phrase[at : at + size]
        for phrase in phrases
        for size in range(1, 5)
        for at in range(len(phrase) - size + 1)
    )
    common = {run: count for run, count in counts.items() if count >= least or len(run) == 1}
    expected = {
        run: (count, max([0, *(n for more, n in common.items() if run in (more[1:], more[:-1]))]))
        for run, count in common.items()
        if len(run) <= runs.LONGEST
    }
    spelling, found = list(tally.numbers), tally.runs(least)
    assert expected == {
        "".join(spelling[number] for number in words if number): (count, held)
        for words, count, _, held in zip(*found, strict=True)
        if count
    }


@pytest.mark.public
@pytest.mark.parametrize(("name", "gain"), [("zx", 0.035), ("dm", 0.01), ("GCDT", 0)])
def test_what_it_adds_to_f1(chinese, name, gain):
    truth = public.chinese_words(name)
    lines = list(map("".join, truth))
    helped = chinese.with_dictionary(entries=chinese.discover(lines))
    before, after = (public.span_f1(truth, s.segment_many(lines)) for s in (chinese, helped))
    assert after - before >= gain
