"""The public corpora, and the measures of quality that the tests and the benchmark share."""

import json
import math
import os
import re
import textwrap
from collections import Counter, defaultdict
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

import hmmtag
from corpora.cedict import simplified_words

ROOT = Path(__file__).parent.parent
PUBLIC = ROOT / (os.environ.get("CORPORA") or "corpora/public")
EWT = {
    part: PUBLIC / f"ud-english-ewt/en_ewt-ud-{part}.conllu" for part in ("train", "dev", "test")
}
HUNGARIAN = {
    part: PUBLIC / f"ud-hungarian-szeged/hu_szeged-ud-{part}.conllu" for part in ("train", "dev")
}
GUM = PUBLIC / "ud-english-gum/en_gum-ud-dev.conllu"
FRENCH = {
    part: PUBLIC / f"ud-french-sequoia/fr_sequoia-ud-{part}.conllu" for part in ("train", "dev")
}
VIETNAMESE = {
    part: PUBLIC / f"ud-vietnamese-vtb/vi_vtb-ud-{part}.conllu" for part in ("train", "dev")
}
DAILY = PUBLIC / "peoples-daily-1998/199801.txt"
PKU = PUBLIC / "sighan-2005-pku/pku_test_gold.utf8"
GSD = PUBLIC / "ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu"
CHINESE = {
    "PKU test": [PKU],
    "GSDSimp dev": [GSD],
    "GCDT": sorted(PUBLIC.glob("gcdt/*.conllu")),
    "zx": [PUBLIC / "cws-domains/zx_test_gold.txt"],
    "dm": [PUBLIC / "cws-domains/dm_test_gold.txt"],
}
CMRC = PUBLIC / "cmrc-2018/cmrc2018_trial.json"
WORD_LISTS = {
    name.partition(".")[0]: PUBLIC / "word-lists" / name
    for name in ("jieba.txt", "cutword.txt", "cedict.txt.gz")
}
UNIHAN = PUBLIC / "unihan/Unihan_Variants.txt"
DAILY_TUNING = slice(15_500, 17_500)  # lines; those before train its model, and those after test


def gold(path, **options):
    return list(hmmtag.read_corpus(path, **options))


def words_in(sentences):
    return [[word for word, _ in sentence] for sentence in sentences]


def words_of(*paths, **options):
    return words_in(hmmtag.read_corpus(*paths, **options))


def chinese_words(name):
    """The gold words of each sentence of one of `CHINESE`."""
    return [["".join(w.split()) for w in s] for s in words_of(*CHINESE[name], task="segment")]


def cmrc():
    """The paragraphs, and each question with the index of its paragraph."""
    found = [p for page in json.loads(CMRC.read_bytes())["data"] for p in page["paragraphs"]]
    questions = [(qa["question"], index) for index, p in enumerate(found) for qa in p["qas"]]
    return [paragraph["context"] for paragraph in found], questions


def raw_lines(*paths):
    lines = (line for path in paths for line in path.read_text("utf-8").split("\n"))
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def spans_of(words):
    """Where words lie once all whitespace is gone."""
    return list(pairwise(accumulate((len("".join(word.split())) for word in words), initial=0)))


def span_f1(truth, found):
    """Of two lists of sentences, each a list of words."""
    pairs = [(set(spans_of(a)), set(spans_of(b))) for a, b in zip(truth, found, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def crossing_errors(truth, found):
    """For each 1,000 gold words, the found words that hold a gold boundary and have an end that
    is none. Word standards differ mostly in how finely they cut, which this does not count.

    >>> crossing_errors([["ab", "cd"]], [["abcd"]]), crossing_errors([["ab", "cd"]], [["abc", "d"]])
    (0.0, 500.0)
    """
    errors = 0
    for right, given in zip(truth, found, strict=True):
        bounds = {0, *(end for _, end in spans_of(right))}
        errors += sum(
            not {start, end} <= bounds and not bounds.isdisjoint(range(start + 1, end))
            for start, end in spans_of(given)
        )
    return 1000 * errors / sum(map(len, truth))


def bm25_ranks(cut_many, paragraphs, questions, k1=1.2, b=0.75):
    """The rank of each question's paragraph, from 1, where a tie counts against it.

    `cut_many` gives the words of both. As in a search engine, signs and case are dropped.
    """

    def terms(texts):
        return [[w.lower() for w in ws if any(map(str.isalnum, w))] for ws in cut_many(texts)]

    documents = terms(paragraphs)
    lengths = np.array([len(document) for document in documents])
    damping = k1 * (1 - b + b * lengths / lengths.mean())
    counts = defaultdict(Counter)
    for index, document in enumerate(documents):
        for term in document:
            counts[term][index] += 1
    ranks = []
    for query, (_, right) in zip(terms([text for text, _ in questions]), questions, strict=True):
        scores = np.zeros(len(documents))
        for term in filter(counts.__contains__, query):
            holders, times = np.array(list(counts[term].items())).T
            rarity = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
            scores[holders] += rarity * times * (k1 + 1) / (times + damping[holders])
        ranks.append(np.count_nonzero(scores >= scores[right]))
    return np.array(ranks)


def tag_accuracy(truth, found):
    """Of tagged sentences and lists of tags."""
    rows = zip(truth, found, strict=True)
    return np.mean([a[1] == b for pairs, tags in rows for a, b in zip(pairs, tags, strict=True)])


def respelled(sentences, change):
    return [[(change(word), tag) for word, tag in sentence] for sentence in sentences]


def five_a_line(sentences):
    groups = (sentences[start : start + 5] for start in range(0, len(sentences), 5))
    return [[token for sentence in group for token in sentence] for group in groups]


def judged(model, sentences):
    """Each token's confidence, and whether it is right."""
    words = words_in(sentences)
    if isinstance(model, hmmtag.Tagger):
        rows = list(model.tag_many(words, confidence=True))
        right = [
            token.tag == tag
            for row, sentence in zip(rows, sentences, strict=True)
            for token, (_, tag) in zip(row, sentence, strict=True)
        ]
    else:
        rows = list(model.tokenize_many(map("".join, words), confidence=True))
        right = [
            (token.start, token.end) in spans
            for row, spans in zip(rows, map(set, map(spans_of, words)), strict=True)
            for token in row
        ]
    return np.array([token.confidence for row in rows for token in row]), np.array(right)


def calibration_error(confidence, right):
    """Expected calibration error, over ten bins of equal width."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(right)


def chinese_lists():
    """The word lists of `zh-seg`, as `train` takes them."""
    return [WORD_LISTS["jieba"], WORD_LISTS["cutword"], simplified_words(WORD_LISTS["cedict"])]


def paragraphs_of(path):
    """The text of each paragraph of a treebank."""
    parts = re.split(r"(?m)^# new(?:par|doc)\b.*", path.read_text("utf-8"))
    return [text for part in parts if (text := "".join(map(_typed, part.split("\n\n"))).strip())]


def _typed(sentence):
    """With the space after it, unless its last token says that there is none."""
    text = "".join(re.findall(r"(?m)^# text = ?(.*)", sentence))
    return text + " " * ("SpaceAfter=No" not in sentence.strip().rpartition("\n")[2])


def saved_three_ways(paragraphs):
    wrap = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False).fill
    return {
        "blank lines between paragraphs": "\n\n".join(paragraphs),
        "a paragraph on each line": "\n".join(paragraphs),
        "wrapped at 72 columns": "\n\n".join(map(wrap, paragraphs)),
    }


def sentence_f1(tagger, text, truth):
    return span_f1([truth], [[sentence.text for sentence in tagger.annotate(text)]])
