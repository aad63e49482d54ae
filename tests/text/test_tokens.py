"""Text as people type it, or copy it from a PDF."""

import sys
import unicodedata

import pytest
import regex

import hmmtag
from tests.running import run, run_json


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
