"""Corpora with one token on each line: plain columns and CoNLL-U."""

import re
from collections.abc import Iterator

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats.inline import MARKUP
from hmmtag.formats.sentences import Sentences, of_pairs
from hmmtag.formats.universal import MISC

LAST = 0  # as a column's number

Row = tuple[int, list[str]] | None  # a token's line and its fields, or a sentence break

_OTHER_ID = re.compile(r"\d+[-.]\d+")  # a multiword range or an empty node
_TNT_COMMENT = re.compile(r"%%(?!\S*\t\S)")
_REMARK = re.compile(r"=|^#+ +(?:sent|text|comment|(?:new)?doc|id\b)", re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"\s]|"")(?:[^"]|"")*"')
_FIELD = re.compile(r"[^ ]+")


def conllu_rows(lines: list[str]) -> Iterator[Row]:
    """The words of CoNLL-U, without its comments, ranges and empty nodes."""
    for index, line in enumerate(lines):
        fields = line.split("\t")
        if len(fields) == MISC and fields[0].isdigit() and fields[1].strip():
            yield index, fields
            continue
        fields = line.strip().split("\t")
        if fields == [""]:
            yield None
        elif fields[0].startswith("#") or _OTHER_ID.fullmatch(fields[0]):
            continue
        elif len(fields) != MISC:
            raise HmmtagError(
                f"a CoNLL-U line needs 10 fields between tabs, and this has {len(fields)}",
                line=index,
            )
        elif fields[0].isdigit() and fields[1].strip():
            yield index, fields
        else:
            raise HmmtagError(f"{quoted(line)} needs a word's number and its form", line=index)


def read_conllu(text: str, column: int) -> Sentences:
    if column > MISC:
        raise HmmtagError(f"CoNLL-U has no column {column}; choose another with --column", line=0)
    pairs: list[tuple[str, str]] = []
    ends, lines = [], []
    for row in conllu_rows(text.split("\n")):
        if row is None or row[1][0] == "1":  # even if the blank line before it is missing
            ends.append(len(pairs))
        if row:
            index, fields = row
            pairs.append((fields[1], fields[column - 1]))
            lines.append(index)
    sentences = of_pairs(pairs, ends, lines)
    return sentences._replace(
        words=[word.strip() for word in sentences.words],
        tags=["" if tag == "_" else tag.strip() for tag in sentences.tags],
    )


def is_break(line: str) -> bool:
    """Whether a line of a column file, stripped, separates sentences."""
    return not line or line.startswith("-DOCSTART-") or bool(MARKUP.fullmatch(line))


def spaced_width(lines: list[str]) -> int:
    """How many fields the first token has between spaces. With tabs, that is 1."""
    first = next((line for line in lines if not is_break(line) and line[0] not in "%#"), "a b")
    return 1 if "\t" in first else len(first.split())


def is_comment(line: str, width: int) -> bool:
    """`# SYM` is a token where fields are between spaces. `width` is the `spaced_width`."""
    if line[0] != "#" or "\t" in line:
        return line[0] == "%" and bool(_TNT_COMMENT.match(line))
    mark, *rest = line.split()
    if mark.strip("#") or not rest:
        return False
    if width == 1 or _REMARK.search(line):
        return rest != ["#"]
    return len(rest) + 1 != width and rest[0] != rest[0].upper()


def fields_of(line: str) -> list[str]:
    """Fields are between tabs if there are any, so that a word may hold a space."""
    if "\t" in line:
        return [stripped for field in line.split("\t") if (stripped := field.strip())]
    return _FIELD.findall(line) if "  " in line else line.split(" ")


def unquoted(field: str) -> str:
    """A field without the quotes that a spreadsheet puts around it.

    >>> unquoted('","'), unquoted('"' * 4), unquoted('"')
    (',', '"', '"')
    """
    return (
        field[1:-1].replace('""', '"') if field[:1] == '"' and _QUOTED.fullmatch(field) else field
    )


def read_columns(text: str, column: int) -> Sentences:
    pairs: list[tuple[str, str]] = []
    ends, lines = [], []
    stripped = list(map(str.strip, text.split("\n")))
    width = spaced_width(stripped)
    for index, line in enumerate(stripped):
        if is_break(line):
            ends.append(len(pairs))
        elif not is_comment(line, width):
            fields = fields_of(line)
            tag = fields[column - 1] if len(fields) >= max(column, 2) else ""
            pairs.append((fields[0], tag))
            lines.append(index)
            if tag == "SENT":  # TreeTagger's files have no blank lines
                ends.append(len(pairs))
    sentences = of_pairs(pairs, ends, lines)
    return sentences._replace(
        words=list(map(unquoted, sentences.words)), tags=list(map(unquoted, sentences.tags))
    )
