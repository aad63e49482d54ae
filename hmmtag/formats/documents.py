"""The output formats of `annotate`, but for the vertical one."""

import json
from collections.abc import Callable, Iterator

import numpy as np

from hmmtag.compute.arrays import Ints, ranges
from hmmtag.errors import printable
from hmmtag.formats.page import Page
from hmmtag.formats.rendering import Layout, composed, either, json_escapes, render, spelled
from hmmtag.text.characters import VISIBLE, has
from hmmtag.text.division import NONE, closes
from hmmtag.text.flow import HINT
from hmmtag.text.pieces import Column, Pieces, join, numbers, pieces_of
from hmmtag.text.text import Spans, Text, string_of

# Stands for a sentence's number, which is known only once the pages are in order again.
NUMBER = b"\0"

_EVERY = slice(None)


def write_page(page: Page, format_: str) -> Iterator[bytes]:
    layout = {"conllu": _conllu, "jsonl": _jsonl, "text": _text, "slash": _slash}[format_](page)
    offsets = page.annotation.words.offsets()
    chunks = render(layout, np.arange(len(offsets)) if format_ == "text" else offsets)
    return map(composed, chunks) if format_ == "conllu" else chunks


def word_column(page: Page, escapes: Callable[[Text], dict[str, str]]) -> Pieces:
    """Each word by its form, with some characters replaced."""
    codes, spans = page.annotation.words.with_forms()
    text = Text(string_of(codes).replace(HINT, " "))
    return spelled(text, escapes(text))(spans, _EVERY)


def _as_typed(page: Page, spans: Spans) -> Pieces:
    return spelled(Text(page.flow.text.string.replace(HINT, " ")), {})(spans, _EVERY)


def _columns(*columns: Column) -> Callable[[slice], list[Column]]:
    return lambda part: [each if isinstance(each, bytes) else each.select(part) for each in columns]


def _listed(strings: list[str], ids: Ints) -> Pieces:
    return pieces_of(strings).select(ids)


def _conllu(page: Page) -> Layout:
    words, labels, label_ids, lemmas, lemma_ids = page.annotation
    sizes = np.diff(words.offsets())
    ids = ranges(np.ones_like(sizes), sizes)
    touching = has(words.text.kinds.take(words.spans.ends), VISIBLE)
    firsts, lasts = words.opens_token, closes(words.opens_token)

    several = firsts & ~lasts
    ends = (lasts & ~firsts).nonzero()[0]
    tokens = _as_typed(page, Spans(words.spans.starts[several], words.spans.ends[ends]))
    notes = either("_\n", "SpaceAfter=No\n", touching[ends])
    lines: list[Column] = [
        numbers(ids[several]),
        b"-",
        numbers(ids[ends]),
        b"\t",
        tokens,
        b"\t_" * 7 + b"\t",
        notes,
    ]
    range_lines = join(lines, len(ends)).scattered(several)

    # Each label stands twice: with a space after the word, and without.
    rests = [
        f"\t{label.upos}\t{label.xpos}\t{label.features}\t_\t_\t_\t{note}"
        for label in labels
        for note in (NONE, "SpaceAfter=No")
    ]
    token = _columns(
        range_lines,
        numbers(ids),
        b"\t",
        word_column(page, lambda _: {}),
        _listed(["\t" + (lemma or NONE) for lemma in lemmas], lemma_ids),
        _listed(rests, 2 * label_ids + (touching & firsts & lasts)),
    )
    openings, opening_ids = ["", "# newpar\n"], page.opens_paragraph().astype(np.int64)
    for passage, own in page.by_passage():
        if (passage.opens_document or passage.has_first_word) and own:
            opening_ids[own.start] = len(openings)
            openings.append(f"# newdoc id = {printable(passage.document)}\n# newpar\n")
    head: list[Column] = [_listed(openings, opening_ids), b"# sent_id = " + NUMBER + b"\n# text = "]
    return Layout([*head, _as_typed(page, page.sentences()), b"\n"], token, b"\n", [b"\n\n"])


def _jsonl(page: Page) -> Layout:
    words, labels, label_ids, lemmas, lemma_ids = page.annotation
    starts, ends = page.within_documents(words.spans)
    described = [_json(label.as_fields())[1:-1] for label in labels]
    token = _columns(
        word_column(page, json_escapes),
        _listed([f'", "lemma": {_json(lemma or None)}, ' for lemma in lemmas], lemma_ids),
        _listed(described, label_ids),
        *(b', "start": ', numbers(starts), b', "end": ', numbers(ends)),
    )
    names = [_json(printable(passage.document)) for passage, own in page.by_passage() for _ in own]
    head: list[Column] = [b'{"document": ', pieces_of(names), b', "text": ']
    head += [pieces_of(list(map(_json, page.typed_sentences())))]
    head += [b', "start": ', numbers(starts[words.opens_sentence])]
    head += [b', "end": ', numbers(ends[closes(words.opens_sentence)]), b', "words": [{"text": "']
    return Layout(head, token, b'}, {"text": "', [b"}]}\n"])


_json = json.JSONEncoder(ensure_ascii=False).encode


def _text(page: Page) -> Layout:
    return Layout([], _columns(_as_typed(page, page.sentences())), b"", [b"\n"])


def _slash(page: Page) -> Layout:
    tags = _listed(["/" + label.tag for label in page.annotation.labels], page.annotation.label_ids)
    return Layout([], _columns(word_column(page, lambda _: {" ": "_"}), tags), b" ", [b"\n"])
