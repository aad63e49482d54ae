"""Training, merging and evaluating from Python."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from numbers import Integral
from typing import Any

from hmmtag.compute.files import StrPath
from hmmtag.compute.parallel import Cores
from hmmtag.errors import without_line
from hmmtag.formats import labels
from hmmtag.formats.corpus import Corpus
from hmmtag.formats.sentences import Sentences, of_pairs
from hmmtag.formats.universal import column_number
from hmmtag.loading import from_model
from hmmtag.model import merging
from hmmtag.model.counting import count
from hmmtag.model.counts import Metadata
from hmmtag.model.dictionaries import Entries, load_lexicons
from hmmtag.options import CORPUS_SHAPES, TASKS, Task
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.lines import ReadOptions
from hmmtag.tools.evaluating import (
    SegmentationReport,
    TaggingReport,
    evaluate_segmenter,
    evaluate_tagger,
)
from hmmtag.tools.training import add_up, check_alpha, keeping, train_corpus, with_lexicons

# (word, tag) pairs; for a segmenter, bare words or (character, BMES label) pairs will do.
GoldSentence = Sequence[tuple[str, str]] | Sequence[str]

_BATCH = 20_000  # sentences


def train(
    sentences: Iterable[GoldSentence],
    *,
    task: Task = "tag",
    plain: bool = False,
    alpha: float = 1.0,
    lexicons: Iterable[StrPath | Entries] = (),
) -> Tagger | Segmenter:
    """Train on lists of (word, tag) pairs or, for the task "segment", on lists of words.

    Each of `lexicons` is a word list: a file, or entries as for `with_dictionary`.
    """
    if task not in TASKS:
        raise ValueError(f'task must be "tag" or "segment", not {task!r}')
    check_alpha(alpha, plain)
    lists = load_lexicons(lexicons)
    if lists and plain:
        raise ValueError("a plain model has no word lists")
    corpus = sentences.unread if isinstance(sentences, _Pairs) else None
    if corpus and corpus.task == task == "tag":
        return from_model(train_corpus(corpus, plain, alpha, Metadata(), Cores(1, 0), lists))
    runs, sample = _runs(sentences, task), list[Sentences]()
    if lists:
        runs = keeping(runs, sample, lambda run: 5 * len(run.ids))
    model = add_up((count(run, task, plain, alpha) for run in runs), Metadata())
    return from_model(with_lexicons(model, lists, sample))


def merge(
    models: Iterable[Tagger | Segmenter], weights: Sequence[int] | None = None
) -> Tagger | Segmenter:
    """Add up the counts of some models, each multiplied by its weight."""
    models = list(models)
    weights = [1] * len(models) if weights is None else weights
    if not all(isinstance(model, Tagger | Segmenter) for model in models):
        raise TypeError("models must be Taggers or Segmenters; open a file with hmmtag.load")
    if len(weights) != len(models) or not all(
        isinstance(each, Integral) and each > 0 for each in weights
    ):
        raise ValueError("give one weight for each model, each a positive integer")
    return from_model(
        merging.merge((m.name, m.counts(), int(w)) for m, w in zip(models, weights, strict=True))
    )


def evaluate(
    model: Tagger | Segmenter, gold: Iterable[GoldSentence]
) -> TaggingReport | SegmentationReport:
    """Measure a model on gold sentences, which are as for `train`."""
    if isinstance(model, Tagger):
        return evaluate_tagger(model, _runs(gold, "tag"))
    if isinstance(model, Segmenter):
        return evaluate_segmenter(model, _runs(gold, "segment"))
    raise TypeError(f"expected a Tagger or a Segmenter, not {type(model).__name__}")


def read_corpus(
    *paths: StrPath,
    shape: str | None = None,
    task: Task | None = None,
    column: int | str | None = None,
    encoding: str = "utf-8",
) -> Iterator[list[tuple[str, str]]]:
    """The sentences of files or folders, as (word, tag) pairs. A missing tag is empty."""
    if shape not in (None, *CORPUS_SHAPES) or task not in (None, *TASKS):
        raise ValueError(f"shape must be one of {CORPUS_SHAPES}, and task one of {TASKS}")
    number = None if column is None else column_number(str(column))
    return _Pairs(Corpus(paths, ReadOptions(encoding), shape, task, number))


class _Pairs(Iterator[list[tuple[str, str]]]):
    """Until it is read from, `train` can take its corpus whole, with its lemmas and spacing."""

    def __init__(self, corpus: Corpus) -> None:
        self.unread: Corpus | None = corpus
        self._sentences = _pairs(corpus)

    def __next__(self) -> list[tuple[str, str]]:
        self.unread = None
        return next(self._sentences)


def _pairs(corpus: Corpus) -> Iterator[list[tuple[str, str]]]:
    for section in corpus:
        run = section.read()
        pairs = list(zip(run.words, run.tags, strict=True))
        tokens = map(pairs.__getitem__, run.ids.tolist())
        yield from (list(islice(tokens, length)) for length in run.lengths.tolist())


def _runs(sentences: Iterable[GoldSentence], task: Task) -> Iterator[Sentences]:
    if isinstance(sentences, str | os.PathLike):
        raise TypeError("expected sentences, not a string or a path; use hmmtag.read_corpus")
    remaining = iter(sentences)
    while batch := list(islice(remaining, _BATCH)):
        if any(isinstance(sentence, str) for sentence in batch):
            raise TypeError("a sentence must be a list of tokens, not a string")
        lists = list(map(list, batch))
        pairs = [_pair(token, task) for sentence in lists for token in sentence]
        if pairs:
            run = of_pairs(pairs, accumulate(map(len, lists)), range(len(pairs)))
            for word, tag in zip(run.words, run.tags, strict=True):
                _check_token(word, tag, task)
            if task == "segment" and all(_is_labelled(each) for tokens in lists for each in tokens):
                run = _words_of_labels(lists)
            yield run


def _is_labelled(token: Any) -> bool:
    return not isinstance(token, str) and labels.is_labelled(*token)


def _words_of_labels(sentences: list[list[Any]]) -> Sentences:
    pairs = [(character, label) for sentence in sentences for character, label in sentence]
    characters = of_pairs(pairs, accumulate(map(len, sentences)), range(len(pairs)))
    with without_line:
        return labels.join_words(characters, labels.only_b_and_i(characters.tags))


def _pair(token: object, task: Task) -> tuple[str, str]:
    if isinstance(token, str) and task == "segment":
        return token, ""
    if not isinstance(token, tuple | list) or len(token) != 2:
        hint = '; pass task="segment" for bare words' if isinstance(token, str) else ""
        raise TypeError(f"a token must be a (word, tag) pair, not {token!r}{hint}")
    return token[0], token[1] if task == "tag" else ""


def _check_token(word: object, tag: object, task: Task) -> None:
    if not isinstance(word, str) or not isinstance(tag, str):
        raise TypeError(f"a word and its tag must be strings, not {(word, tag)!r}")
    if not word.strip() or (task == "tag" and tag.split() != [tag]):
        raise ValueError(f"a word must not be blank, nor a tag be empty or spaced: {(word, tag)!r}")
