"""python -m tests.benchmarks.tuning [SCORER...] searches a scorer's settings on the tuning splits.

It tries each constant a little lower and a little higher, and keeps a change that helps. For each
it prints the best value, and what it is worth in points on every split: what is lost when a weight
is 0, or when any other constant is halved. Copy the values that you want into its `settings.py`.
"""

import argparse
from functools import lru_cache, partial
from statistics import fmean

import numpy as np

import hmmtag
from hmmtag.scoring.cuts.compiling import compile_segmenter
from hmmtag.scoring.cuts.scorer import ContextScorer
from hmmtag.scoring.cuts.settings import SETTINGS
from hmmtag.scoring.tags import settings as tag_settings
from tests.public import (
    DAILY,
    DAILY_TUNING,
    EWT,
    FRENCH,
    GUM,
    HUNGARIAN,
    VIETNAMESE,
    chinese_words,
    gold,
    span_f1,
    words_in,
    words_of,
)
from tests.scoring.compiled_tags import CompiledTagger

STEP = 1.25
LEAST_GAIN = 0.01  # points, in the mean over the splits; less is noise
MOST = {
    "discount": 0.95,
    "share": 0.95,
    "discount_1": 0.95,
    "discount_2": 1.95,
}  # by the end of a constant's name


def constants(settings, prefix=""):
    """The floats of a NamedTuple, and of those within it, as {"outer.inner": value}."""
    found = {}
    for name, value in settings._asdict().items():
        if hasattr(value, "_asdict"):
            found |= constants(value, f"{prefix}{name}.")
        elif isinstance(value, float):
            found[prefix + name] = value
    return found


def changed(settings, values):
    """A copy with these values, which are named as by `constants`."""
    for name, value in values.items():
        outer, _, inner = name.partition(".")
        new = changed(getattr(settings, outer), {inner: value}) if inner else value
        settings = settings._replace(**{outer: new})
    return settings


def nearby(name, value):
    most = next((most for ending, most in MOST.items() if name.endswith(ending)), np.inf)
    return [float(f"{min(value * factor, most):.3g}") for factor in (STEP, 1 / STEP) if value]


def tune(settings, splits, only=""):
    """`splits` maps a name to a function from settings to a percentage. Returns the best found."""

    def measure(settings):
        return np.array([split(settings) for split in splits.values()])

    def row(*cells):
        print("|", " | ".join(cells), "|", flush=True)

    best = measure(settings)
    row("constant", "now", "best", *splits)
    row(*["---"] * (3 + len(splits)))
    row("all, before", "", "", *map("{:.2f}".format, best))
    for name, before in constants(settings).items():
        if only not in name:
            continue
        value = before
        for other in nearby(name, before):
            scores = measure(trial := changed(settings, {name: other}))
            if fmean(scores - best) >= LEAST_GAIN:
                settings, best, value = trial, scores, other
                break
        without = measure(changed(settings, {name: 0.0 if name.endswith("weight") else value / 2}))
        row(name, f"{before:.3g}", f"{value:.3g}", *map("{:+.2f}".format, best - without))
    row("all, after", "", "", *map("{:.2f}".format, best))
    return settings


def tagging_split(training, truth):
    model = hmmtag.train(training).counts()
    words = words_in(truth)
    tags = np.array([tag for sentence in truth for _, tag in sentence])
    return lambda settings: 100 * np.mean(CompiledTagger(model, settings).best_tags(words) == tags)


def last_tenth(path):
    sentences = gold(path)
    return tagging_split(sentences[: -len(sentences) // 10], sentences[-len(sentences) // 10 :])


def tagger():
    ewt, dev, daily = gold(EWT["train"]), gold(EWT["dev"]), gold(DAILY)
    return tag_settings.TUNED, {
        "EWT": tagging_split(ewt, dev),
        "EWT, Penn": tagging_split(*(gold(EWT[part], column="xpos") for part in ("train", "dev"))),
        "a tenth of EWT": tagging_split(ewt[::10], dev),
        "GUM": tagging_split(ewt, gold(GUM)),
        "Hungarian": last_tenth(HUNGARIAN["train"]),
        "French": last_tenth(FRENCH["train"]),
        "Vietnamese": last_tenth(VIETNAMESE["train"]),
        "Chinese": tagging_split(daily[: DAILY_TUNING.start], daily[DAILY_TUNING]),
    }


def segmenter():
    """On the counts alone: the weights of word lists are learned on top of these."""
    daily = words_of(DAILY)
    model = hmmtag.train(daily[: DAILY_TUNING.start], task="segment")
    counts = model.counts()

    @lru_cache(1)
    def scorer(settings):
        return ContextScorer(*compile_segmenter(counts, settings))

    def f1(truth, settings):
        model.scorer = scorer(settings)
        return 100 * span_f1(truth, list(model.segment_many(map("".join, truth))))

    sets = {"People's Daily": daily[DAILY_TUNING]}
    sets |= {name: chinese_words(name) for name in ("GCDT", "zx", "dm")}
    return SETTINGS, {name: partial(f1, truth) for name, truth in sets.items()}


SCORERS = {"tagger": tagger, "segmenter": segmenter}  # each gives its settings and its splits

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorers", nargs="*", help=f"any of {', '.join(SCORERS)}; all by default")
    parser.add_argument("--only", default="", help="only the constants with this in their names")
    options = parser.parse_args()
    for scorer in options.scorers or SCORERS:
        print(f"\n## The {scorer}\n")
        tune(*SCORERS[scorer](), options.only)
