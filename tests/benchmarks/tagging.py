"""The bundled English models, word lists in taggers, and the weight of a user's corpus."""

import os
from pathlib import Path

import numpy as np
import yaml

import hmmtag
from tests import public
from tests.benchmarks.accuracy import percent
from tests.benchmarks.measuring import row, table
from tests.public import CHINESE, DAILY, DAILY_TUNING, EWT, GUM, WORD_LISTS, gold

WORDNET = Path(os.environ.get("WORDNET", "/usr/share/wordnet"))  # Debian's wordnet-base
# The Penn Chinese Treebank's tags for content words.
CONTENT_TAGS = {"NN": "NOUN", "NR": "PROPN", "VV": "VERB", "VA": "ADJ", "AD": "ADV"}


def english():
    table("English", "tested on", "tags", "the bundled model", "EWT train alone")
    for name, column in (("en-upos", "upos"), ("en-penn", "xpos")):
        models = hmmtag.load(name), hmmtag.train(gold(EWT["train"], column=column))
        for about, path in (("EWT test", EWT["test"]), ("GUM dev", GUM)):
            truth = gold(path, column=column)
            row(about, f"`{name}`", *(percent(hmmtag.evaluate(m, truth).accuracy) for m in models))


def wordnet_entries():
    """Each word with its part of speech, in the case that WordNet gives it."""
    for part in ("noun", "verb", "adj", "adv"):
        for line in (WORDNET / f"data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                fields = line.split()
                words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
                yield from ((word, part) for word in words if word.isalpha())


def word_lists():
    table("Word lists in taggers", "trained on, tested on", "list", "all", "unknown words")

    def rows(about, training, truth, lists):
        for name, lexicons in lists.items():
            report = hmmtag.evaluate(hmmtag.train(training, lexicons=lexicons), truth)
            row(about, name, percent(report.accuracy), percent(report.unknown_accuracy))

    lists = {"none": []}
    if WORDNET.is_dir():
        lists["WordNet"] = [list(wordnet_entries())]
    rows("a tenth of EWT train, EWT test", gold(EWT["train"])[::10], gold(EWT["test"]), lists)
    if not WORDNET.is_dir():
        row(
            "the same", f"WordNet is not in {WORDNET}: install wordnet-base, or set WORDNET", "", ""
        )
    daily, split = gold(DAILY), DAILY_TUNING.stop
    lists = {"none": [], "cutword": [WORD_LISTS["cutword"]]}
    lists["cutword and jieba"] = [WORD_LISTS["cutword"], WORD_LISTS["jieba"]]
    rows("People's Daily to line 17,500, the rest", daily[:split], daily[split:], lists)
    for name, lexicons in lists.items():
        agreement = on_new_chinese_words(hmmtag.train(daily, lexicons=lexicons))
        row("People's Daily, GCDT's content words in Han characters", name, "", percent(agreement))


def on_new_chinese_words(tagger):
    """Agreement, as universal tags, with the parser that tagged GCDT."""
    metadata = yaml.safe_load((public.ROOT / "models/metadata/zh-pos.yaml").read_text("utf-8"))
    truth = list(hmmtag.read_corpus(*CHINESE["GCDT"], column="xpos"))
    known, found = set(tagger.counts().symbols), tagger.tag_many(public.words_in(truth))
    return np.mean(
        [
            metadata["universal"].get(token.tag) == CONTENT_TAGS[tag]
            for sentence, tokens in zip(truth, found, strict=True)
            for (word, tag), token in zip(sentence, tokens, strict=True)
            if tag in CONTENT_TAGS and word not in known and min(word) >= "一" and word.isalpha()
        ]
    )


def merging():
    columns = ("those sentences", "EWT test")
    table("`en-upos` merged with 500 sentences of EWT dev", "their weight", *columns)
    sentences = gold(EWT["dev"])[::4][:500]
    bundled, own = hmmtag.load("en-upos"), hmmtag.train(sentences)
    for weight in (0, 1, 5, 50, 500):
        model = hmmtag.merge([bundled, own], [1, weight]) if weight else bundled
        reports = (hmmtag.evaluate(model, truth) for truth in (sentences, gold(EWT["test"])))
        row(weight or "not merged", *(percent(report.accuracy) for report in reports))
