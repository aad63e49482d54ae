"""The output formats. Each says what comes before a row, in each token, between and after."""

import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import (
    Floats,
    Ints,
    offsets_of,
    ranges,
    run_starts,
)
from hmmtag.formats.rendering import (
    Layout,
    characters_in,
    composed,
    either,
    json_escapes,
    render,
    spelled,
)
from hmmtag.formats.universal import UPOS, XPOS
from hmmtag.text import bmes
from hmmtag.text.analysis import Analysis, Tag
from hmmtag.text.characters import SPACE, VISIBLE, has
from hmmtag.text.pieces import Column, Pieces, encode, numbers, pieces_of
from hmmtag.text.text import Spans, Text

_COLOURS = (36, 32, 33, 35, 34, 31)


class Style(NamedTuple):
    format: str
    delimiter: str = " "
    colour: bool = False
    column: int | None = None  # of the tags in CoNLL-U; by default it follows the tag set
    first_line: int = 1  # the number of the analysis's first line, for sentence ids
    line_numbers: Ints | None = None  # each line's distance from that, if they are not consecutive


def write(analysis: Analysis, style: Style) -> Iterator[bytes]:
    if style.format == "bmes":
        analysis = _as_characters(analysis)
    elif style.format in ("tsv", "conllu"):
        analysis = _without_empty_rows(analysis)
    elif style.format == "jsonl" and analysis.scores is not None:
        analysis = analysis.rows(
            np.arange(len(analysis.lines)).repeat(run_starts(analysis.lines) + 1)
        )
    layout = {"tsv": _tsv, "conllu": _conllu, "jsonl": _jsonl}.get(style.format, _inline)
    chunks = render(layout(analysis, style), analysis.offsets)
    return map(composed, chunks) if style.format == "conllu" else chunks


def format_number(value: float) -> str:
    """Twelve digits: what float64 gets right however the input was batched."""
    return f"{value + 0.0:.12g}"


def _inline(analysis: Analysis, style: Style) -> Layout:
    """slash, text and bmes."""
    text, spans = analysis.text, analysis.spans
    spaces = has(text.kinds, SPACE)
    spaced = (spans.ends - spans.starts).sum() != len(text) - np.count_nonzero(spaces)
    words = spelled(text, dict.fromkeys(characters_in(text, spaces), "_") if spaced else {})
    tail: list[Column] = [b"\n"]
    if analysis.scores is not None:
        last_of_line = np.append(np.diff(analysis.lines) > 0, True)
        tail = [b"\t", _scores(analysis), either("\n", "\n\n", last_of_line)]
    if style.format == "text":
        return Layout([], lambda part: [words(spans, part)], encode(style.delimiter), tail)
    tags = _tags(analysis, lambda tag: "/" + _painted(tag, style))
    return Layout([], lambda part: [words(spans, part), tags(part)], b" ", tail)


def _tsv(analysis: Analysis, style: Style) -> Layout:
    words = _in_a_field(analysis.text)
    tags = _tags(analysis, lambda tag: "\t" + _painted(tag, style))

    def token(part: slice) -> list[Column]:
        return [words(analysis.spans, part), tags(part), *_confidence(analysis, b"\t", part)]

    head: list[Column] = []
    if analysis.scores is not None:
        head = [b"# score = ", _scores(analysis), b"\n"]
    return Layout(head, token, b"\n", [b"\n\n"])


def _conllu(analysis: Analysis, style: Style) -> Layout:
    text, spans, offsets = analysis.text, analysis.spans, analysis.offsets
    words = _in_a_field(text)

    def middle(tag: Tag | None) -> str:
        fields = ["_"] * 7  # from LEMMA, the third column, to DEPS
        if tag:
            fields[(style.column or (UPOS if tag.universal else XPOS)) - 3] = tag.name
        return "\t" + "\t".join(fields) + "\t"

    tags = _tags(analysis, middle, encode(middle(None)))
    ids = ranges(np.ones(len(offsets) - 1, np.int64), np.diff(offsets))
    touching = has(text.kinds.take(spans.ends), VISIBLE)
    misc = ("_", "SpaceAfter=No") if analysis.confidence is None else ("", "|SpaceAfter=No")

    def token(part: slice) -> list[Column]:
        notes = [
            *_confidence(analysis, b"Confidence=", part),
            either(*misc, touching[part]),
        ]
        return [numbers(ids[part]), b"\t", words(spans, part), tags(part), *notes]

    lines = analysis.lines if style.line_numbers is None else style.line_numbers[analysis.lines]
    head: list[Column] = [b"# sent_id = ", numbers(lines + style.first_line)]
    if analysis.scores is not None:
        head += [b"-", numbers(_ranks(analysis) + 1), b"\n# score = ", _scores(analysis)]
    whole = Spans(spans.starts[offsets[:-1]], spans.ends[offsets[1:] - 1])
    return Layout(
        [*head, b"\n# text = ", words(whole, slice(None)), b"\n"], token, b"\n", [b"\n\n"]
    )


def _jsonl(analysis: Analysis, style: Style) -> Layout:
    words = spelled(analysis.text, json_escapes(analysis.text))
    tags = _tags(analysis, lambda tag: f', "tag": {_json(tag.name)}', b', "tag": null')
    starts, ends = analysis.spans_within_lines()

    def token(part: slice) -> list[Column]:
        columns: list[Column] = [words(analysis.spans, part), b'", "start": ']
        columns += [numbers(starts[part]), b', "end": ', numbers(ends[part]), tags(part)]
        if analysis.parts is not None:
            columns.append(either(', "part": false', ', "part": true', analysis.parts[part]))
        return [*columns, *_confidence(analysis, b', "confidence": ', part)]

    filled = np.diff(analysis.offsets) > 0
    opening, closing = either("[", '[{"text": "', filled), either("]", "}]", filled)
    models = pieces_of([f', "model": {_json(name)}' for name in analysis.models])
    model = models.select(analysis.row_models)
    if analysis.scores is None:
        return Layout([b'{"tokens": ', opening], token, b'}, {"text": "', [closing, model, b"}\n"])

    # A line's first row is its best analysis, which the list that follows then repeats.
    first, last = run_starts(analysis.lines), np.append(np.diff(analysis.lines) > 0, True)
    scores = zip(first.tolist(), last.tolist(), analysis.scores.tolist(), strict=True)
    rest = [
        ', "nbest": ['
        if is_first
        else f', "score": {format_number(score)}' + ("}]}\n" if is_last else "}, ")
        for is_first, is_last, score in scores
    ]
    model = model._replace(lengths=model.lengths * first)
    return Layout(
        [b'{"tokens": ', opening], token, b'}, {"text": "', [closing, model, pieces_of(rest)]
    )


def _in_a_field(text: Text) -> Callable[[Spans, slice], Pieces]:
    """Spells a token that holds a tab, or other whitespace, with a space instead."""
    others = has(text.kinds, SPACE) & (text.codes != ord(" ")) & (text.codes != ord("\n"))
    return spelled(text, dict.fromkeys(characters_in(text, others), " "))


def _tags(
    analysis: Analysis, spell: Callable[[Tag], str], untagged: bytes = b""
) -> Callable[[slice], Column]:
    tags, listed = analysis.tags, pieces_of(list(map(spell, analysis.tag_set)))
    return lambda part: untagged if tags is None else listed.select(tags[part].astype(np.int64))


def _painted(tag: Tag, style: Style) -> str:
    """Tags that start alike, such as NN and NNS, get the same colour."""
    if not style.colour:
        return tag.name
    return f"\x1b[{_COLOURS[zlib.crc32(encode(tag.name[:2])) % len(_COLOURS)]}m{tag.name}\x1b[0m"


def _confidence(analysis: Analysis, label: bytes, part: slice) -> Sequence[Column]:
    return [] if analysis.confidence is None else [label, *decimals(analysis.confidence[part])]


def decimals(probabilities: Floats) -> list[Column]:
    """Probabilities to six places."""
    pool, starts, lengths = numbers(np.rint(probabilities * 1e6).astype(np.int64), width=7)
    return [Pieces(pool, starts, lengths - 6), b".", Pieces(pool, starts + 1, lengths - 1)]


def _scores(analysis: Analysis) -> Pieces:
    assert analysis.scores is not None
    return pieces_of(list(map(format_number, analysis.scores.tolist())))


def _ranks(analysis: Analysis) -> Ints:
    ranks: Ints = np.arange(len(analysis.lines)) - analysis.lines.searchsorted(analysis.lines)
    return ranks


def _json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _without_empty_rows(analysis: Analysis) -> Analysis:
    filled = np.diff(analysis.offsets).nonzero()[0]
    return analysis if len(filled) == len(analysis.lines) else analysis.rows(filled)


def _as_characters(analysis: Analysis) -> Analysis:
    """Each character as a token, tagged with its BMES label."""
    lengths = analysis.spans.ends - analysis.spans.starts
    starts = ranges(analysis.spans.starts, lengths)
    return analysis._replace(
        spans=Spans(starts, starts + 1),
        offsets=offsets_of(lengths)[analysis.offsets],
        tag_set=[Tag(label, False) for label in bmes.LABELS],
        tags=bmes.labels_of_words(lengths),
    )
