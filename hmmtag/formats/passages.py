"""Cutting documents into passages that can be annotated apart.

A cut depends only on the text, never on how it arrived, and so does what is made of the passages.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from hmmtag.text.flow import LONGEST_WRAP

if TYPE_CHECKING:
    from hmmtag.formats.elements import Markup
    from hmmtag.text.division import Division

LONGEST = 1 << 16  # characters without a blank line; more are cut where a sentence seems to end

VISIBLE = re.compile(r"[^\s\u200b]")

_LAST_BLANK_LINE = re.compile(r"(?s:.*)(?:\n[^\S\n]*\n|\r\r)")
_LAST_LINE_END = re.compile(r"(?s:.*)[\r\n]")
_CLOSERS = r"""["'”’»)」』）]*+"""
_PLACES_TO_CUT = [  # from the best down
    rf"[^\W\d_A-Z]{{3}}[.!?]{_CLOSERS}\r?\n(?=\s*[^\sa-z])",
    rf"[^\W\d_A-Z]{{4}}[.!?]{_CLOSERS} (?=[^\sa-z\d])|[。！？](?![。！？]){_CLOSERS}(?=.)",
    rf"[.!?।؟]{_CLOSERS}\s",
    r"\n",
    r"\s",
    r".(?=\w)",
    r".",
]


class Passage(NamedTuple):
    """Whole sentences of one document. Only the last of a document may have no word."""

    text: str
    document: str
    offset: int  # how many characters of the document come before it
    line: int
    opens_document: bool
    opens_paragraph: bool
    closes_document: bool
    has_first_word: bool = False  # though tags alone have opened its document
    markup: "Markup | None" = None
    given: "Division | None" = None  # its words, if they are already known


def place_to_cut(window: str) -> int:
    """Where to cut `LONGEST` characters that have no blank line."""
    found = (
        re.compile(f"(?s:.*)(?:{each})").match(window, LONGEST // 2) for each in _PLACES_TO_CUT
    )
    return next(filter(None, found)).end()


def cut_text(chunks: Iterable[str], document: str, whole_lines: bool) -> Iterator[list[Passage]]:
    """For each chunk of a document, the passages that it completes; and then the last one.

    With `whole_lines`, a line is a sentence, so that any line end will do for a cut.
    """
    held, offset, line = "", 0, 1
    opens_document = opens_paragraph = True

    def taken(start: int, end: int, last: bool = False) -> Passage:
        # A byte-order mark is left at the start of a line where files were joined.
        text = ("\n" + held[start:end]).replace("\n\ufeff", "\n ")[1:]
        return Passage(text, document, offset + start, line, opens_document, opens_paragraph, last)

    for chunk in chunks:
        held += chunk
        start, passages = 0, []
        while True:
            window = held[start : start + LONGEST]
            if found := _LAST_BLANK_LINE.match(window):
                end, ends_paragraph = found.end(), True
            elif len(window) == LONGEST:
                found = _LAST_LINE_END.match(window.rstrip()) if whole_lines else None
                end = found.end() if found else place_to_cut(window)
                long_line = end - window.rfind("\n", 0, end - 1) > LONGEST_WRAP
                ends_paragraph = window[end - 1] == "\n" and long_line and not whole_lines
            else:
                break
            if VISIBLE.search((passage := taken(start, start + end)).text):
                passages.append(passage)
                opens_document = opens_paragraph = False
            opens_paragraph |= ends_paragraph
            line += window.count("\n", 0, end)
            start += end
        held, offset = held[start:], offset + start
        yield passages
    yield [taken(0, len(held), last=True)]
