"""Annotating passages of documents, for a writer or as Python objects."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import offsets_of
from hmmtag.errors import HmmtagError
from hmmtag.formats.page import Page
from hmmtag.formats.passages import Passage, cut_text
from hmmtag.text.division import Annotation, Division
from hmmtag.text.flow import flow
from hmmtag.text.text import NO_SPANS, Text, string_of

PAGE = 1 << 17  # characters that are annotated at once

_BLANK_LINE = "\n\n"


class Word(NamedTuple):
    """`document[start:end]` is the word as it was typed; for de and le, it is du."""

    text: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    features: dict[str, str]
    start: int
    end: int


class Sentence(NamedTuple):
    """`document[start:end] == text`."""

    text: str
    start: int
    end: int
    words: list[Word]


def annotate_page(
    passages: list[Passage], annotate: Callable[[Text], Annotation], whole_lines: bool = False
) -> Page:
    """`annotate` is given their flowed text. An error names the passage that caused it."""
    starts = offsets_of(np.array([len(each.text) + len(_BLANK_LINE) for each in passages]))
    flowed = flow(Text("".join(each.text + _BLANK_LINE for each in passages)), whole_lines)
    if not len(flowed.starts):
        nothing = NO_SPANS.starts
        return Page(
            passages,
            starts,
            flowed,
            Annotation(Division.of(flowed.text, NO_SPANS), [], nothing, [], nothing),
        )
    try:
        return Page(passages, starts, flowed, annotate(flowed.text))
    except HmmtagError as error:
        for passage in passages if len(passages) > 1 else ():
            annotate_page([passage], annotate, whole_lines)
        raise (
            error
            if error.source
            else HmmtagError(error.message, passages[0].document or None, passages[0].line)
        ) from None


def in_pages(parts: Iterable[tuple[list[Passage], bool]]) -> Iterator[list[Passage]]:
    """Gather passages until they fill a page, or until a part says that they must not wait."""
    page: list[Passage] = []
    size = 0
    for passages, urgent in parts:
        for passage in passages:
            page.append(passage)
            size += len(passage.text) + 32 * (
                1 + len(passage.markup.places) if passage.markup else 1
            )
            if size >= PAGE:
                yield page
                page, size = [], 0
        if urgent and page:
            yield page
            page, size = [], 0
    if page:
        yield page


def annotate_texts(
    texts: Iterable[str], annotate: Callable[[Text], Annotation]
) -> Iterator[list[Sentence]]:
    """The sentences of each text, lazily."""
    parts = chain.from_iterable(cut_text([_checked(text)], "", False) for text in texts)
    found: list[Sentence] = []
    for passages in in_pages((part, False) for part in parts):
        page = annotate_page(passages, annotate)
        sentences = sentences_of(page)
        for passage, own in page.by_passage():
            found += sentences[own.start : own.stop]
            if passage.closes_document:
                yield found
                found = []


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a document must be a string, not {type(text).__name__}")
    return text


def sentences_of(page: Page) -> list[Sentence]:
    division, labels, label_ids, lemmas, lemma_ids = page.annotation
    codes, spans = division.with_forms()
    starts, ends = (each.tolist() for each in page.within_documents(division.spans))
    fields = [tuple(label.as_fields().values()) for label in labels]
    rows = zip(
        Text(string_of(codes)).words(spans),
        lemma_ids.tolist(),
        map(fields.__getitem__, label_ids.tolist()),
        starts,
        ends,
        strict=True,
    )
    words = [
        _word((text, lemmas[lemma] or None, upos, xpos, features.copy(), start, end))
        for text, lemma, (upos, xpos, features), start, end in rows
    ]
    bounds = zip(page.typed_sentences(), pairwise(division.offsets().tolist()), strict=True)
    return [Sentence(text, starts[a], ends[b - 1], words[a:b]) for text, (a, b) in bounds]


_word = partial(tuple.__new__, Word)  # as `Word._make`, without its Python frame
