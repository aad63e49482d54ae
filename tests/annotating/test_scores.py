"""The scores of readings, beside their plain formulas."""

import math
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hmmtag
from tests.running import write
from tests.treebanks import treebank

WEIGHTS = (0.6, 0.3, 0.6, 0.6)

words = st.text("ab", min_size=1, max_size=2)
sentences = st.lists(st.tuples(words, st.sampled_from("123")), min_size=1, max_size=5)


def chances(tokens, word):
    """Of each label, along the chain from the tag to the whole word."""
    uses = Counter(each for each, _ in tokens)

    def step(before, matches, share, strength):
        counts = Counter()
        for each, label in tokens:
            if matches(each):
                counts[label] += share(each)
        extra = strength(counts)
        total = counts.total() + extra
        return {each: (counts[each] + extra * before.get(each, 0)) / total for each in "123"}

    found = step({}, bool, lambda each: 1 / uses[each], lambda _: 0)
    for length in range(len(word) + 1):
        ending = word[len(word) - length :]
        alike = {each for each in uses if each.endswith(ending)}
        if not alike or len(uses) == 1:
            break
        found = step(found, alike.__contains__, lambda each: 1 / uses[each], lambda c: 2 * len(c))
        if len(alike) == 1:
            break
    return step(found, word.__eq__, lambda _: 1, lambda _: 1) if word in uses else found


def neighbours(sentence, index):
    edge = ("", "")
    before, after = [edge, *sentence, edge][index : index + 3 : 2]
    return before[1], after[1], before[0], after[0]


@given(st.lists(sentences, min_size=1, max_size=6), st.lists(words, min_size=1, max_size=4))
def test_the_label_with_the_best_score_is_chosen(corpus, line):
    tokens = [token for sentence in corpus for token in sentence]
    around = [(s[at][1], neighbours(s, at)) for s in corpus for at in range(len(s))]
    own = [chances(tokens, word) for word in line]
    ranked = [sorted(each.values()) for each in own]
    if any(math.isclose(*each[-2:], rel_tol=1e-4) for each in ranked):
        return  # a tie leaves the neighbours' labels open
    draft = [(word, max(each, key=each.get)) for word, each in zip(line, own, strict=True)]

    def score(index, label):
        share = sum(each == label for _, each in tokens) / len(tokens)
        total = math.log(own[index][label])
        for place, value in enumerate(neighbours(draft, index)):
            met = [each for each, others in around if others[place] == value]
            total += WEIGHTS[place] * math.log((met.count(label) + 0.3) / (len(met) * share + 0.3))
        return total

    text = treebank(*(" ".join(f"{w}/X/_/A={label}" for w, label in s) for s in corpus))
    tagger = hmmtag.train(hmmtag.read_corpus(write("corpus.conllu", text)))
    found = [word for sentence in tagger.annotate(" ".join(line)) for word in sentence.words]
    if len(tagger.annotate(" ".join(line))) == 1:
        for index, word in enumerate(found):
            best = max(score(index, label) for label in "123" if own[index][label])
            assert score(index, word.features["A"]) == pytest.approx(best, abs=1e-4)
