"""Annotating a treebank's own text, and scoring the result as the CoNLL 2018 shared task did."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.annotating.documents import annotate_page, in_pages
from hmmtag.compute.arrays import offsets_of
from hmmtag.errors import HmmtagError
from hmmtag.formats.corpus import Section
from hmmtag.formats.passages import cut_text
from hmmtag.formats.treebank import Treebank, read_treebank
from hmmtag.formats.universal import Column, universal_features
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.characters import VISIBLE, has
from hmmtag.text.division import NONE, Division, closes
from hmmtag.text.text import Text, string_of


class Measure(NamedTuple):
    gold: int
    predicted: int
    right: int
    precision: float
    recall: float
    f1: float


class RawReport(NamedTuple):
    """A word's tags and lemma can be right only if the word is."""

    tokens: Measure
    sentences: Measure
    words: Measure
    upos: Measure
    xpos: Measure
    features: Measure
    lemmas: Measure


class _Word(NamedTuple):
    start: int  # of its token, in the text without its whitespace
    end: int
    shares_token: bool
    form: str  # in lower case
    said: tuple[str, ...]  # its UPOS, XPOS, universal features and lemma


class _Side:
    """The gold or the predicted words."""

    def __init__(self) -> None:
        self.words: list[_Word] = []
        self.sentences: list[tuple[int, int]] = []
        self._size = 0

    def add(self, words: Division, *columns: Sequence[str]) -> None:
        places = offsets_of(has(Text(words.text.string).kinds, VISIBLE)) + self._size
        self._size = int(places[-1])
        self.sentences += zip(
            *places[np.array(words.stretches(words.opens_sentence))].tolist(), strict=True
        )
        tokens = places[np.array(words.stretches(words.opens_token))]
        starts, ends = tokens[:, words.opens_token.cumsum() - 1].tolist()
        shared = (~(words.opens_token & closes(words.opens_token))).tolist()
        codes, spans = words.with_forms()
        forms = ("".join(form.split()).lower() for form in Text(string_of(codes)).words(spans))
        upos, xpos, features, lemmas = columns
        said = zip(upos, xpos, map(universal_features, features), lemmas, strict=True)
        self.words += map(_Word, starts, ends, shared, forms, said)


def read_treebanks(sections: Iterable[Section]) -> Iterator[Treebank]:
    """One for each section. Each file starts a paragraph."""
    source = None
    for block, layout in sections:
        name = block.source
        if layout.shape != "conllu":
            raise HmmtagError("--raw needs CoNLL-U, which shows the text and its spacing", name)
        with block.locating():
            treebank = read_treebank(layout.table.body(block.text, block.line), layout.table.names)
        if treebank:
            yield treebank._replace(marks_paragraph=treebank.marks_paragraph or name != source)
            source = name


def raw_text(treebanks: Iterable[Treebank]) -> Iterator[str]:
    """The text that the words spell, with blank lines between paragraphs."""
    space = ""
    for treebank in treebanks:
        yield "\n\n" if treebank.marks_paragraph else space
        yield treebank.words.text.string[:-1].replace("\n", "\n\n")
        space = "" if treebank.ends_unspaced else " "


def evaluate_raw(tagger: Tagger, treebanks: Sequence[Treebank]) -> RawReport:
    gold, predicted = _Side(), _Side()
    columns = Column.UPOS, Column.XPOS, Column.FEATS, Column.LEMMA
    for treebank in treebanks:
        gold.add(treebank.words, *(list(map(str.strip, treebank.column(each))) for each in columns))
    if not gold.words:
        raise HmmtagError("the corpus is empty")
    annotate = tagger.annotator().annotate
    for passages in in_pages((part, False) for part in cut_text(raw_text(treebanks), "", False)):
        words, labels, label_ids, lemmas, lemma_ids = annotate_page(passages, annotate).annotation
        own = [labels[each] for each in label_ids.tolist()]
        said = ([label[index] for label in own] for index in (1, 2, 3))
        predicted.add(words, *said, [lemmas[each] or NONE for each in lemma_ids.tolist()])

    tokens = [{word[:2] for word in side.words} for side in (gold, predicted)]
    sentences = [set(side.sentences) for side in (gold, predicted)]
    counts = [(len(a), len(b), len(a & b)) for a, b in (tokens, sentences)]
    right: Counter[int] = Counter()
    for truth, guess in _align(gold.words, predicted.words):
        agreed = [True, *map(str.__eq__, truth.said, guess.said)]
        agreed[-1] |= truth.said[-1] == NONE  # any lemma will do where the gold has none
        right.update(index for index, same in enumerate(agreed) if same)
    counts += [(len(gold.words), len(predicted.words), right[index]) for index in range(5)]
    return RawReport._make(
        Measure(truth, found, both, both / found, both / truth, 2 * both / (truth + found))
        for truth, found, both in counts
    )


def _align(gold: list[_Word], predicted: list[_Word]) -> Iterator[tuple[_Word, _Word]]:
    """Words match by their spans or, around a token of several words, by their forms."""
    g = p = 0
    while g < len(gold) and p < len(predicted):
        truth, guess = gold[g], predicted[p]
        if not (truth.shares_token or guess.shares_token):
            if truth[:2] == guess[:2]:
                yield truth, guess
                g, p = g + 1, p + 1
            elif truth.start <= guess.start:
                g += 1
            else:
                p += 1
            continue
        # The stretch starts with the shared token, and grows by each such token that it meets.
        shared = truth if truth.shares_token else guess
        g += not truth.shares_token and truth.start < shared.start
        p += not guess.shares_token and guess.start < shared.start
        first_gold, first_predicted, end = g, p, shared.end
        while _within(gold, g, end) or _within(predicted, p, end):
            from_gold = g < len(gold) and (
                p == len(predicted) or gold[g].start <= predicted[p].start
            )
            word = gold[g] if from_gold else predicted[p]
            end = max(end, word.end) if word.shares_token else end
            g, p = g + from_gold, p + (not from_gold)
        yield from _common(gold[first_gold:g], predicted[first_predicted:p])


def _within(words: list[_Word], index: int, end: int) -> bool:
    if index == len(words):
        return False
    return words[index].start < end if words[index].shares_token else words[index].end <= end


def _common(gold: list[_Word], predicted: list[_Word]) -> Iterator[tuple[_Word, _Word]]:
    """A longest common subsequence of their forms."""
    longest = [[0] * (len(predicted) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for p in reversed(range(len(predicted))):
            matched = (gold[g].form == predicted[p].form) * (1 + longest[g + 1][p + 1])
            longest[g][p] = max(matched, longest[g + 1][p], longest[g][p + 1])
    g = p = 0
    while g < len(gold) and p < len(predicted):
        if gold[g].form == predicted[p].form:
            yield gold[g], predicted[p]
            g, p = g + 1, p + 1
        elif longest[g][p] == longest[g + 1][p]:
            g += 1
        else:
            p += 1
