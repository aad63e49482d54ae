"""The public corpora, and the measures of quality that the tests and the benchmark share."""

import os
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

import hmmtag

ROOT = Path(__file__).parent.parent
PUBLIC = ROOT / (os.environ.get("CORPORA") or "corpora/public")
EWT = {
    part: PUBLIC / f"ud-english-ewt/en_ewt-ud-{part}.conllu" for part in ("train", "dev", "test")
}
HUNGARIAN = {
    part: PUBLIC / f"ud-hungarian-szeged/hu_szeged-ud-{part}.conllu" for part in ("train", "dev")
}
DAILY = PUBLIC / "peoples-daily-1998/199801.txt"
PKU = PUBLIC / "sighan-2005-pku/pku_test_gold.utf8"
GSD = PUBLIC / "ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu"
UNIHAN = PUBLIC / "unihan/Unihan_Variants.txt"
DAILY_TUNING = slice(15_500, 17_500)  # lines; those before train its model, and those after test


def gold(path, **options):
    return list(hmmtag.read_corpus(path, **options))


def words_of(*paths, **options):
    return [[word for word, _ in sentence] for sentence in hmmtag.read_corpus(*paths, **options)]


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
    words = [[word for word, _ in sentence] for sentence in sentences]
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
