import math
import unicodedata
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.compute.arrays import distinct
from hmmtag.compute.numbering import hash_in_order
from hmmtag.scoring.tags import estimating as compiling
from hmmtag.scoring.tags import events
from tests import oracle, strategies
from tests.running import LABELLED, TAGGED, invoke, run, run_json


def tags(tokens):
    return [token.tag for token in tokens]


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("Mr. Lee doesn't owe $3.50, does he?", "Mr. Lee does n't owe $ 3.50 , does he ?"),
        ("  dogs\tbark ", "dogs bark"),
        ('"I can\'t," she said (twice)...', '" I ca n\'t , " she said ( twice ) ...'),
        ("See https://example.org/a_(b), or me@example.org.", None),
        ("The U.S. grew 7.5% by 12:30 :-)", "The U.S. grew 7.5 % by 12:30 :-)"),
        (
            "Prof. Li got a Ph.D. on Jan. 5; I said no.",
            "Prof. Li got a Ph.D. on Jan. 5 ; I said no .",
        ),
        ("Use C++, C# or .NET, @ann #my_tip :-(", "Use C++ , C# or .NET , @ann #my_tip :-("),
        ("On 2024-01-15, .5 of 10-15", "On 2024-01-15 , .5 of 10 - 15"),
        ("He sat. They were wed. In Jan. we met", "He sat . They were wed . In Jan. we met"),
        ("C++17, @john.doe", "C++17 , @john.doe"),
        ("1️⃣2️⃣ ©️2020", "1️⃣ 2️⃣ ©️ 2020"),
        ("I cannot go👍🏽👍🏽", "I can not go 👍🏽 👍🏽"),
    ],
)
def test_tokens_follow_the_bundled_corpus(english, line, tokens):
    tokens = tokens or "See https://example.org/a_(b) , or me@example.org ."
    assert [token.text for token in english.tag(line)] == tokens.split()


def test_tokens_follow_another_corpus():
    run("train", "He/pps doesn't/doz* owe/vb $3.50/nns ./.\nThe/at well-known/jj man's/nn$ ./.\n")
    found = run("tag", "He doesn't owe $9.25, half-time isn't.").split()
    assert [token.rpartition("/")[0] for token in found] == (
        ["He", "doesn't", "owe", "$9.25", ",", "half-time", "isn't", "."]
    )


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("She doesn’t say “so”.", 'She doesn\'t say "so".'),
        ("The cafe\u0301 is open", "The café is open"),
        ("Ｉ ｒｕｎ ２ miles", "I run 2 miles"),
        ("We under\u00adstand it", "We understand it"),
    ],
)
def test_spelling_does_not_change_the_tags(english, typed, plain):
    assert tags(english.tag(typed)) == tags(english.tag(plain))
    assert "".join(token.text for token in english.tag(typed)) == typed.replace(" ", "")


def test_an_unknown_word_does_not_spoil_its_neighbours():
    assert run("tag", "Zorblat sat on the mat") == "Zorblat/NNP sat/VBD on/IN the/DT mat/NN\n"


def test_a_rare_use_of_a_word_wins_where_its_context_foretells_it():
    assert "swim/VB" in run("tag", "I like to swim").split()
    assert "back/VB" in run("tag", "Janet will back the bill.").split()


def test_a_tag_that_a_word_often_had_stays_a_candidate():
    corpus = [[("we", "PRP"), ("can", "MD")]] * 2500 + [[("a", "DT"), ("can", "NN")]] * 20
    assert hmmtag.train(corpus).pairs("a can")[1] == ("can", "NN")
    assert "can/NN" in run("tag", "He opened a can of beans.").split()


def test_signs_that_the_corpus_lacks_are_read_as_their_kin():
    assert run("tag -m en-upos", "See you soon 😊").split()[-1] == "😊/SYM"
    assert run("tag", "【新闻】").split() == ["【/w", "新闻/n", "】/w"]


def test_tokenized_trusts_the_spaces():
    (found,) = run_json("tag --tokenized -f jsonl", "doesn't go, 我爱北京 .")
    assert [token["text"] for token in found["tokens"]] == ["doesn't", "go,", "我爱北京", "."]


def test_each_line_goes_to_the_model_for_its_language():
    lines = "我爱北京天安门\nI love 北京 very much\n\n私は猫が好き\n用 Python 写程序\n"
    models = [found["model"] for found in run_json("tag -f jsonl", lines)]
    assert models == ["zh-pos", "en-penn", "en-penn", "en-penn", "zh-pos"]
    assert run("tag", lines).startswith("我/r 爱/v 北京/ns 天安门/ns\nI/PRP love/VBP ")


def test_a_line_that_is_already_cut_is_left_alone():
    assert run("tag", "天安 门 很 大 。") == run("tag --tokenized", "天安 门 很 大 。")
    assert run("tag", "我爱北京天安门 他也爱北京天安门").count("北京/ns") == 2


@pytest.mark.parametrize("line", ["我爱北京 你呢", "你好 世界 我爱你们"])
def test_raw_text_with_spaces_is_still_segmented(line):
    assert "我/r 爱/v" in run("tag", line)


def test_a_users_own_models():
    run(f"train {LABELLED} -o cut.yaml")
    run("train", "小猫/名 在/介 公园/名 睡觉/动\n")
    assert run("tag --segmenter cut.yaml", "小猫在公园睡觉") == "小猫/名 在/介 公园/名 睡觉/动\n"
    assert run_json("tag -f jsonl", "小猫")[0]["model"].endswith("tagger.yaml")


def test_a_local_model_is_announced_and_a_named_one_is_not():
    run(f"train {TAGGED}")
    assert (
        invoke("tag", "a").stderr == "using models/tagger.yaml; -m en-penn is the bundled model\n"
    )
    assert invoke("tag -q", "a").stderr == invoke("tag -m en-penn", "a").stderr == ""
    assert run("tag -q", "我爱北京") == "我/r 爱/v 北京/ns\n"


def test_hindi_trains_and_decodes():
    run("train", "बिल्ली/NN दूध/NN पीती/VM है/VAUX ।/SYM\nक्षमा/NN करो/VM ।/SYM\n")
    assert run("tag", "बिल्ली दूध पीती है।") == "बिल्ली/NN दूध/NN पीती/VM है/VAUX ।/SYM\n"


@given(strategies.lines)
def test_nothing_is_lost_and_offsets_are_exact(english, line):
    tokens = english.tag(line)
    assert all(line[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(line.replace("\u200b", " ").split())


@given(strategies.lines)
def test_unicode_form_does_not_change_the_tags(english, line):
    composed, decomposed = (unicodedata.normalize(form, line) for form in ("NFC", "NFD"))
    assert tags(english.tag(composed)) == tags(english.tag(decomposed))


@given(st.lists(strategies.lines | st.lists(strategies.words, max_size=5), max_size=30))
def test_batching_changes_nothing(english, sentences):
    assert list(english.tag_many(sentences)) == list(map(english.tag, sentences))


@pytest.mark.parametrize("line", ["Time flies like zorps", "Go. That can", "bear"])
def test_nbest_and_confidence_agree_with_all_the_paths(english, line):
    readings = english.nbest(line, 1000)
    assert len({tuple(tokens) for tokens, _ in readings}) == len(readings) < 1000
    assert readings[0].tokens == english.tag(line)
    paths = [(score / english.card.temperature, tags(tokens)) for tokens, score in readings]
    for index, token in enumerate(english.tag(line, confidence=True)):
        chances = oracle.marginals(paths, lambda path, index=index: path[index])
        assert token.confidence == pytest.approx(chances[token.tag])


def test_the_tables_for_many_tags_give_the_same_scores(monkeypatch):
    def readings():
        tagger = hmmtag.train(hmmtag.read_corpus(TAGGED))
        return tagger.nbest("The young zorps can watch the dog. We run", 50)

    usual = readings()
    monkeypatch.setattr(compiling, "_LARGEST_ARRAY", 0)
    monkeypatch.setattr(events, "number_keys", lambda keys: hash_in_order(distinct(keys)))
    assert readings() == usual


tokens = st.tuples(st.sampled_from("abc"), st.sampled_from("XYZ"))


@given(
    st.lists(st.lists(tokens, min_size=1, max_size=4), min_size=1, max_size=5),
    st.lists(st.sampled_from("abcdA"), min_size=1, max_size=4),
    st.sampled_from([1, 0.25]),
)
def test_a_plain_model_follows_the_formulas(corpus, words, alpha):
    emitted = Counter(token for sentence in corpus for token in sentence)
    moves = Counter(p for s in corpus for p in pairwise([None, *(tag for _, tag in s)]))
    states, symbols = sorted({tag for _, tag in emitted}), sorted({word for word, _ in emitted})

    def smoothed(counts):
        return [(count + alpha) / (sum(counts) + alpha * len(counts)) for count in counts]

    start, *transition = (smoothed([moves[s, t] for t in states]) for s in [None, *states])
    emission = [smoothed([*(emitted[word, tag] for word in symbols), 0]) for tag in states]
    numbers = [symbols.index(word) if word in symbols else -1 for word in words]
    expected = oracle.hmm_paths(start, transition, emission, numbers)
    readings = hmmtag.train(corpus, plain=True, alpha=alpha).nbest(words, 100)
    found = {tuple(map(states.index, tags(tokens))): score for tokens, score in readings}
    assert found == pytest.approx({path: score for score, path in expected})
    assert math.isclose(readings[0].score, expected[0][0], abs_tol=1e-9)


@given(
    st.lists(
        st.lists(st.tuples(strategies.words, st.sampled_from("XY")), min_size=1),
        min_size=1,
        max_size=3,
    ),
    strategies.lines,
)
def test_any_corpus_gives_models_that_work(corpus, line):
    tagged, cut = hmmtag.train(corpus).tag(line), hmmtag.train(corpus, task="segment").segment(line)
    assert (
        "".join(token.text for token in tagged)
        == "".join(cut)
        == "".join(line.replace("\u200b", " ").split())
    )
