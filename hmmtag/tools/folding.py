"""Cross-validation: each part of a corpus is measured with a model of the other parts."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import offsets_of
from hmmtag.errors import HmmtagError
from hmmtag.formats.corpus import Corpus, Section
from hmmtag.formats.sentences import Sentences, concatenate
from hmmtag.loading import from_model
from hmmtag.model.counting import count
from hmmtag.model.counts import Metadata
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.text.dictionary import Dictionary
from hmmtag.tools.comparing import evaluate_raw, read_treebanks
from hmmtag.tools.evaluating import evaluate_segmenter, evaluate_tagger
from hmmtag.tools.tallying import tally_sections
from hmmtag.tools.training import add_up

_AFTER_BLANK_LINE = re.compile(r"(?<=\n\n)(?=[^\n])")


class Spread(NamedTuple):
    """Of one rate, over the folds that have it."""

    mean: float
    standard_deviation: float
    lowest: float
    highest: float


def cross_validate(
    corpus: Corpus, folds: int, plain: bool, raw: bool, dictionary: Dictionary | None = None
) -> list[dict[str, float | None]]:
    """The rates of each fold. A fold is consecutive sentences, so that few documents are split."""
    sections = list(corpus)
    runs = _divide(concatenate([section.read() for section in sections]), folds)
    if not raw:
        models = [count(run, corpus.task, plain) for run in runs]
    else:
        list(read_treebanks(sections))  # so that a fault is named with its true line
        parts = list(_treebank_folds(sections, folds))
        tallied = (tally_sections([(section, "") for section in part], None) for part in parts)
        models = [
            replace(count(concatenate(own), "tag", plain), tallies=tallies)
            for own, tallies in tallied
        ]
    rates = []
    for index, run in enumerate(runs):
        analyser = from_model(add_up(models[:index] + models[index + 1 :], Metadata()))
        analyser = analyser.obeying(dictionary)
        if isinstance(analyser, Segmenter):
            report = evaluate_segmenter(analyser, [run])._asdict()
        elif raw:
            measures = evaluate_raw(analyser, list(read_treebanks(parts[index])))._asdict()
            report = {name: measure.f1 for name, measure in measures.items()}
        else:
            report = evaluate_tagger(analyser, [run])._asdict()
        rates.append({name: v for name, v in report.items() if isinstance(v, float | None)})
    return rates


def spreads(rates: list[dict[str, float | None]]) -> dict[str, Spread]:
    found = {name: [v for fold in rates if (v := fold[name]) is not None] for name in rates[0]}
    return {
        name: Spread(
            statistics.fmean(values),
            statistics.stdev(values) if len(values) > 1 else 0.0,
            min(values),
            max(values),
        )
        for name, values in found.items()
        if values
    }


def _bounds(sentences: int, folds: int) -> Iterator[tuple[int, int]]:
    if sentences < folds:
        raise HmmtagError(f"the corpus has {sentences:,} sentences, too few for {folds:,} folds")
    return pairwise(sentences * fold // folds for fold in range(folds + 1))


def _divide(whole: Sentences, folds: int) -> list[Sentences]:
    offsets, runs = offsets_of(whole.lengths), []
    for first, stop in _bounds(len(whole.lengths), folds):
        tokens = slice(offsets[first], offsets[stop])
        used, ids = np.unique(whole.ids[tokens], return_inverse=True)
        words, tags = ([each[at] for at in used.tolist()] for each in (whole.words, whole.tags))
        runs.append(Sentences(words, tags, ids, whole.lengths[first:stop], whole.lines[tokens]))
    return runs


def _treebank_folds(sections: list[Section], folds: int) -> Iterator[list[Section]]:
    """The same for CoNLL-U as it is written. A fold has a section for each of its files."""
    sentences = [
        (section, text)
        for section in sections
        for text in _AFTER_BLANK_LINE.split(section.block.text)
        if "\t" in text
    ]
    for first, stop in _bounds(len(sentences), folds):
        fold = []
        for _, alike in groupby(sentences[first:stop], lambda each: each[0].block.source):
            owners, texts = zip(*alike, strict=True)
            fold.append(owners[0]._replace(block=owners[0].block._replace(text="".join(texts))))
        yield fold
