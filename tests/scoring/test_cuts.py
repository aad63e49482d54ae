"""The segmenter's compiled scores are those of its plain formulas."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.scoring.cuts.settings import SETTINGS
from tests.scoring.cut_reference import Reference

words = st.text("山水木火", min_size=1, max_size=4)
corpora = st.lists(st.lists(words, min_size=1, max_size=6), min_size=1, max_size=12)
lines = st.text("山水木火土", min_size=1, max_size=6)

CORPUS = [line.split() for line in ["山水 木 火山", "木 火山 水", "山水 木火土", "水 木 火山"] * 2]


def worst_error(model, line, terms):
    """For each character, over all the ways to cut a line."""
    readings = model.nbest(line, 1000)
    assert len(readings) == 2 ** (len(line) - 1)
    errors = [
        abs(score - sum(terms([token.text for token in tokens]).values()))
        for tokens, score in readings
    ]
    return max(errors) / (len(line) + 1)


ROUNDING = 1 / 64


@given(corpora, lines)
def test_scores_follow_the_formulas(corpus, line):
    model = hmmtag.train(corpus, task="segment")
    assert worst_error(model, line, Reference(corpus, SETTINGS).terms) <= ROUNDING


@pytest.mark.parametrize("term", Reference(CORPUS, SETTINGS).terms(["山"]))
def test_no_term_could_go_missing_unnoticed(term):
    model, reference = hmmtag.train(CORPUS, task="segment"), Reference(CORPUS, SETTINGS)
    line = "山水木火山木"
    assert worst_error(model, line, reference.terms) <= ROUNDING
    assert worst_error(model, line, lambda words: reference.terms(words) | {term: 0}) > ROUNDING
