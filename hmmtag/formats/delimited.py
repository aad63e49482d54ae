"""Rows of cells, as people type them and spreadsheets save them.

Dictionaries, corpora and filling all read their rows here. A row is always one line.
"""

import csv
import re
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from hmmtag.errors import HmmtagError, quoted

TAB, SPACE = "\t", " "
COMMAS = ",;，"

# What a header may call a column, in lower case and without spaces or signs.
_NAMES = {
    "word": "word token form wordform surface term entry keyword phrase char character "
    "wort mot palabra слово 词 詞 词语 詞語 单词 單詞 词条 詞條 词汇 詞彙 术语 关键词 字 字符 単語",
    "pos": "pos postag upos xpos upostag xpostag partofspeech wordclass wortart 词性 詞性 品詞",
    "tag": "tag label category class type flag nature 标签 標籤 标注 标记 类别 类型",
    "frequency": "freq frequency count weight 词频 詞頻 频率 頻率 频次 频数 次数 权重",
    "sentence": "sentence sent sentenceid sentid sid sentenceno sentencenumber sentenceidx "
    "句子 句号 句子编号",
    "text": "text name 文本 名称",
    "number": "id no index number tokenid wordid 序号 编号",
    "other": "lemma chunk ner pinyin note remark comment definition meaning gloss translation "
    "拼音 备注 释义",
}
_ROLES = {
    name + plural: role
    for role, names in _NAMES.items()
    for name in names.split()
    for plural in ("", "s")
}
_NO_LETTER = re.compile(r"[\s_.:#/()（）-]+")
_MAX_TITLE = 3  # lines
_HINT = re.compile(r'"?sep=(.)"?\s*')  # Excel's way to name the delimiter
# Where blanks part the cells, these quotes are words: `"⇥PUNCT⇥"`, `""⇥SYM`, and `"/"` alone.
_BARE_QUOTE = re.compile(r'(?<!\S)"(?!\S)|^""\s+[^"\s]|^"[/_]"\s*$')


class Table(NamedTuple):
    """How a file's rows are laid out. Columns count from 0."""

    delimiter: str = TAB
    start: int = 0  # the number of the first line below the title and the header
    header: str = ""
    names: tuple[str, ...] = ()  # the header's cells
    word: int = 0
    tag: int | None = None
    frequency: int | None = None
    sentence: int | None = None  # a column that changes with each sentence
    restart: str | None = None  # or else the value that it has again at each sentence
    width: int = 0  # the cells that most rows have
    padded: bool = False  # empty cells only line up the others, as in TnT's files

    def body(self, text: str, line: int) -> str:
        """Some lines, of which the first is number `line`, with title and header left blank."""
        above = self.start - line
        return "\n" * above + "".join(text.split("\n", above)[above:]) if above > 0 else text

    def plain(self, text: str) -> str:
        """The same lines without quotes, and with tabs between the cells that matter."""
        if self.delimiter == TAB and not self.header and '"' not in text:
            return text
        lines = text.split("\n")
        for index, line in enumerate(lines):
            if self.header:
                cells = split(line, self.delimiter, index) if line.strip() != self.header else []
                lines[index] = TAB.join(cell(cells, column) for column in (self.word, self.tag))
            elif self.delimiter != TAB or line.startswith('"') or '\t"' in line:
                lines[index] = TAB.join(split(line, self.delimiter, index))
        return "\n".join(lines)

    def sentence_starts(self, keys: Sequence[str]) -> list[int]:
        """Which rows start a sentence, given their cells in the `sentence` column."""
        if self.restart is not None:
            return [index for index, key in enumerate(keys) if key == self.restart]
        filled = [(index, key) for index, key in enumerate(keys) if key]
        return [index for at, (index, key) in enumerate(filled) if key != filled[at - 1][1]]


def cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def split(line: str, delimiter: str, index: int | None = None) -> list[str]:
    """A line's cells, unquoted and stripped. `index` is the line, for an error.

    >>> split('",", PUNCT,', ","), split('"  PUNCT  "', " ")
    ([',', 'PUNCT', ''], ['"', 'PUNCT', '"'])
    """
    cells = _cells(line, delimiter)
    if cells is None:
        raise HmmtagError(
            f"{quoted(line)} has a quote that does not close its cell; "
            'keep each row on one line, and write a quote as """"',
            line=index,
        )
    return list(map(str.strip, cells))


def as_typed(line: str, delimiter: str) -> list[str]:
    """The same cells with their quotes and spaces, so that joining them gives the line back.

    >>> as_typed('",", PUNCT,', ",")
    ['","', ' PUNCT', '']
    """
    pieces = line.split(delimiter)
    if '"' not in line:
        return pieces
    rest = iter(pieces)
    return [
        delimiter.join(next(rest) for _ in range(each.count(delimiter) + 1))
        for each in _cells(line, delimiter) or pieces
    ]


def _cells(line: str, delimiter: str) -> list[str] | None:
    """Between blanks, quotes that no spreadsheet wrote are text. Between commas they are faults."""
    blank = delimiter in (TAB, SPACE)
    if '"' in line and not (blank and _BARE_QUOTE.search(line)):
        row = line.strip() if delimiter == SPACE else line.rstrip(" \r")
        try:
            return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            if not blank:
                return None
    cells = line.split(delimiter)
    return list(filter(None, cells)) if delimiter == SPACE else cells


def written(value: str, delimiter: str) -> str:
    """A value as a cell, in quotes if it needs them."""
    if delimiter in COMMAS and (delimiter in value or '"' in value):
        return '"' + value.replace('"', '""') + '"'
    return value


def find_table(
    text: str, line: int, is_row: Callable[[str, list[str]], object], share: float = 0.5
) -> Table:
    """The table that starts with this text, whose first line is number `line`.

    Without a header, a comma or its like is the delimiter if it cuts more than a `share` of the
    lines into cells that `is_row(line, cells)` accepts.
    """
    lines = [(at, each) for at, each in enumerate(text.split("\n", 200)[:200]) if each.strip()]
    table = Table()
    if lines and (hint := _HINT.fullmatch(lines[0][1])) and hint[1] in COMMAS + TAB + "|":
        table = Table(hint[1], line + lines.pop(0)[0] + 1)
    delimiters = table.delimiter if table.start else TAB + COMMAS + SPACE
    lines = [(at, each) for at, each in lines if not each.lstrip('"').startswith("# ")]
    for delimiter in delimiters:
        if found := _under_header(lines, delimiter):
            return found._replace(start=line + found.start)
    rows = [each for _, each in lines[:40] if each.strip(COMMAS + '"\r ')]
    if table.start or 2 * sum(TAB in row.strip() for row in rows) >= len(rows):
        return table
    for delimiter in COMMAS:
        cut = (
            (row, _cells(row, delimiter) or [])
            for row in rows
            if delimiter in row and TAB not in row
        )
        if sum(len(cells) > 1 and bool(is_row(row, cells)) for row, cells in cut) > share * len(
            rows
        ):
            return Table(delimiter)
    return table


def _under_header(lines: list[tuple[int, str]], delimiter: str) -> Table | None:
    """The table whose header is among the first lines, with no more than a title above it."""
    every = (
        (at, line, [each.strip() for each in _cells(line, delimiter) or [line]])
        for at, line in lines
    )
    rows = (row for row in every if any(row[2]))
    for at, line, names in islice(rows, _MAX_TITLE + 1):
        roles = [_ROLES.get(_NO_LETTER.sub("", name.lower())) for name in names]
        word = _first(roles, "word", "text", "sentence")
        known = set() if any(map(str.isdigit, names)) else set(roles) - {None}
        if word is not None and len(known) > 1 and (delimiter != SPACE or all(roles)):
            below = [cells for _, _, cells in rows]
            if below and all(
                len(row) == len(names) + 1 and row[0].isdigit() and row[-1] for row in below
            ):  # R gives its row numbers no name
                names, roles, word = ["", *names], [None, *roles], word + 1
            table = Table(delimiter, at + 1, line.strip(), tuple(names), word)
            return _with_roles(table, roles, below)
        if delimiter != SPACE and sum(map(bool, names)) > 1:
            break
    return None


def _with_roles(table: Table, roles: list[str | None], rows: list[list[str]]) -> Table:
    roles[table.word] = "word"
    unknown = [at for at, role in enumerate(roles) if role is None]
    later = (at for at in unknown if at > table.word and table.names[at])
    table = table._replace(
        tag=_first(roles, "pos", "tag"),
        frequency=_first(roles, "frequency"),
        sentence=_first(roles, "sentence"),
    )
    if table.tag is None and table.frequency is None and "other" not in roles:
        table = table._replace(tag=next(later, None))
    number = _first(roles[: table.word], None) if "number" not in roles else roles.index("number")
    return numbered_by(table, number, rows) if table.sentence is None else table


def numbered_by(table: Table, column: int | None, rows: list[list[str]]) -> Table:
    """The table with a column that numbers sentences if it repeats itself, and else their words."""
    keys = [cell(row, column) for row in rows]
    if not any(keys):
        return table
    repeats = "" in keys or any(map(str.__eq__, keys, keys[1:]))
    return table._replace(sentence=column, restart=None if repeats else keys[0])


def _first(roles: list[str | None], *wanted: str | None) -> int | None:
    return next((roles.index(role) for role in wanted if role in roles), None)
