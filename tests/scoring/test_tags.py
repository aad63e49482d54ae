"""The tagger's packed tables hold what the plain formulas say."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from hmmtag.scoring.tags.settings import TUNED
from hmmtag.scoring.tags.words import SLOTS
from hmmtag.text.dictionary import Entry
from tests.benchmarks.tuning import changed, constants
from tests.running import TAGGED
from tests.scoring.compiled_tags import CompiledTagger
from tests.scoring.tag_reference import Reference

ROUNDING = 11 / 128  # nats at each position: eleven table cells, each to the nearest 64th

WORDS = "a A the The walk Walk walks walked WALKED walking talk talks re-run 7 1,200 x2 . !"
words = st.sampled_from(WORDS.split())
tokens = st.tuples(words, st.sampled_from("UVWXYZ"))
sentences = st.builds(
    list.__add__, st.lists(tokens, min_size=1, max_size=6), st.sampled_from([[], [(".", "Z")]])
)
corpora = st.lists(sentences, min_size=1, max_size=12)
lines = st.lists(
    words | st.sampled_from(["talked", "Walks", "Zorps", "THE", "9"]), min_size=1, max_size=4
)
entries = st.tuples(words | st.just("zorp"), st.sampled_from("nvXY"), st.integers(1, 3))
other_settings = st.fixed_dictionaries(
    {name: st.sampled_from([value, value * 0.6]) for name, value in constants(TUNED).items()}
).map(lambda values: changed(TUNED, values))


def model_of(corpus, listed, alpha=1):
    lexicons = [[Entry(*entry) for entry in listed]] if listed else []
    return hmmtag.train(corpus, alpha=alpha, lexicons=lexicons).counts()


def worst_gap(compiled, reference, line):
    """Between the two scores of any of the line's best readings, in nats at each position."""
    gaps = [abs(s - reference.score(line, t)) for t, s in compiled.readings(line, 12).items()]
    return max(gaps) / (len(line) + 1)


@given(corpora, lines, other_settings, st.sampled_from([1, 0.25]), st.lists(entries, max_size=8))
def test_scores_follow_the_formulas(corpus, line, settings, alpha, listed):
    compiled = CompiledTagger(model_of(corpus, listed, alpha), settings)
    reference = Reference(corpus, settings, alpha, listed)
    for each in (line, [word for word, _ in corpus[0]]):
        assert worst_gap(compiled, reference, each) < ROUNDING


@given(corpora, words | st.just("Talked"))
def test_a_word_keeps_its_likeliest_tags(corpus, word):
    reference = Reference(corpus, TUNED)
    chances = reference.guesser.chances(word, reference.caseless([word]), opening=True)
    chances = {tag: chance * reference.lift(tag) for tag, chance in chances.items()}
    kept = [chances[reading.tokens[0].tag] for reading in hmmtag.train(corpus).nbest([word], 9)]
    best = sorted(chances.values(), reverse=True)[:SLOTS]
    assert sorted(kept, reverse=True) == pytest.approx(
        [p for p in best if p >= best[0] * TUNED.beam]
    )


@pytest.fixture(scope="module")
def sample():
    corpus = list(hmmtag.read_corpus(TAGGED))
    corpus += corpus[:3] * 5  # so that some contexts are common
    lines = [[word for word, _ in sentence] for sentence in corpus[:6]]
    lines += [line[start : start + 1] for line in lines for start in range(len(line))]
    lines += [["The", "Dog", "zorps"], ["Horses", "watched", "9"], ["can", "watching"]]
    listed = [("zorps", "VBZ", 1), ("dog", "n", 1)]
    return model_of(corpus, listed), Reference(corpus, TUNED, listed=listed), lines


@pytest.mark.parametrize("term", [None, *(n for n in constants(TUNED) if n.endswith("weight"))])
def test_taking_out_any_term_is_noticed(sample, term):
    model, reference, lines = sample
    compiled = CompiledTagger(model, changed(TUNED, {term: 0.0} if term else {}))
    assert any(worst_gap(compiled, reference, line) > ROUNDING for line in lines) == bool(term)
