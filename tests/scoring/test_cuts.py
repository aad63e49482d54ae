"""The segmenter's compiled scores are those of its plain formulas."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.model.counts import TRUST_SHAPE
from hmmtag.model.writing import dump
from hmmtag.scoring.cuts.listing import SOURCES
from hmmtag.scoring.cuts.settings import SETTINGS
from tests.running import write
from tests.scoring.cut_reference import Reference, listed_terms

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


def with_random_trust(corpus, lists):
    """A model, and the terms of its score."""
    entries = [[hmmtag.Entry(w, None, count) for w, count in x.items()] for x in lists.values()]
    counts = hmmtag.train(corpus, task="segment", lexicons=entries).counts()
    random = np.random.default_rng(0)
    trust = {name: random.uniform(-3, 3, TRUST_SHAPE).round(2) for name in [*SOURCES, *lists]}
    lexicons = [x._replace(trust=trust[n]) for x, n in zip(counts.lexicons, lists, strict=True)]
    counts = replace(counts, lexicons=lexicons, trust={name: trust[name] for name in SOURCES})
    letters = "".join(word for each in lists.values() for word in each if len(word) > 1)
    reference, known = Reference(corpus, SETTINGS, letters), {*letters, *counts.symbols}
    lists = {name: {w: n for w, n in x.items() if w[0] in known} for name, x in lists.items()}

    def terms(words):
        return reference.terms(words) | listed_terms(words, counts.words, lists, trust)

    return hmmtag.load(write("listed.yaml", dump(counts))), terms


@given(corpora, st.text("山水木火土", min_size=1, max_size=8), st.data())
def test_scores_with_word_lists_follow_the_formulas(corpus, line, data):
    pieces = st.sampled_from([line[a:b] for b in range(len(line) + 1) for a in range(b)])
    listed = st.dictionaries(pieces | words, st.sampled_from([None, 0, 1, 5, 10**6]), min_size=1)
    model, terms = with_random_trust(corpus, {"one": data.draw(listed), "two": data.draw(listed)})
    assert worst_error(model, line, terms) <= 4 * ROUNDING


@pytest.mark.parametrize("source", [*SOURCES, "list"])
def test_no_source_could_go_missing_unnoticed(source):
    model, terms = with_random_trust(CORPUS, {"list": {"水木": 3, "水木火山木": 20}})
    line = "山水木火山木"
    assert worst_error(model, line, terms) <= 4 * ROUNDING
    assert worst_error(model, line, lambda words: terms(words) | {source: 0}) > 4 * ROUNDING
