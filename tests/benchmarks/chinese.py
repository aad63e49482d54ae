"""Today's Chinese beside jieba: words, search, user dictionaries, and what they cost."""

from functools import partial

import jieba
import rjieba

import hmmtag
from tests import public
from tests.benchmarks import inputs
from tests.benchmarks.accuracy import percent
from tests.benchmarks.measuring import HMMTAG, peak_megabytes, peer, row, seconds, shown, table
from tests.public import CHINESE, WORD_LISTS, chinese_words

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
    columns = ("no dictionary", "its own words", "forced", "jieba's dictionary", "forced")
    table(f"User dictionaries: {BOTH_MEASURES}", "text", *columns)
    segmenter = hmmtag.load("zh-seg")
    large = [segmenter.with_dictionary(WORD_LISTS["jieba"], force=f) for f in (False, True)]
    for name in CHINESE:
        truth = chinese_words(name)
        own = sorted({word for sentence in truth for word in sentence if len(word) > 1})
        small = [segmenter.with_dictionary(entries=own, force=f) for f in (False, True)]
        row(name, *(measured(truth, each.segment_many) for each in (segmenter, *small, *large)))


def costs():
    table("What Chinese costs", "work", "hmmtag", "peak MB", "peer", "its time", "ratio")
    lines = ["".join(words) for name in CHINESE for words in chinese_words(name)]
    inputs.save("modern.txt", lines + public.cmrc()[0], 55)
    inputs.save("short.txt", lines[:1])
    fresh = "HMMTAG_CACHE=$(mktemp -d ./cache.XXXXXX) TMPDIR=$(mktemp -d ./cache.XXXXXX)"
    for about, setting, options, other, path in (
        ("`segment`, 55 MB", "", "", "rjieba", "modern.txt"),
        ("`segment --search`, 55 MB", "", "--search", "rjieba.search", "modern.txt"),
        ("first run of `segment`", fresh, "", "jieba", "short.txt"),
        ("first run of `segment --search`", fresh, "--search", "jieba", "short.txt"),
    ):
        command = f"{setting} {HMMTAG} segment {options} {path}"
        ours, theirs = seconds(command, f"{setting} {peer('cut.py', other)} < {path}")
        memory = f"{peak_megabytes(command, 'pss'):.0f}"
        row(about, shown(ours), memory, other, shown(theirs), f"{theirs / ours:.2f}x")
