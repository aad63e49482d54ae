"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns."""

import re
from collections.abc import Iterator, Sequence

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import delimited
from hmmtag.formats.sentences import Sentences, of_pairs
from hmmtag.formats.universal import FORM, Column

STANDARD = tuple(column.name for column in Column)

Row = tuple[int, list[str]] | None  # a word's line and its fields, or a sentence break

_OTHER_ID = re.compile(r"\d+[-.][1-9]\d*")  # a multiword range or an empty node
_DECLARATION = re.compile(r"\s*(?:#.*\n\s*)*?#\s*global\.columns\s*=(.*)")
# A word may stand in quotes, but only a spreadsheet doubles them or puts them around a comma.
_SPREADSHEET = re.compile(r'^"|\t"[^\t"]*(?:""|,)[^\t]*"(?:\t|$)')


def declared_columns(text: str) -> tuple[str, ...]:
    """The names in `# global.columns`, if the text starts with that."""
    found = _DECLARATION.match(text)
    return tuple(found[1].upper().split()) if found else ()


def place(column: int, names: Sequence[str]) -> int:
    """Where a column is among a line's fields: a `Column` by its name, and others by number."""
    if isinstance(column, Column) and column.name in names:
        return names.index(column.name)
    if isinstance(column, Column) or column > len(names):
        name = column.name if isinstance(column, Column) else column
        remedy = "add it to # global.columns, or " * (names != STANDARD)
        raise HmmtagError(
            f"this CoNLL-U has no column {name}; {remedy}choose another with --column", line=0
        )
    return column - 1


def rows(lines: list[str], names: Sequence[str] = STANDARD) -> Iterator[Row]:
    """The words, without comments, ranges and empty nodes."""
    width, form = len(names), place(FORM, names)
    number = names.index("ID") if "ID" in names else None
    for index, line in enumerate(lines):
        fields = line.split("\t")
        if '"' in line and _SPREADSHEET.search(line):
            fields = delimited.split(line, "\t")
        id_ = fields[0] if number == 0 else ""
        if not (len(fields) == width and id_.isdigit() and fields[form].strip()):
            fields = "\t".join(fields).strip().split("\t")
            if fields == [""]:
                yield None
                continue
            if fields[0].startswith("#") and (number == 0 or len(fields) != width):
                continue
            id_ = "0" if number is None else delimited.cell(fields, number)
            if _OTHER_ID.fullmatch(id_):
                continue
            if len(fields) != width:
                raise HmmtagError(
                    f"a CoNLL-U line needs {width} fields between tabs, and this has {len(fields)}",
                    line=index,
                )
            if not (id_.isdigit() and fields[form].strip()):
                raise HmmtagError(f"{quoted(line)} needs a word's number and its form", line=index)
        if id_ == "1":  # even if the blank line before it is missing
            yield None
        yield index, fields


def read_conllu(text: str, column: int, names: Sequence[str] = STANDARD) -> Sentences:
    form, tag = place(FORM, names), place(column, names)
    pairs: list[tuple[str, str]] = []
    ends, lines = [], []
    for row in rows(text.split("\n"), names):
        if row:
            index, fields = row
            pairs.append((fields[form], fields[tag]))
            lines.append(index)
        else:
            ends.append(len(pairs))
    return tidied(of_pairs(pairs, ends, lines))


def tidied(sentences: Sentences) -> Sentences:
    return sentences._replace(
        words=[word.strip() for word in sentences.words],
        tags=["" if tag == "_" else tag.strip() for tag in sentences.tags],
    )
