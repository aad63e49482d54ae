"""What `train` learns from a treebank, and how `evaluate` measures it."""

import math
import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import hmmtag
from hmmtag.compute.regression import UNIT, Templates
from hmmtag.formats import corpus
from hmmtag.model.document import parse
from hmmtag.model.tally import Tally
from hmmtag.model.tally_rows import read_tally, write_tally
from hmmtag.text.text import Text
from hmmtag.text.tokenising import Pieces
from tests import strategies
from tests.public import ROOT
from tests.running import LABELLED, TAGGED, error_of, run, run_json, write
from tests.treebanks import FRENCH, rows_of, treebank, ud_scores


def trained(conllu):
    return hmmtag.train(hmmtag.read_corpus(write("corpus.conllu", conllu)))


def words(tagger, text):
    return [[word.text for word in sentence.words] for sentence in tagger.annotate(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Du chat. DU CHAT.", "De|le|chat|. DE|LE|CHAT|."),
        ("Il voit des portes des chats.", "Il|voit|des|portes|de|les|chats|."),
        ("Non, répond-il.", "Non|,|répond|-il|."),
        ("Le 13. jour de l'avant-veille.", "Le|13.|jour|de|l'|avant-veille|."),
        ("Il a 35 000 chats.", "Il|a|35 000|chats|."),
        ("Titre Le chat dort.", "Titre Le|chat|dort|."),
    ],
)
def test_words_and_sentences_follow_the_treebank(text, expected):
    assert " ".join(map("|".join, words(trained(FRENCH), text))) == expected


def test_tag_shares_the_tokeniser():
    tokens = trained(FRENCH).tag("Le 13. du jour, dit-il, a 20 000 chats.")
    assert "|".join(token.text for token in tokens) == "Le|13.|du|jour|,|dit|-il|,|a|20 000|chats|."


@given(strategies.lines)
def test_the_facts_of_a_gap_do_not_depend_on_other_lines(line):
    alone, among = (Pieces(Text(text)).facts() for text in (f"{line}\n", f"a b\n{line}\nc d\n"))
    assert alone.tolist() == among.tolist()


def test_a_token_of_several_words_has_a_range_and_one_span():
    tagger = trained(FRENCH)
    tagger.save("fr.yaml")
    assert [row[:2] for row in rows_of(run("annotate -m fr.yaml", "chat du"))] == [
        *(["1", "chat"], ["2-3", "du"], ["2", "de"], ["3", "le"])
    ]
    assert [word[-2:] for word in tagger.annotate("chat du")[0].words] == [(0, 4), (5, 7), (5, 7)]


def test_an_ending_that_comes_off_many_words_comes_off_a_new_one():
    hosts = ["ev", "okul", "kitap", "masa", "deniz", "orman"]
    tagger = trained(
        treebank(*(f"bu/DET {h}dir=2 {h}/NOUN dir/AUX/i" for h in hosts), "kadir/PROPN geldi/VERB")
    )
    assert words(tagger, "bu bahçedir\n\nkadir") == [["bu", "bahçe", "dir"], ["kadir"]]
    tagger.save("m.yaml")
    assert rows_of(run("annotate -m m.yaml", "bahçedir"))[0][:2] == ["1-2", "bahçedir"]


def test_words_with_spaces_in_a_treebank_that_shows_no_spacing():
    tagger = trained(
        treebank(*["Tôi/PRON là/AUX sinh~viên/NOUN ./PUNCT", "Học~sinh/NOUN đi/VERB ,/PUNCT"] * 5)
    )
    assert words(tagger, "Học sinh là sinh viên. Tôi đi") == [
        *(["Học sinh", "là", "sinh viên", "."], ["Tôi", "đi"])
    ]


def test_an_unknown_word_has_a_lemma_and_features():
    word = trained(FRENCH).annotate("Il voit des zorglubs.")[0].words[3]
    assert word[:5] == ("zorglubs", "zorglub", "NOUN", None, {"Number": "Plur"})


def test_a_dash_that_the_corpus_lacks_is_tagged_as_its_hyphen():
    tagger = trained(FRENCH + treebank("-/PUNCT Oui/INTJ"))
    assert tagger.pairs(["Il", "voit", "—", "…"])[2:] == [("—", "PUNCT"), ("…", "PUNCT")]


def test_a_known_lemma_is_preferred():
    nouns = "axes/N/axe aces/N/ace apes/N/ape foxes/N/fox/_ box/N cave/N"
    found = trained(treebank(nouns)).annotate("boxes caves")[0].words
    assert [word.lemma for word in found] == ["box", "cave"]


def test_neighbours_choose_among_features():
    sentences = [f"{a}/PRON/x/Person={n} ran/VERB/run/Person={n}" for a, n in (("I", 1), ("he", 3))]
    tagger = trained(treebank(*sentences * 4))
    found = [tagger.annotate(f"{who} ran")[0].words[1].features for who in ("I", "he")]
    assert found == [{"Person": "1"}, {"Person": "3"}]


def test_a_model_with_no_tallies_splits_at_final_punctuation_and_leaves_columns_blank():
    run(f"train {TAGGED} -o own.yaml")
    for model in ("own.yaml", ROOT / "tests/model/released/1-tag.yaml"):
        rows = rows_of(run(f"annotate -m {model}", 'It ran. "Why?" it asked! So? yes'))
        assert [row[1] for row in rows if row[0] == "1"] == ["It", '"', "So"]
        assert {row[2] for row in rows} == {row[5] for row in rows} == {"_"}


def test_metadata_gives_universal_tags_and_abbreviations():
    write("notes.yaml", "universal: {NN: NOUN}\nabbreviations: [zz.]")
    run("train --metadata notes.yaml", "the/DT dog/NN ./.\n")
    assert [row[1:5] for row in rows_of(run("annotate", "zz. the dog"))][::2] == [
        *(["zz.", "_", "_", "DT"], ["dog", "_", "NOUN", "NN"])
    ]
    write("notes.yaml", "universal: {NN: noun}")
    assert "not a universal tag" in error_of("train --metadata notes.yaml", "a/NN\n")


def test_lemmas_from_a_column():
    rows = "cats\tNNS\tcat\nZorp\tNP\t<unknown>\n.\tSENT\t.\n"
    run("train --lemma-column 3", rows)
    assert [row[2] for row in rows_of(run("annotate", "dogs Zorp ."))] == ["dog", "Zorp", "."]
    assert error_of("train --lemma-column 3", rows + "rats\tNNS\n").startswith("<stdin>:4: ")
    assert "holds the tags" in error_of("train --lemma-column 2", rows)


def test_no_address_is_kept():
    tagger = trained(
        treebank("at/ADP a@b/X+ ,/PUNCT Me/X me@example.org/X/Me@example.org+ ./PUNCT")
    )
    assert b"@" not in tagger.file.data


def test_models_add_up_wherever_the_sections_fall(monkeypatch):
    whole = trained(FRENCH).file.data
    monkeypatch.setattr(corpus, "SECTION_BYTES", 150)
    monkeypatch.setattr(corpus, "_SAMPLE_CHARACTERS", 1)
    assert trained(FRENCH).file.data == whole
    assert trained(FRENCH.replace("\n", "\r\n")).file.data == whole
    doubled = hmmtag.merge([trained(FRENCH)], [2]).file.data
    assert trained(f"{FRENCH}# newdoc\n{FRENCH}").file.data == doubled


def test_an_annotating_tagger_pickles():
    tagger = trained(FRENCH)
    assert tagger.annotate("du chat") == pickle.loads(pickle.dumps(tagger)).annotate("du chat")


@given(st.lists(st.tuples(*[strategies.words] * 3), min_size=1, max_size=30))
def test_a_tally_is_read_as_it_was_written(rows):
    tally = Tally.of_counter("chunks", Counter(rows)).settled()
    node = parse(write_tally("chunks", tally)).value["chunks"]
    assert dict(read_tally("chunks", node).items()) == Counter(rows)


@pytest.mark.parametrize("rows", ["0 1", "0 0 9 1", "0 0 0 0", "0 0 0 1,x"])
def test_a_damaged_tally_is_named(rows):
    model = (ROOT / "models/weather.yaml").read_text() + f"chunks:\n  names: a\n  rows: {rows}\n"
    assert "a row of chunks" in error_of(f"tag -m {write('m.yaml', model)}", "walk")


@given(
    st.lists(
        st.lists(st.tuples(strategies.words, st.booleans()), min_size=1), min_size=1, max_size=3
    )
)
@example([[("0", True), ("\u200b", True), ("e", True), ("\u0301", False)]])
def test_any_treebank_gives_a_model_that_works(sentences):
    lines = [
        "".join(
            f"{number}\t{form}\t{form[::-1]}\tX\t_\t_\t_\t_\t_\t{'SpaceAfter=No' * tied or '_'}\n"
            for number, (word, tied) in enumerate(sentence, 1)
            if (form := " ".join(word.replace('"', "'").split()))
        )
        for sentence in sentences
    ]
    tagger = trained("\n".join(lines))
    text = "The end: " + " ".join(word for sentence in sentences for word, _ in sentence)
    found = "".join(word.text for each in tagger.annotate(text) for word in each.words)
    assert "".join(found.replace("\u200b", "").split()) == "".join(
        text.replace("\u200b", "").split()
    )


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3, st.integers(1, 4)), min_size=1, max_size=8))
def test_the_fitted_weights_are_where_the_penalised_likelihood_is_flat(cases):
    a, b, yes, no = np.array(cases).T
    templates = Templates("ab", "a b")
    facts = np.array([a, b])
    found = templates.fit(facts, yes, yes + no, 0.5, sweeps=200)(templates.keys(facts)) / UNIT
    chances = np.array([1 / (1 + math.exp(-0.5 - sum(own))) for own in found.T])
    for values, weights in zip(facts, found, strict=True):
        for value, weight in zip(values, weights, strict=True):
            slope = (yes - (yes + no) * chances)[values == value].sum()
            assert slope == pytest.approx(weight, abs=0.2)


def test_raw_measures_agree_with_uds_scorer():
    trained(FRENCH).save("fr.yaml")
    gold = treebank(
        "Il/PRON voit/VERB/voir des=2 de/ADP les/DET/le ponts/NOUN/_/Number=Plur|Typo=Yes",
        "chats/NOUN des/DET du/DET+ -/PUNCT+ pont/NOUN au=2 à/ADP le/DET 3/NUM 000/NUM+ ./PUNCT",
        "¶ dit-il=2 dit/VERB il/PRON du=2+ de/ADP le/DET ./PUNCT Le/DET 12/NUM+ ./PUNCT",
    )
    text = "Il voit des ponts chats des du-pont au 3 000.\n\ndit-il du. Le 12."
    (report,) = run_json(f"evaluate --raw -m fr.yaml -f json {write('gold.conllu', gold)}")
    expected = ud_scores(gold, run("annotate -m fr.yaml", text))
    assert {name: report[name]["f1"] for name in expected} == pytest.approx(expected)
    assert 0.3 < expected["lemmas"] <= expected["words"] < 0.9


def test_raw_needs_conllu():
    assert "needs CoNLL-U" in error_of(f"evaluate --raw {TAGGED}")


def test_folds_are_each_measured_with_a_model_of_the_others():
    sentences = list(hmmtag.read_corpus(TAGGED))
    rates = [
        hmmtag.evaluate(
            hmmtag.train(sentences[:at] + sentences[at + 10 :]), sentences[at : at + 10]
        )
        for at in (0, 10, 20)
    ]
    rates = [report.accuracy for report in rates]
    (report,) = run_json(f"evaluate --folds 3 -f json {TAGGED}")
    assert [fold["accuracy"] for fold in report["by_fold"]] == rates
    assert list(report["accuracy"].values()) == pytest.approx(
        [np.mean(rates), np.std(rates, ddof=1), min(rates), max(rates)]
    )


def test_folds_of_a_segmenter_and_of_raw_text():
    assert "\nf1 " in run(f"evaluate --folds 2 {LABELLED}")
    (report,) = run_json("evaluate --folds 2 --raw -f json", FRENCH)
    assert report["lemmas"]["mean"] == 1
    assert "too few for 99 folds" in error_of(f"evaluate --folds 99 {TAGGED}")
    assert "leave out -m" in error_of(f"evaluate --folds 2 -m en-penn {TAGGED}", status=2)
    assert not Path("models").exists()
