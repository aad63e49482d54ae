"""The vertical format of Corpus Workbench and Sketch Engine: a word on each line, within XML."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from hmmtag.errors import printable
from hmmtag.formats.documents import word_column
from hmmtag.formats.elements import Element, Markup, Path
from hmmtag.formats.page import Page
from hmmtag.text.division import NONE
from hmmtag.text.pieces import encode, join, pieces_of
from hmmtag.text.text import Text

ROOT = b"<corpus>\n", b"</corpus>\n"

# XML has no way to write most control characters.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | {
    chr(code): "\ufffd" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n\r"
}
_IN_TEXT = str.maketrans(_ESCAPES)
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans(
    {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
)

_EMPTY = re.compile(r"<(?!text )([^\s/>]+)([^>]*)(?<!/)>\n</\1>")

_Tags = defaultdict[int, list[str]]  # the lines that come before each word


def write_vertical(page: Page) -> Iterator[bytes]:
    _, labels, label_ids, lemmas, lemma_ids = page.annotation
    tags = _structure(page)
    last = _joined(tags.pop(len(label_ids), []))
    marked = np.zeros(len(label_ids), bool)
    marked[list(tags)] = True
    columns = [
        pieces_of([_joined(tags[word]) for word in sorted(tags)]).scattered(marked),
        word_column(page, _escapes),
        pieces_of([f"\t{label.tag.translate(_IN_TEXT)}\t" for label in labels]).select(label_ids),
        pieces_of([(lemma or NONE).translate(_IN_TEXT) + "\n" for lemma in lemmas]).select(
            lemma_ids
        ),
    ]
    yield join(columns, len(label_ids)).pool.tobytes() + encode(last)


def _joined(lines: list[str]) -> str:
    """An element with nothing in it is one line."""
    text = "".join(lines)
    return _EMPTY.sub(r"<\1\2/>", text) if ">\n</" in text else text


def _escapes(text: Text) -> dict[str, str]:
    return {old: new for old, new in _ESCAPES.items() if old in text.string}


def _start_tag(name: str, attributes: dict[str, str]) -> str:
    written = (f' {key}="{value.translate(_IN_ATTRIBUTE)}"' for key, value in attributes.items())
    return f"<{name}{''.join(written)}>\n"


def _structure(page: Page) -> _Tags:
    tags: _Tags = defaultdict(list)
    offsets, opens = page.annotation.words.offsets().tolist(), page.opens_paragraph().tolist()
    spans = page.within_passages(page.annotation.words.spans)[0]
    for passage, own in page.by_passage():
        first, stop = offsets[own.start], offsets[own.stop]
        if passage.opens_document:
            tags[first].append(_start_tag("text", {"id": printable(passage.document)}))
        if passage.markup:
            places = _places(passage.markup, *(each[first:stop].tolist() for each in spans))
            bounds = [offsets[at] - first for at in (*own, own.stop)]
            for word, lines in _weave(
                passage.markup.paths, places, bounds, opens[own.start : own.stop]
            ):
                tags[first + word].append(lines)
        else:
            in_paragraph = not passage.opens_document
            for at in own:
                tags[offsets[at]].append(("</p>\n" * in_paragraph + "<p>\n") * opens[at] + "<s>\n")
                tags[offsets[at + 1]].append("</s>\n")
                in_paragraph = True
            tags[stop].append("</p>\n" * (in_paragraph and passage.closes_document))
        if passage.closes_document:
            tags[stop].append("</text>\n")
    return tags


def _places(markup: Markup, starts: list[int], ends: list[int]) -> list[int]:
    """The word that each tag comes before. An element that holds part of a word takes all of it."""
    words, opened = [0], -1
    for (before, after), place in zip(pairwise(markup.paths), markup.places, strict=True):
        opening = len(after) > len(before)
        if not opening and opened == place:  # an empty element stays so
            words.append(words[-1])
            opened = -1
            continue
        opened = place if opening else -1
        words.append(
            max(words[-1], bisect_right(ends, place) if opening else bisect_left(starts, place))
        )
    return words[1:]


def _weave(
    paths: list[Path], places: list[int], bounds: list[int], opens_paragraph: list[bool]
) -> Iterator[tuple[int, str]]:
    """The tags before each word: the input's own, with <p> and <s> where it has none.

    A paragraph or a sentence goes inside the elements that hold all of it. One that it overlaps
    is closed at its end, and opened again within the next.
    """

    def within(first: int, stop: int) -> list[Path]:
        return paths[bisect_right(places, first) : bisect_left(places, stop) + 1]

    def frame(name: str, first: int, stop: int) -> list[tuple[int, Element]]:
        outer = min(within(first, stop), key=len)
        return (
            []
            if any(each.name in (name, "s") for each in outer)
            else [(len(outer), Element(name, {}))]
        )

    written, paragraph = paths[0], list[tuple[int, Element]]()

    def move(path: Path, frames: Sequence[tuple[int, Element]]) -> str:
        nonlocal written
        for depth, element in reversed(frames):
            path = (*path[:depth], element, *path[depth:])
        same = next(
            (at for at, (a, b) in enumerate(zip(written, path, strict=False)) if a is not b), None
        )
        same = min(len(written), len(path)) if same is None else same
        closed, written = written[same:], path
        ends = "".join(f"</{each.name}>\n" for each in reversed(closed))
        return ends + "".join(_start_tag(each.name, each.attributes) for each in path[same:])

    def passed(word: int) -> list[Path]:
        """The elements that open and close again between two sentences."""
        gap = paths[bisect_left(places, word) : bisect_right(places, word) + 1]
        return [
            b for a, b, c in zip(gap, gap[1:], gap[2:], strict=False) if len(a) < len(b) > len(c)
        ]

    stops = [bound for bound, opens in zip(bounds, [*opens_paragraph, True], strict=True) if opens]
    for (first, stop), opens in zip(pairwise(bounds), opens_paragraph, strict=True):
        yield first, "".join(move(path, [] if opens else paragraph) for path in passed(first))
        if opens:
            paragraph = frame("p", first, stops[bisect_right(stops, first)])
        frames = paragraph + frame("s", first, stop)
        words = [first, *places[bisect_right(places, first) : bisect_left(places, stop)]]
        for word, path in zip(words, within(first, stop), strict=True):
            yield word, move(path, frames)
    yield bounds[-1], "".join(move(path, []) for path in [*passed(bounds[-1]), paths[-1]])
