"""Word lists as evidence for a tagger."""

import hmmtag
from tests.running import TAGGED, run, write


def tag_of(tagger, line, index):
    return tagger.tag(line)[index].tag


def test_a_list_of_only_new_words_in_the_models_tags():
    listed = write("list.txt", "blorply\tNNS\n")
    run(f"train {TAGGED} -o bare.yaml")
    run(f"train {TAGGED} --lexicon {listed} -o listed.yaml")
    assert "blorply/NNS" not in run("tag -m bare.yaml", "We can watch blorply .")
    assert "blorply/NNS" in run("tag -m listed.yaml", "We can watch blorply .")


def test_context_chooses_among_a_words_listed_tags():
    tagger = hmmtag.train(hmmtag.read_corpus(TAGGED), lexicons=[[("zorp", "NN"), ("zorp", "VB")]])
    assert tag_of(tagger, "We can zorp the dog .", 2) == "VB"
    assert tag_of(tagger, "We can watch the zorp .", 4) == "NN"


def test_the_corpus_shows_what_another_tag_set_means():
    kinds = {"A": "red", "B": "blue"}
    words = {f"{first}{last}": "AB"[i % 2] for i, first in enumerate("bcdfghjk") for last in "aeo"}
    corpus = [[pair] for pair in words.items()]
    listed = [(word, kinds[tag]) for word, tag in words.items()] + [("xu", "red"), ("zu", "blue")]
    tagger = hmmtag.train(corpus, lexicons=[listed])
    assert [tag_of(tagger, word, 0) for word in ("xu", "zu")] == ["A", "B"]
    merged = hmmtag.merge([hmmtag.train(corpus), tagger])
    assert [tag_of(merged, word, 0) for word in ("xu", "zu")] == ["A", "B"]


def test_a_list_does_not_overrule_a_common_word():
    tagger = hmmtag.train(hmmtag.read_corpus(TAGGED), lexicons=[[("the", "NN")]])
    assert tag_of(tagger, "We can watch the dog .", 3) == "DT"
