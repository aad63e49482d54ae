import math
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from tests import strategies
from tests.public import spans_of
from tests.running import run, run_json


@pytest.mark.parametrize(
    "words",
    [
        "我 爱 北京 天安门",
        "见 https://example.org/a?b=1 。",
        "请 写信 给 li.ming@example.org ， 谢谢",
        "涨 了 7.5%",
        "买 RX580",
        "共 1,200 元",
        "好 👍🏽",
        "去 🇯🇵 🇨🇳 了",
        "我们 👨‍👩‍👧 很 好",
        "喝 cafe\u0301 去",
        "２００１年",
        "我 学 C++ 语言 ， 用 .NET 和 C# 写 程序 ...",
        "电话 010-12345678 ， 2024-01-15 见",
        "比较 A 和 B 的 大小",
        "唱 卡拉OK ， 学 C++17",
        "需要 3 - 5 天",
        "第一 1️⃣ 2️⃣",
        "我們 在 學習",
    ],
)
def test_segment_and_tag_keep_these_whole(words):
    line = words.replace(" ", "")
    assert run("segment", line) == words + "\n"
    (tagged,) = run_json("tag -m zh-pos -f jsonl", line)
    assert [token["text"] for token in tagged["tokens"]] == words.split()


def test_whitespace_is_always_a_boundary(chinese):
    assert chinese.segment("型号8 2.5升") == ["型号", "8", "2.5", "升"]
    assert chinese.segment("Hello world") == ["Hello", "world"]
    assert run("segment", "好\n\n走\n") == "好\n\n走\n"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("２００１年１月，涨了７．５％", "2001年1月,涨了7.5%"),
        ("他說「我們在學習電腦」", "他说“我们在学习电脑”"),
        ("买ＲＸ５８０显卡", "买RX580显卡"),
    ],
)
def test_spelling_does_not_change_the_cuts(chinese, one, other):
    assert spans_of(chinese.segment(one)) == spans_of(chinese.segment(other))


def test_a_model_of_traditional_text_keeps_its_own_characters():
    model = hmmtag.train([["皇后", "來", "了"], ["皇", "後", "來", "了"]] * 5, task="segment")
    assert model.segment("皇后來了") == ["皇后", "來", "了"]
    assert model.segment("皇後來了") == ["皇", "後", "來", "了"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["私 は 猫 が 好き です", "猫 は 魚 が 好き です"],
        ["แมว ชอบ กิน ปลา", "ฉัน ชอบ กิน น้ำ"],
        ["throw back thursday", "back to school", "school is out"],
    ],
)
def test_any_script_trains_and_decodes(sentences):
    run("train --task segment", "\n".join(sentences * 3))
    text = "".join(sentence + "\n" for sentence in sentences)
    assert run("segment", text.replace(" ", "")) == text


def test_a_huge_line_has_no_stray_cut():
    assert run("segment", "学校" * 1_000_000) == " ".join(["学校"] * 1_000_000) + "\n"


@given(strategies.lines, st.booleans())
def test_nothing_is_lost_and_offsets_are_exact(chinese, line, search):
    tokens = chinese.tokenize(line, search=search)
    assert all(line[token.start : token.end] == token.text for token in tokens)
    assert search or "".join(token.text for token in tokens) == "".join(
        line.replace("\u200b", " ").split()
    )


@given(strategies.lines)
def test_no_grapheme_cluster_is_cut(chinese, english, line):
    bounds = {
        chunk.start() + cluster.end()
        for chunk in regex.finditer(r"[^\s\x1c-\x1f\u200b]+", line)
        for cluster in regex.finditer(r"\X", chunk[0])
    }
    assert {token.end for token in chinese.tokenize(line) + english.tag(line)} <= bounds


@given(strategies.lines)
def test_unicode_form_does_not_change_the_cuts(chinese, line):
    forms = [chinese.segment(unicodedata.normalize(form, line)) for form in ("NFC", "NFD")]
    assert [unicodedata.normalize("NFC", word) for word in forms[1]] == forms[0]


@given(st.lists(strategies.lines, max_size=30))
def test_batching_changes_nothing(chinese, lines):
    assert list(chinese.segment_many(lines)) == list(map(chinese.segment, lines))


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("line", ["研究生命的起源", "好", "南京市 长江大桥"])
def test_nbest_and_confidence_agree_with_all_the_cuts(line, plain):
    model = hmmtag.load_segmenter(plain=plain)
    readings = model.nbest(line, 1000)
    assert len({tuple(tokens) for tokens, _ in readings}) == len(readings)
    assert len(readings) == 2 ** (len(line.replace(" ", "")) - len(line.split()))
    assert readings[0].tokens == model.tokenize(line)
    weights = [math.exp(score / model.card.temperature) for _, score in readings]
    assert weights == sorted(weights, reverse=True)
    for token in model.tokenize(line, confidence=True):
        bare = token._replace(confidence=None)
        share = sum(w for w, (tokens, _) in zip(weights, readings, strict=True) if bare in tokens)
        assert token.confidence == pytest.approx(share / sum(weights))
