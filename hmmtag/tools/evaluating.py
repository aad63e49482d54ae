"""Measuring a tagger or a segmenter against gold sentences."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import offsets_of
from hmmtag.errors import HmmtagError
from hmmtag.formats.sentences import Sentences
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.text import Text

_CONFUSIONS = 10


class TagScore(NamedTuple):
    tag: str
    gold: int
    predicted: int
    precision: float | None
    recall: float | None
    f1: float | None


class Confusion(NamedTuple):
    gold: str
    predicted: str
    tokens: int


class TaggingReport(NamedTuple):
    """Rates are from 0 to 1, or None with nothing to count. A word is known if seen as written."""

    sentences: int
    tokens: int
    unknown_tokens: int
    accuracy: float | None
    known_accuracy: float | None
    unknown_accuracy: float | None
    tags: list[TagScore]
    confusions: list[Confusion]


class SegmentationReport(NamedTuple):
    """A word is right if it starts and ends where a gold word does."""

    sentences: int
    words: int
    predicted_words: int
    unknown_words: int
    precision: float | None
    recall: float | None
    f1: float | None
    unknown_recall: float | None


def evaluate_tagger(tagger: Tagger, gold: Iterable[Sentences]) -> TaggingReport:
    vocabulary = set(tagger.counts().symbols)
    outcomes: Counter[tuple[str, str, bool]] = Counter()  # gold, predicted, known
    sentences = 0
    for run in gold:
        if not len(run.ids):
            continue
        try:
            analysis = tagger.analyse(*Text.of_words(_by_sentence(run.spelled_out(), run)))
        except HmmtagError as error:
            _check_tags(tagger, Counter(run.tags))
            raise _in_sentence(error, sentences) from None
        assert analysis.tags is not None
        width = len(analysis.tag_set)
        keys, counts = np.unique(run.ids * width + analysis.tags, return_counts=True)
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            entry, tag = divmod(key, width)
            outcomes[
                run.tags[entry], analysis.tag_set[tag].name, run.words[entry] in vocabulary
            ] += count
        sentences += len(run.lengths)

    pairs: Counter[tuple[str, str]] = Counter()
    in_gold: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    seen, right = [0, 0], [0, 0]  # unknown words, known words
    for (truth, guess, known), count in sorted(outcomes.items()):
        pairs[truth, guess] += count
        in_gold[truth] += count
        predicted[guess] += count
        seen[known] += count
        right[known] += count * (truth == guess)
    _check_tags(tagger, in_gold)
    tags = [
        TagScore(
            tag,
            in_gold[tag],
            predicted[tag],
            *_rates(pairs[tag, tag], predicted[tag], in_gold[tag]),
        )
        for tag in sorted(in_gold | predicted, key=lambda tag: (-in_gold[tag], tag))
    ]
    confusions = [Confusion(a, b, count) for (a, b), count in pairs.most_common() if a != b]
    return TaggingReport(
        sentences,
        sum(seen),
        seen[False],
        _ratio(sum(right), sum(seen)),
        _ratio(right[True], seen[True]),
        _ratio(right[False], seen[False]),
        tags,
        confusions[:_CONFUSIONS],
    )


def evaluate_segmenter(segmenter: Segmenter, gold: Iterable[Sentences]) -> SegmentationReport:
    vocabulary = segmenter.counts().words
    sentences = words = predicted = right = unknown = unknown_right = 0
    for run in gold:
        if not len(run.ids):
            continue
        run = run._replace(words=["".join(word.split()) for word in run.words])
        text = Text.of_lines(list(map("".join, _by_sentence(run.spelled_out(), run))))
        lengths = np.array(list(map(len, run.words)))[run.ids]
        starts = offsets_of(lengths)[:-1] + np.arange(len(run.lengths)).repeat(run.lengths)
        try:
            found = segmenter.analyse(text).spans
        except HmmtagError as error:
            raise _in_sentence(error, sentences) from None
        end_from = np.zeros(len(text), np.int64)
        end_from[found.starts] = found.ends
        matched = end_from[starts] == starts + lengths
        is_unknown = np.array([word not in vocabulary for word in run.words])[run.ids]
        sentences += len(run.lengths)
        words += len(starts)
        predicted += len(found.starts)
        right += int(matched.sum())
        unknown += int(is_unknown.sum())
        unknown_right += int((matched & is_unknown).sum())
    if not words:
        raise HmmtagError("the corpus is empty")
    rates = _rates(right, predicted, words)
    return SegmentationReport(
        sentences, words, predicted, unknown, *rates, _ratio(unknown_right, unknown)
    )


def _in_sentence(error: HmmtagError, earlier: int) -> HmmtagError:
    return HmmtagError(f"gold sentence {earlier + (error.line or 0) + 1}: {error.message}")


def _check_tags(tagger: Tagger, in_gold: Counter[str]) -> None:
    if not in_gold:
        raise HmmtagError("the corpus is empty")
    foreign = Counter({tag: count for tag, count in in_gold.items() if tag not in tagger.card.tags})
    if 2 * foreign.total() > in_gold.total():
        examples = ", ".join(tag for tag, _ in foreign.most_common(3))
        raise HmmtagError(
            f"most gold tags ({examples}, ...) are not those of {tagger.name}; "
            "choose another model with -m, or another --column"
        )


def _by_sentence(words: list[str], run: Sentences) -> list[list[str]]:
    return [words[start:end] for start, end in pairwise(offsets_of(run.lengths).tolist())]


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _rates(
    right: int, predicted: int, gold: int
) -> tuple[float | None, float | None, float | None]:
    return _ratio(right, predicted), _ratio(right, gold), _ratio(2 * right, predicted + gold)
