import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from sklearn.feature_extraction.text import CountVectorizer

import hmmtag
from tests.running import TAGGED, run


def test_tokens_have_text_tag_and_offsets(english):
    assert english.tag(" The bear") == [
        hmmtag.Token("The", "DT", 1, 4),
        hmmtag.Token("bear", "NN", 5, 9),
    ]
    assert [token.tag for token in english.tag(["The", "bear"])] == ["DT", "NN"]
    assert english.tag("") == english.tag([]) == []


def test_a_text_may_hold_line_ends(english, chinese):
    assert [token.start for token in english.tag("Go\r\nnow")] == [0, 4]
    assert list(chinese.segment_many(["好\n走", "", "来"])) == [["好", "走"], [], ["来"]]


def test_batch_forms_are_lazy(english, chinese):
    assert next(chinese.segment_many(itertools.repeat("北京"))) == ["北京"]
    assert next(english.tag_many(itertools.repeat("Go")))[0].tag == "VB"


def test_training_in_memory_equals_the_command():
    assert hmmtag.train(hmmtag.read_corpus(TAGGED)).file.data.decode() == run(
        f"train {TAGGED} -o -"
    )


def test_labelled_characters_train_as_their_words_do():
    labelled = [[("小", "B"), ("猫", "E"), ("睡", "S")]]
    models = [hmmtag.train(each, task="segment") for each in (labelled, [["小猫", "睡"]])]
    assert models[0].file.data == models[1].file.data


def test_a_mapping_gives_entries_their_tags(english):
    assert english.with_dictionary(entries={"zorp": "VB"}).tag("zorp")[0].tag == "VB"


def test_an_error_has_a_line_only_among_many():
    weather, fault = hmmtag.load("weather"), 'the model cannot produce this line: "swim"'
    for call, start in (
        (lambda: weather.tag("swim"), ""),
        (lambda: weather.nbest("swim", 2), ""),
        (lambda: list(weather.tag_many(["walk", "swim"])), "line 2: "),
        (lambda: hmmtag.evaluate(weather, [[("swim", "Rainy")]]), "gold sentence 1: "),
    ):
        with pytest.raises(hmmtag.HmmtagError, match=f"^{start}{fault}"):
            call()


def test_a_dictionary_belongs_to_its_copy_and_pickles_with_it(chinese):
    held = chinese.with_dictionary(entries=["京天"], force=True)
    assert pickle.loads(pickle.dumps(held)).segment("北京天安门")[1] == "京天"
    assert chinese.segment("北京天安门") == ["北京", "天安门"]


def test_threads_share_a_model():
    tagger = hmmtag.load("zh-pos")
    lines = [f"第{n}个{chr(0x4E00 + n)}生在 Room{n} 学习。" for n in range(400)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(tagger.tag, lines)) == list(hmmtag.load("zh-pos").tag_many(lines))


def test_segment_serves_scikit_learn(chinese):
    vectorizer = CountVectorizer(tokenizer=chinese.segment, token_pattern=None).fit(["我爱北京"])
    again = pickle.loads(pickle.dumps(vectorizer))
    assert again.get_feature_names_out().tolist() == ["北京", "我", "爱"]
    assert again.transform(["北京爱北京"]).toarray().tolist() == [[2, 0, 1]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t, s: t.tag(b"bytes"), TypeError, "string or a list of words, not bytes"),
        (lambda t, s: t.tag([("a", "DT")]), TypeError, "every word of a sentence must be a string"),
        (lambda t, s: t.tag(["a", ""]), ValueError, "must not be empty"),
        (lambda t, s: t.tag_many("one string"), TypeError, "not one string"),
        (lambda t, s: t.nbest("a", 0), ValueError, "from 1 to 1000"),
        (lambda t, s: t.with_segmenter(t), TypeError, "expected a Segmenter, not Tagger"),
        (lambda t, s: s.segment(None), TypeError, "must be a string, not NoneType"),
        (lambda t, s: s.segment_many("一句"), TypeError, "not one string"),
        (lambda t, s: s.with_dictionary(entries="词"), TypeError, "not one string"),
        (lambda t, s: hmmtag.train("corpus.txt"), TypeError, "use hmmtag.read_corpus"),
        (lambda t, s: hmmtag.train([["a", "b"]]), TypeError, 'pass task="segment"'),
        (lambda t, s: hmmtag.train([[("a", None)]]), TypeError, "must be strings"),
        (lambda t, s: hmmtag.train([]), hmmtag.HmmtagError, "the corpus is empty"),
        (lambda t, s: hmmtag.read_corpus(TAGGED, column=0), ValueError, "a number from 2 up"),
        (lambda t, s: hmmtag.load(b"en-penn"), TypeError, "not bytes"),
        (lambda t, s: hmmtag.merge([t], [0]), ValueError, "each a positive integer"),
        (lambda t, s: hmmtag.load_tagger("zh-seg"), hmmtag.HmmtagError, "is a segmenter"),
    ],
)
def test_wrong_arguments(english, chinese, call, error, message):
    with pytest.raises(error, match=message):
        call(english, chinese)


def test_pairs_unpack_as_those_of_nltk_and_jieba_do(english):
    assert english.pairs("The bear") == [("The", "DT"), ("bear", "NN")]
    sentences = ["The bear sleeps.", ["We", "left"], "", "Go!"]
    assert list(english.pairs_many(iter(sentences))) == [
        [(token.text, token.tag) for token in english.tag(each)] for each in sentences
    ]


def test_an_alpha_of_a_tenth_is_the_smoothing_of_nltks_hmm():
    tagger = hmmtag.train([[("a", "X"), ("b", "Y")]], plain=True, alpha=0.1)
    start, emission = 1.1 / 1.2, 1.1 / 1.3
    assert tagger.nbest(["a"], 1)[0].score == pytest.approx(math.log(start * emission))
