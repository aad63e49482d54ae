"""Recognising a corpus's shape from the start of a file."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import columns, inline, labels
from hmmtag.formats.delimited import SPACE, Table

_Item = TypeVar("_Item")

_CONLLU_LINE = re.compile(r"\d+(?:[-.]\d+)?\t(?:[^\t]*\t){6}")
_PENN_CHUNK = re.compile(r"(?<!\S)\[ \S+/\S")
_LABELS = re.compile(r"[BS][BMIES]*|[bs][bmies]*")
_TAGGED = {"slash": re.compile(r".+/[^/]+"), "underscore": re.compile(r".+_[^_]+")}
# Shapes that are not read, and would pass for others.
_UNREAD = {
    r"(?=(?:.*?[/|] ?[^\0-\x7f]){2})[^/|\s]++(?: ?+[/|] ?+[^/|\s]*+)++": (
        "the words have slashes or bars between them; put spaces there instead"
    ),
    r"""\[*[(\[]['"].*['"][,\t] ?['"].*""": "this is a Python list; write each word as word/TAG",
    r"(?:[^\s/|\\]+[|\\][!-.0-^`-{]+(?: +|$)){2,}": (
        "the tags follow a bar or a backslash; write each word as word/TAG"
    ),
}
_SAMPLE_CHARACTERS = 1 << 16
_SAMPLE_LINES = 400
_SAMPLE_TOKENS = 500


def sample_lines(text: str) -> list[str]:
    """The first lines that hold tokens, stripped."""
    end = text.find("\n", _SAMPLE_CHARACTERS, 2 * _SAMPLE_CHARACTERS)
    lines = map(str.strip, text[: end if end > 0 else 2 * _SAMPLE_CHARACTERS].split("\n"))
    return [line for line in lines if not (columns.is_break(line) or inline.ASIDE.fullmatch(line))]


def is_row(line: str, cells: list[str]) -> bool:
    """Whether a line's commas part these cells, as against being words or parts of words."""
    if _all_tagged(" ".join(cells).split()):
        return True
    if _all_tagged(line.split()):
        return line.rstrip()[-2:-1].isalpha() and not cells[-1]
    if not cells[-1] and cells[-2] == cells[-2].rstrip():
        return True
    if not cells[0] and cells[1][:1].isalpha():  # the sheet's first column is empty
        return SPACE not in line
    return len(cells[0].split()) == 1 and not cells[0][-1].isspace() and "，" not in line


def _all_tagged(tokens: list[str]) -> bool:
    return any(all(map(pattern.fullmatch, tokens)) for pattern in _TAGGED.values())


def recognise(lines: list[str]) -> str:
    """The shape that most of these lines have. Its reader then names any line that breaks it."""
    uncommented = [line for line in lines if line[0] != "#"]
    if _share(uncommented, _CONLLU_LINE.match) > 0.5 or (not uncommented and "=" in lines[0]):
        return "conllu"
    if any(_PENN_CHUNK.search(line) or inline.PENN_RULE.match(line) for line in lines):
        tokens = [token for line in lines for token in line.split() if token not in ("[", "]")]
        if _share(tokens, _TAGGED["slash"].fullmatch) >= 0.5:
            return "penn"
    width = columns.spaced_width(lines)
    lines = [line for line in lines if not columns.is_comment(line, width)] or lines
    for pattern, fault in _UNREAD.items():
        if _share(lines[:50], re.compile(pattern).fullmatch) > 0.5:
            raise HmmtagError(f"{fault}, or name the shape with --input-format")
    table, lines = Table(padded=True), lines[:_SAMPLE_LINES]
    rows = [columns.cells_of(line, table) or [line] for line in lines]
    tabbed = _share(lines, lambda line: "\t" in line) >= 0.5
    if joined := _joined_shape(lines, rows if tabbed else None):
        return joined
    if _share(lines, _is_label_line) > 0.5 or (
        _share(rows, lambda row: len(row) == 2 and _LABELS.fullmatch(row[1])) == 1
        and _share(rows, lambda row: len(row[0]) == len(row[1]) > 1) > 0
    ):
        return "labels"
    if _are_columns(rows, tabbed):
        return "columns"
    return "words"


def is_vertical(text: str, separator: str) -> bool:
    """Whether joined tokens stand one on each line, as in Mac-Morpho, and make up sentences."""
    lines = sample_lines(text)
    has_breaks = any(columns.is_break(line.strip()) for line in text.strip().split("\n"))
    return (
        len(lines) > 1
        and all(len(line.split(maxsplit=1)) == 1 for line in lines)
        and (
            has_breaks or any(line.rpartition(separator)[0] in inline.FINAL_WORDS for line in lines)
        )
    )


def _share(items: Sequence[_Item], test: Callable[[_Item], object]) -> float:
    return sum(map(bool, map(test, items))) / max(len(items), 1)


def _joined_shape(lines: list[str], tabbed_rows: list[list[str]] | None) -> str | None:
    tokens = " ".join(lines).split()[:_SAMPLE_TOKENS]
    if tabbed_rows:  # in `and/or<TAB>CC` it is the second field that tells
        tokens = [token for row in tabbed_rows for token in " ".join(row[1:]).split()]
    shares = {shape: _share(tokens, pattern.fullmatch) for shape, pattern in _TAGGED.items()}
    shape = max(shares, key=shares.__getitem__)
    if shares[shape] < 0.3 or (tabbed_rows and shares[shape] < 0.9):
        return None
    # Tags such as N_NN or B_NN in a second column do not make the words joined.
    if not any(_TAGGED[shape].fullmatch(line.split(maxsplit=1)[0]) for line in lines) and (
        len({len(line.split()) for line in lines}) == 1 and len(lines) > 1
    ):
        return None
    if shares["slash"] == shares["underscore"]:
        raise HmmtagError(
            f"{quoted(tokens[0])} could be word/TAG or word_TAG; "
            "pass --input-format slash or --input-format underscore"
        )
    return shape


def _is_label_line(line: str) -> bool:
    characters, marks = labels.split_label_line(line.split())
    return len(characters) == len(marks) > 1 and bool(_LABELS.fullmatch(marks))


def _are_columns(rows: list[list[str]], tabbed: bool) -> bool:
    """Whether a second field holds tags, as against the second word of a sentence."""
    width, count = Counter(map(len, rows)).most_common(1)[0]
    full = [row for row in rows if len(row) > 1]
    if not full or not (tabbed or (width > 1 and count > 0.6 * len(rows))):
        return False
    if len(full) > 1 and width > 2 and columns.are_ids([row[0] for row in full]):
        return True  # to be refused with its cause
    if _share(full, lambda row: labels.is_labelled(row[0], row[-1])) > 0.5:
        return True
    tags = [row[1] for row in full]
    repetitive = len(tags) >= 50 and len(set(tags)) < 0.5 * len({row[0] for row in full})
    if tabbed:
        return repetitive or (width == 2 and count == len(rows)) or _share(tags, str.isascii) > 0.5
    return (
        repetitive
        or _share(tags, lambda tag: tag.isascii() and not tag.islower() and not tag.istitle()) > 0.6
        or _share(tags, lambda tag: tag.isascii() and tag.isupper()) > 0.6
        or _share(full, lambda row: row[1].isascii() and not row[0].isascii()) > 0.6
    )
