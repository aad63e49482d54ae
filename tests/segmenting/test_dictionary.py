import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.text.dictionary import GENERAL_SIZE
from tests import strategies
from tests.running import error_of, run, write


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
        ("AI ACRONYM", "AIDS", "AIDS/NNP"),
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
    held = chinese.with_dictionary(entries=entries, force=True)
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


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ("京东 美的", "在 京东 买 美的 空调"),
        ("京东 美的", "北京 东城区"),
        ("京东 美的", "最 完美 的"),
        ("美的", "甜美 的 笑容"),
        ("台中", "平台 中 的 数据"),
        ("一加", "万一 加 错 了"),
        ("一加", "买 一加 手机"),
        ("华为 小米", "缩小 米价"),
        ("中通 快递", "发 中通 快递"),
        ("中通", "其中 通过"),
        ("月亮 月亮不睡觉", "我 爱 看 月亮不睡觉"),
        ("km/h", "时速 km/h 80"),
        ("mg/dL", "mg/dL 5.4"),
        ("MP", "MP3"),
    ],
)
def test_an_entry_comes_out_where_it_is_meant(chinese, entries, words):
    held = chinese.with_dictionary(entries=entries.split())
    assert held.segment(words.replace(" ", "")) == words.split()


def test_force_is_for_gazetteers():
    words = write("words.txt", "京东\n")
    assert run(f"segment --force -u {words}", "北京东城区") == "北 京东 城区\n"
    assert " 京东/" in run(f"tag --force -u {words}", "北京东城区")
    assert "-u" in error_of("segment --force", status=2)


def general_list(name, *entries):
    filler = (chr(0x3400 + n // 400) + chr(0x3400 + n % 400) for n in range(GENERAL_SIZE))
    return write(name, "\n".join([*filler, *entries]))


def test_a_general_list_keeps_its_tags_and_bans_and_is_told_from_another(chinese):
    first = general_list("first.txt", "月亮不睡觉", "北京 0", "我们 10 nz")
    second = general_list("second.txt", "爱北京")
    line = "我们爱北京，月亮不睡觉"
    assert chinese.with_dictionary(first).segment(line)[-3:] == ["京", "，", "月亮不睡觉"]
    assert chinese.with_dictionary(second).segment(line)[1:4] == ["爱北京", "，", "月亮"]
    assert run(f"tag -u {first}", line).startswith("我们/nz ")


def test_a_general_list_of_known_words_alone_changes_nothing(chinese):
    known = chinese.with_dictionary(write("known.txt", "美的\n" * (GENERAL_SIZE + 1)))
    assert known.segment("很美的月亮", search=True) == chinese.segment("很美的月亮", search=True)


def test_a_general_list_leaves_known_words_to_the_model(chinese):
    general = general_list("general.txt", "美的", "月亮不睡觉")
    line = "很美的月亮不睡觉"
    assert chinese.with_dictionary(general).segment(line) == ["很", "美", "的", "月亮不睡觉"]
    assert "美的" in chinese.with_dictionary(general, force=True).segment(line)
    assert "美的" in chinese.with_dictionary(write("mine.txt", "美的"), general).segment(line)


@given(st.lists(han, max_size=4), st.lists(st.text("研究生命的", max_size=14), max_size=4))
def test_a_yielding_dictionary_does_not_depend_on_the_batch(chinese, entries, lines):
    held = chinese.with_dictionary(entries=entries)
    for line, tokens in zip(lines, held.tokenize_many(lines), strict=True):
        assert tokens == held.tokenize(line) == held.nbest(line, 1)[0].tokens


def test_nested_entries_take_memory_in_step_with_the_text(chinese):
    held = chinese.with_dictionary(entries=["哈" * length for length in range(2, 256)])
    tracemalloc.start()
    words = held.segment("哈" * 20_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "".join(words) == "哈" * 20_000
    assert max(map(len, words)) == 255
    assert peak < 20_000 * 4000
