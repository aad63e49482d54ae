"""Text as people type it, or copy it from a PDF."""

import sys
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from tests.running import invoke, run, run_json


def words(tokens):
    return [token.text for token in tokens]


def tags(tokens):
    return [token.tag for token in tokens]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("It was ‘ill’, she said.", "It was ‘ ill ’ , she said ."),
        ("He said \"no\". Or 'yes'.", "He said \" no \" . Or ' yes ' ."),
        ("H₂O, CO₂, c#, f# and 5 km²", "H₂O , CO₂ , c# , f# and 5 km²"),
        ("a footnote²", "a footnote ²"),
        ("in 2019.Then we", "in 2019 . Then we"),
        ("4.Mix well.5.bake it", "4 . Mix well . 5 . bake it"),
        ("see 1.jpg, file2.txt or 3.x on Nov.28", "see 1.jpg , file2.txt or 3.x on Nov. 28"),
        ("35mm at 7:30PM for 10k", "35 mm at 7:30 PM for 10 k"),
        ("the 35th, 80s, 5G, RX580, 3f2a5m", "the 35th , 80s , 5G , RX580 , 3f2a5m"),
        ("non-Euclidean and well-known", "non-Euclidean and well - known"),
        ("call 555-0142 for 500-1000", "call 555-0142 for 500 - 1000"),
        ("run `ls` now", "run ` ls ` now"),
    ],
)
def test_english_tokens(english, line, expected):
    assert words(english.tag(line)) == expected.split()


@pytest.mark.parametrize(
    ("line", "quotes"),
    [
        ("It was ‘ill’, she said.", "`` ''"),
        ("He left. “Why?” she asked.", "`` ''"),
        ('He left. "Why?" she asked.', "`` ''"),
        ("He left. ‘No.’ She stayed.", "`` ''"),
        ("“Go.” “And then?” “Stop—” he said—“now”.", "`` '' `` '' `` '' `` ''"),
        ("He left. “ Why ? ” she asked « him ».", "`` '' `` ''"),
        ("He left. „Why?“ she asked.", "`` ''"),
        ("It is the dogs’ bone.", "POS"),
    ],
)
def test_a_quote_is_tagged_the_way_it_faces(english, line, quotes):
    found = [token.tag for token in english.tag(line) if token.text in '‘’“”„«»"']
    assert found == quotes.split()


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("I did|n´t go", "I didn't go"),
        ("We|`re here", "We're here"),
        ("The ﬁrst oﬃce was ﬂat", "The first office was flat"),
        ("The 𝐛𝐨𝐥𝐝 dogs run", "The bold dogs run"),
    ],
)
def test_typed_forms_are_read_as_the_usual_ones(english, typed, usual):
    tokens = english.tag(typed.replace("|", ""))
    assert words(tokens) == typed.replace("|", " ").split()
    assert tags(tokens) == tags(english.tag(usual))


def test_radicals_are_read_as_characters_and_printed_as_typed():
    assert run("tag", "⼤⼈在⻄安开⻋") == run("tag", "大人在西安开车").translate(
        str.maketrans("大人西车", "⼤⼈⻄⻋")
    )
    assert run("segment", "⼤⼈来了") == "⼤⼈ 来 了\n"


def test_a_ligature_is_never_cut():
    model = hmmtag.train([["of", "ice"]] * 5, task="segment")
    assert model.segment("office") != ["office"]
    for line in ("oﬁce", "oﬃce"):
        pieces = model.segment(line)
        assert all(pieces)
        assert "".join(pieces) == line


@pytest.mark.parametrize("command", ["tag", "tag --tokenized", "tag --plain", "segment"])
@pytest.mark.parametrize("line", ["The dogs bark", "研究 生命 起源"])
def test_a_zero_width_space_is_a_space(command, line):
    assert run(command, line.replace(" ", "\u200b")) == run(command, line)


def test_a_zero_width_space_in_a_given_word_is_ignored(english):
    assert tags(english.tag(["The\u200b", "do\u200bgs", "\u200b"]))[:2] == ["DT", "NNS"]


def test_every_prepended_character_stays_with_the_next(english, chinese):
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    for sign in regex.findall(r"\p{Grapheme_Cluster_Break=Prepend}", everything):
        assert words(english.tag(f"{sign}!")) == [f"{sign}!"], unicodedata.name(sign, "")
        assert chinese.segment(f"{sign}我") == [f"{sign}我"]


@pytest.mark.parametrize(
    ("line", "model"),
    [
        ("我の小店今天开业", "zh-pos"),
        ("用Python写Web API", "zh-pos"),
        ("用 Python 写 Web API", "zh-pos"),
        ("iPhone和iPad", "zh-pos"),
        ("我喜欢的动画是ドラえもん，小时候每天都要看一集", "zh-pos"),
        ("北京 is the capital of China", "en-penn"),
        ("I love 北京", "en-penn"),
        ("東京の天気は晴れです", "en-penn"),
        ("大韓民國은 민주공화국이다", "en-penn"),
    ],
)
def test_the_tagger_for_a_mixed_line(line, model):
    assert run_json("tag -f jsonl", line)[0]["model"] == model


@pytest.mark.parametrize(
    ("line", "alone"),
    [
        ("咳嗽，有痰", "，"),
        ("太好了…", "…"),
        ("孩子咳嗽。大堂很冷", "。"),
        ("他道∶好", "∶"),
        ("读音（辅音）", "（ ）"),
        ("他来自（柳州）", "（ ）"),
        ("水疱—大疱型", "—"),
        ("水池有8m深", "有 8m 深"),
        ("共5GB", "共 5GB"),
        ("约5kg", "约 5kg"),
        ("1.打开门2.关上窗", "1. 2."),
        ("生于1700年－1782年", "－ 1782年"),
        ("时间2019.Then好", "2019 . Then"),
        ("我用Python.你呢", "Python ."),
        ("我买了iPhone15.", "iPhone15 ."),
        ("It is over. We ran.", "over . We ran ."),
        ("始于2019. 然后", "2019 ."),
        ("用H₂O和CO₂", "H₂O CO₂"),
        ("学c#和f#", "c# f#"),
        ("面积5m²左右", "5m²"),
        ("道—琼斯指数涨了", "道—琼斯"),
        ("克里斯·埃文斯说", "克里斯·埃文斯"),
        ("第5届在1998年……", "第5 1998年 ……"),
    ],
)
def test_chinese_words_swallow_no_sign_or_number(chinese, line, alone):
    assert set(alone.split()) <= set(chinese.segment(line))


def test_a_word_of_the_corpus_or_a_dictionary_may_hold_punctuation(chinese):
    corpus = [["看", "你好，世界", "吧"], ["好", "，", "看"], ["好", "，", "吧", "，", "看"]] * 3
    model = hmmtag.train(corpus, task="segment")
    assert model.segment("看你好，世界吧") == ["看", "你好，世界", "吧"]
    assert "，" in model.segment("看你好，世吧")
    film = chinese.with_dictionary(entries=["你好，李焕英"])
    assert "你好，李焕英" in film.segment("我看了你好，李焕英")


@given(st.text("咳嗽有痰堂音州了的我5a，。、！？；：“”《》（）…", max_size=12))
def test_no_word_mixes_han_and_punctuation(chinese, line):
    for word in chinese.segment(line):
        assert not (regex.search(r"\p{Han}", word) and regex.search(r"\p{P}", word))


@pytest.mark.parametrize(
    "text",
    [
        "Привет, как дела?\n",
        "Мы были в Москве, и там шёл снег.\n" * 20_000,
        "Wir fahren morgen früh mit dem Zug nach Hause, weil unsere Eltern schon lange warten.\n",
    ],
    ids=["short", "many blocks", "German"],
)
def test_another_language_is_named_once(text):
    result = invoke("tag -j 1", text)
    assert result.stderr == (
        "most words are unknown to en-penn; name a tagger for this language with -m\n"
    )
    assert result.stdout.count("\n") == text.count("\n")


def test_a_tagger_that_needs_a_segmenter_says_so():
    run("train -o tag.yaml", "私/N は/P 猫/N が/P 好き/A です/V\n")
    run("train --task segment -o cut.yaml", "私 は 猫 が 好き です\n" * 3)
    (line,) = invoke("tag -m tag.yaml", "私は猫が好きです\n" * 3).stderr.splitlines()
    assert line.startswith("most words are unknown to tag.yaml; ")
    assert "--segmenter" in line
    assert invoke("tag -m tag.yaml --segmenter cut.yaml", "私は猫が好きです").stderr == ""
    assert invoke("tag -m tag.yaml -q", "私は猫が好きです").stderr == ""


@pytest.mark.parametrize(
    "line", ["Zorblat Quux", "He wrote Привет to her", "魑魅魍魉", "1 2 3", ""]
)
def test_a_few_unknown_words_are_no_cause_for_a_note(line):
    assert invoke("tag", line).stderr == ""
