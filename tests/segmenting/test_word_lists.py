import random

import pytest

import hmmtag
from tests.running import LABELLED, error_of, run, write


@pytest.mark.parametrize(
    "words",
    [
        "服用 阿司匹林",
        "这 款 手机 性价比 很 高",
        "扫 二维码",
        "患 了 肺结核",
        "区块链 和 云",
        "蓝牙 耳机",
        "掃 二維碼",
        "週末 玩 遊戲",
    ],
)
def test_todays_words(chinese, words):
    assert chinese.segment(words.replace(" ", "")) == words.split()


@pytest.fixture(scope="module")
def language():
    """A lexicon whose words mostly occur once, so that counts cannot know those of new text."""
    chance = random.Random(0)
    letters = [chr(0x4E00 + 7 * index) for index in range(300)]
    words = ["".join(chance.choices(letters, k=chance.choice([2, 2, 3, 4]))) for _ in range(6000)]
    sentences = [chance.choices(words[:3000], k=8) for _ in range(300)]
    noise = ["".join(chance.choices(letters, k=2)) for _ in range(9000)]
    return words, noise, sentences, [chance.choices(words[3000:], k=8) for _ in range(100)]


def test_a_list_is_trusted_as_far_as_the_corpus_bears_it_out(language):
    words, noise, sentences, unseen = language
    alone = hmmtag.train(sentences, task="segment")
    listed = hmmtag.train(sentences, task="segment", lexicons=[words, noise])
    assert hmmtag.evaluate(alone, unseen).f1 < 0.5 < 0.9 < hmmtag.evaluate(listed, unseen).f1
    again = hmmtag.train(sentences, task="segment", lexicons=[words, noise])
    assert again.file.data == listed.file.data


def test_long_words_score_alike_across_lanes_and_windows(chinese):
    line = "他画蛇添足又自相矛盾，中华人民共和国成立。"
    assert chinese.segment(line * 20_000) == chinese.segment(line) * 20_000


def test_merging_keeps_the_lists_and_their_weights(chinese):
    mine = hmmtag.train([["我们", "卖", "云杉木"]] * 3, task="segment", lexicons=[["蓝莓酱"]])
    merged = hmmtag.merge([mine, chinese])
    assert merged.segment("扫二维码") == ["扫", "二维码"]
    before, after = chinese.counts(), merged.counts()
    assert [each.name for each in after.lexicons][:-1] == [each.name for each in before.lexicons]
    assert (after.lexicons[0].trust == before.lexicons[0].trust).all()
    assert (after.trust["corpus"] == before.trust["corpus"]).all()


def test_a_list_in_traditional_characters_serves_a_simplified_corpus():
    corpus = [["我们", "学习", "电", "脑"]] * 30
    model = hmmtag.train(corpus, task="segment", lexicons=[["學電"]])
    assert [r.score for r in model.nbest("学电", 2)] == [r.score for r in model.nbest("學電", 2)]
    simplified = hmmtag.train(corpus, task="segment", lexicons=[["学电"]])
    assert model.nbest("学电", 2) == simplified.nbest("学电", 2)


@pytest.mark.parametrize("words", ["apple\npear", "яблоко", "แมว", "123"])
def test_a_list_in_another_script_is_refused(words):
    message = error_of(f"train {LABELLED} --lexicon {write('list.txt', words)}")
    assert message.endswith("list.txt: none of its words is in the script of the corpus")


def test_inspect_shows_the_lists():
    assert "jieba.txt" in run("inspect zh-seg")
    assert "listed in jieba.txt" in run("inspect zh-seg --word 阿司匹林")
