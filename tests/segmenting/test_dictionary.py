import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from tests import strategies
from tests.running import run, write


@pytest.mark.parametrize("plain", ["", "--plain"])
@pytest.mark.parametrize(
    ("entries", "line", "words"),
    [
        ("云杉\n木桌", "云杉木桌", ["云杉", "木桌"]),
        ("R&B*夜", "去R&B*夜", ["去", "R&B*夜"]),
        ("Blue Fern\tnz", "买Blue Fern", ["买", "Blue_Fern"]),
        ("Blue Fern 5 nz", "买Blue Fern", ["买", "Blue_Fern"]),
        ("\ufeff蓝莓酱 3 n\r\n\r\n", "买蓝莓酱", ["买", "蓝莓酱"]),
        ("蓝莓酱\t3\tNN\t\n", "买蓝莓酱", ["买", "蓝莓酱"]),
        ("北京 0", "北京", ["北", "京"]),
        (
            "Apple TV 9\niPhone 15 9 nz\n元/kg",
            "Apple TV iPhone 15 元/kg",
            ["Apple_TV", "iPhone_15", "元/kg"],
        ),
        ("云杉/n\t", "云杉/n", ["云杉/n"]),
        ("C++\nＴ恤", "C++T恤", ["C++", "T恤"]),
    ],
)
def test_entries_hold(entries, line, words, plain):
    assert run(f"segment {plain} -u {write('words.txt', entries)}", line).split() == words


@pytest.mark.parametrize(
    ("entries", "line", "words"),
    [
        ("蓝莓酱", "明天开会", "明天 开会"),
        ("AI", "AIDS", "AIDS"),
        ("20", "1200", "1200"),
        ("京", "北京", "北京"),
        ("研究\n研究生\n生命", "研究生命的起源", "研究 生命 的 起源"),
        ("研究\n研究生\n生命", "他是研究生", "他 是 研究生"),
        ("图书馆 0", "图书馆", "图书 馆"),
    ],
)
def test_the_model_still_decides_the_rest(entries, line, words):
    assert run(f"segment -u {write('words.txt', entries)}", line) == words + "\n"


@pytest.mark.parametrize(
    ("entries", "line", "tagged"),
    [
        ("zorp VB", "we zorp", "we/PRP zorp/VB"),
        ("zorp 4 BRAND", "the zorp is here", "the/DT zorp/BRAND is/VBZ here/RB"),
        ("New York\tNNP", "in New York.", "in/IN New_York/NNP ./."),
        ("云杉木 nz", "我 买 云杉木桌", "我/r 买/v 云杉木/nz 桌/Ng"),
        ("AI ACRONYM", "AIDS", "AIDS/NN"),
        ("蓝莓酱 nz", "我买蓝莓酱", "我/r 买/v 蓝莓酱/nz"),
    ],
)
def test_tags_are_forced(entries, line, tagged):
    assert run(f"tag -u {write('words.txt', entries)}", line) == tagged + "\n"


def test_a_later_dictionary_wins():
    first, second = write("a.txt", "zorp VB\nblick JJ"), write("b.txt", "zorp NN")
    assert run(f"tag -u {first} -u {second}", "blick zorp") == "blick/JJ zorp/NN\n"


han = st.text("研究生命的", min_size=2, max_size=4)


@given(st.lists(han, max_size=4), st.lists(st.text("研究生命的", max_size=14), max_size=4))
def test_every_occurrence_is_a_word_or_overlaps_one_that_is(chinese, entries, lines):
    held = chinese.with_dictionary(entries=entries)
    for line, tokens in zip(lines, held.tokenize_many(lines), strict=True):
        assert tokens == held.tokenize(line)
        chosen = [token for token in tokens if token.text in entries]
        for entry in entries:
            for start in (at for at in range(len(line)) if line.startswith(entry, at)):
                assert any(t.start < start + len(entry) and start < t.end for t in chosen)


@given(st.lists(han, max_size=3), st.lists(han, max_size=3), st.text("研究生命的", max_size=14))
def test_a_word_of_frequency_0_never_comes_out(chinese, wanted, banned, line):
    held = chinese.with_dictionary(entries=[*wanted, *(hmmtag.Entry(w, None, 0) for w in banned)])
    assert not set(held.segment(line)) & set(banned)
    assert not banned or held.nbest(line, 1)[0].tokens == held.tokenize(line)


@given(st.lists(strategies.lines, max_size=4), st.lists(strategies.lines, max_size=4))
def test_any_dictionary_gives_an_error_or_loses_nothing(chinese, english, entries, rest):
    line, path = "".join(map("".join, zip(entries, rest, strict=False))), "words.txt"
    write(path, "\n".join(entries))
    try:
        tokens = [
            chinese.with_dictionary(path).tokenize(line),
            english.with_dictionary(path).tag(line),
        ]
    except hmmtag.HmmtagError as error:
        assert error.source == path
        return
    for each in tokens:
        found = "".join(token.text for token in each)
        assert re.sub(r"[\s\u200b]", "", found) == re.sub(r"[\s\u200b]", "", line)
