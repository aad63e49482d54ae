"""Today's Chinese beside jieba: words, search, user dictionaries, and what they cost."""

from collections import Counter
from functools import partial
from itertools import groupby

import jieba
import numpy as np
import rjieba
from sklearn.linear_model import LogisticRegression

import hmmtag
from hmmtag.options import MIN_COUNT
from hmmtag.segmenting.discovering import Discovery, Evidence
from hmmtag.text.text import Text
from tests import public
from tests.benchmarks import inputs
from tests.benchmarks.accuracy import percent
from tests.benchmarks.measuring import HMMTAG, peak_megabytes, peer, row, seconds, shown, table
from tests.public import CHINESE, DAILY, DAILY_TUNING, WORD_LISTS, chinese_words

BOTH_MEASURES = "word F1 (crossing errors in 1,000 words)"


def measured(truth, cut_many):
    found = list(cut_many(map("".join, truth)))
    return f"{percent(public.span_f1(truth, found))} ({public.crossing_errors(truth, found):.2f})"


def words():
    table(f"Chinese: {BOTH_MEASURES}", "text", "`zh-seg`", "jieba", "rjieba")
    cutters = [
        hmmtag.load("zh-seg").segment_many,
        partial(map, jieba.lcut),
        partial(map, rjieba.cut),
    ]
    for name in CHINESE:
        row(name, *map(partial(measured, chinese_words(name)), cutters))
    brackets = {"-LSB-": "[", "-RSB-": "]"}  # as a parser spelled them, which no real text does
    truth = [[brackets.get(word, word) for word in words] for words in chinese_words("GCDT")]
    row("GCDT, with its brackets restored", *map(partial(measured, truth), cutters))


def search():
    table("BM25 on the CMRC 2018 trial set", "words from", "% first", "mean reciprocal rank")
    segment_many = hmmtag.load("zh-seg").segment_many
    for name, cut_many in {
        "`segment --search`": partial(segment_many, search=True),
        "`segment`": segment_many,
        "jieba, search mode": partial(map, jieba.lcut_for_search),
        "jieba": partial(map, jieba.lcut),
        "rjieba, search mode": partial(map, rjieba.cut_for_search),
        "rjieba": partial(map, rjieba.cut),
    }.items():
        ranks = public.bm25_ranks(cut_many, *public.cmrc())
        row(name, percent((ranks == 1).mean()), f"{(1 / ranks).mean():.4f}")


def dictionaries():
    kinds = ("its new words", "its longer words", "all its words", "jieba's dictionary")
    columns = (column for kind in kinds for column in (kind, "forced"))
    table(f"User dictionaries: {BOTH_MEASURES}", "text", "no dictionary", *columns)
    segmenter = hmmtag.load("zh-seg")
    known = segmenter.counts().words
    large = [segmenter.with_dictionary(WORD_LISTS["jieba"], force=f) for f in (False, True)]
    for name in CHINESE:
        truth = chinese_words(name)
        own = sorted({word for sentence in truth for word in sentence})
        chosen = [word for word in own if word not in known], [w for w in own if len(w) > 1], own
        small = [segmenter.with_dictionary(entries=x, force=f) for x in chosen for f in (0, 1)]
        row(name, *(measured(truth, each.segment_many) for each in (segmenter, *small, *large)))


def discovery():
    table(f"`discover` as `-u`: {BOTH_MEASURES}", "text", "words found", "before", "after")
    segmenter = hmmtag.load("zh-seg")
    for name in CHINESE:
        truth = chinese_words(name)
        found = segmenter.discover(map("".join, truth))
        both = segmenter, segmenter.with_dictionary(entries=found)
        row(name, len(found), *(measured(truth, each.segment_many) for each in both))


def discovery_weights():
    """Where `WEIGHTS` come from: a logistic regression on GCDT and on unseen People's Daily."""
    daily = public.gold(DAILY)
    lists = public.chinese_lists()
    earlier = hmmtag.train(daily[: DAILY_TUNING.start], task="segment", lexicons=lists)
    rows, right, sizes = [], [], []
    for segmenter, truth in (
        (hmmtag.load("zh-seg"), chinese_words("GCDT")),
        (earlier, list(map(with_whole_names, daily[DAILY_TUNING]))),
    ):
        reader, counts = Discovery(segmenter), Counter(word for words in truth for word in words)
        reader.read(Text.of_lines(list(map("".join, truth))))
        found = reader.candidates(MIN_COUNT)
        cut = found.whole < found.counts
        as_words = np.array([counts[word] for word in found.text.words(found.spans)])
        rows.append(np.transpose(reader.evidence(found))[cut])
        right.append((2 * as_words > found.counts)[cut])
        sizes.append(np.sqrt(found.counts[cut]))
    fit = LogisticRegression(C=0.1, fit_intercept=False, solver="newton-cholesky")
    fit.fit(*map(np.concatenate, (rows, right, sizes)))
    table("The weights of `discover`", *Evidence._fields)
    row(*fit.coef_[0].round(2))


def with_whole_names(sentence):
    """The words, with each surname joined to its given name."""
    words = []
    for tag, run in groupby(sentence, key=lambda token: token[1]):
        run = [word for word, _ in run]
        words += ["".join(run)] if tag == "nr" and len(run) == 2 else run
    return words


def costs():
    table("What Chinese costs", "work", "hmmtag", "peak MB", "peer", "its time", "ratio")
    inputs.save("zh100.txt", inputs.unseen_chinese(), 100)
    inputs.save("cedict.txt", public.chinese_lists()[-1], end="\t\n")
    lists = " ".join(f"--lexicon '{path}'" for path in [*public.chinese_lists()[:-1], "cedict.txt"])
    for about, command in {
        "`discover`, 100 MB": f"{HMMTAG} discover zh100.txt",
        "`train` with the lists": f"{HMMTAG} train --task segment '{DAILY}' {lists} -o lists.yaml",
    }.items():
        (taken,) = seconds(command, runs=1, warm_up=False)
        row(about, shown(taken), f"{peak_megabytes(command, 'pss'):.0f}", "", "", "")
    fresh = "HMMTAG_CACHE=$(mktemp -d ./cache.XXXXXX) TMPDIR=$(mktemp -d ./cache.XXXXXX)"
    for arguments in ("segment", "segment --search"):
        command = f"{fresh} {HMMTAG} {arguments} zh1.txt"
        ours, theirs = seconds(command, f"{fresh} {peer('cut.py', 'jieba')} < zh1.txt")
        cells = shown(ours), f"{peak_megabytes(command, 'pss'):.0f}", "jieba", shown(theirs)
        row(f"first run of `{arguments}`", *cells, f"{theirs / ours:.2f}x")
