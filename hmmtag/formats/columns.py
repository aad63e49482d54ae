"""Corpora with one token on each line, and its tag in a column."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import delimited
from hmmtag.formats.delimited import SPACE, TAB, Table, cell
from hmmtag.formats.inline import ASIDE, MARKUP
from hmmtag.formats.known_tags import is_english_tag, is_open_tag
from hmmtag.formats.sentences import Sentences, numbered

LAST = 0  # as a column's number
FINAL_TAG = "SENT"  # TreeTagger's files have no blank lines

_TNT_COMMENT = re.compile(r"%%(?!\S*\t\S)")
_REMARK = re.compile(r"=|^#+ +(?:sent|text|comment|(?:new)?doc|id\b)", re.IGNORECASE)
_ID = re.compile(r"(?:\w[\w.:# -]*?)??(\d{1,18})\.?")  # 7, s7, 2.7, doc1-7 or Sentence: 7
_CHUNK = re.compile(r"[BI]-[A-Z]+")
_SAMPLE = 100  # lines
_BREAK, _SKIPPED = -1, -2  # in place of a token's number


def is_break(line: str) -> bool:
    """Whether a line of a column file, stripped, separates sentences."""
    if line[:1] == "<":
        return bool(MARKUP.fullmatch(line)) and not ASIDE.fullmatch(line)
    return not line or line.startswith("-DOCSTART-")


def spaced_width(lines: list[str]) -> int:
    """How many fields the first token has between spaces. With tabs, that is 1."""
    tokens = (line for line in lines if line and line[0] not in "%#" and not MARKUP.fullmatch(line))
    first = next((line for line in tokens if not is_break(line)), "a b")
    return 1 if "\t" in first else len(first.split())


def is_comment(line: str, width: int) -> bool:
    """`# SYM` is a token where fields are between spaces. `width` is the `spaced_width`."""
    if line[0] != "#" or "\t" in line:
        return line[0] in "%<" and bool(_TNT_COMMENT.match(line) or ASIDE.fullmatch(line))
    mark, *rest = line.split()
    if mark.strip("#") or not rest:
        return False
    if width == 1 or _REMARK.search(line):
        return rest != ["#"]
    return len(rest) + 1 != width and rest[0] != rest[0].upper()


def cells_of(line: str, table: Table) -> list[str]:
    """Cells are between spaces only where there is no delimiter, so that a word may hold one."""
    if table.delimiter == TAB and TAB not in line.strip():
        return delimited.split(line.strip(), SPACE)
    cells = delimited.split(line, table.delimiter)
    return list(filter(None, cells)) if table.padded else cells


def bare(line: str, table: Table) -> str:
    """A line as `is_break` and `is_comment` want it: stripped, and with tabs for delimiters."""
    if table.delimiter in (TAB, SPACE) and '"' not in line:
        return line.strip()
    if line.startswith("# ") or MARKUP.fullmatch(line):
        return line.strip().rstrip(table.delimiter)
    return TAB.join(delimited.split(line, table.delimiter)).strip()


def read_columns(text: str, column: int, table: Table) -> Sentences:
    """Each distinct line is taken apart once."""
    lines, kinds = numbered(text.split("\n"))
    width = spaced_width([line.strip() for line in lines[:50]]) if table.delimiter in "\t " else 1
    words: list[str] = []
    tags, keys, numbers, uneven = [], [], [], []
    for line in lines:
        try:
            stripped = bare(line, table)
            if is_break(stripped) or line.strip() == table.header:
                if not stripped and table.delimiter != TAB:
                    _check_width(line, delimited.split(line, table.delimiter), table)
                numbers.append(_BREAK)
            elif is_comment(stripped, width):
                numbers.append(_SKIPPED)
            else:
                cells = _token(line, table)
                if len(cells) != table.width and table.delimiter in "\t " and TAB not in line:
                    uneven.append(len(words))
                numbers.append(len(words))
                words.append(cells[table.word])
                tags.append(cell(cells, column - 1) if len(cells) > 1 else "")
                keys.append(cell(cells, table.sentence))
        except HmmtagError as error:
            raise HmmtagError(error.message, line=int((kinds == len(numbers)).argmax())) from None
    by_line = np.array(numbers)[kinds]
    token_lines = (by_line >= 0).nonzero()[0]
    ids = by_line[token_lines]
    if table.width and (shifted := _shifted(tags, uneven)) is not None:
        index = int((by_line == shifted).argmax())
        raise HmmtagError(
            f"{quoted(lines[kinds[index]])} does not have {table.width} fields like other rows, "
            f"so {quoted(tags[shifted])} may be no tag; put tabs between its fields",
            line=index,
        )
    ends = [
        token_lines.searchsorted((by_line == _BREAK).nonzero()[0]),
        np.array([tag == FINAL_TAG for tag in tags], bool)[ids].nonzero()[0] + 1,
        np.array([0, len(ids)]),
    ]
    if table.sentence is not None:
        ends.append(np.array(table.sentence_starts([keys[each] for each in ids.tolist()]), int))
    return Sentences(words, tags, ids, np.diff(np.unique(np.concatenate(ends))), token_lines)


def _shifted(tags: list[str], uneven: list[int]) -> int | None:
    """The first row with a field too many or too few, whose tag is none that the others confirm.

    Between spaces, `New York NNP` would have the tag `York`, and `bear I-NP` has lost its own.
    """
    if not uneven:
        return None
    usual = Counter(tags) - Counter(tags[row] for row in uneven)
    odd = (row for row in uneven if tags[row] and tags[row] not in usual)
    return next((row for row in odd if not is_english_tag(tags[row])), None)


def _token(line: str, table: Table) -> list[str]:
    """A token's cells, up to the last that is filled."""
    cells = cells_of(line, table)
    while cells and not cells[-1]:
        cells.pop()
    if table.delimiter != TAB:
        _check_width(line, cells, table)
    if not cell(cells, table.word):
        raise HmmtagError(
            f"{quoted(line)} has no word in column {table.word + 1}; add one, or remove the row"
        )
    return cells


def _check_width(line: str, cells: list[str], table: Table) -> None:
    if table.delimiter != SPACE and len(cells) > table.width > 0:
        raise HmmtagError(
            f"{quoted(line)} has {len(cells)} cells, and other rows have {table.width}; "
            f"put quotes around a cell that holds {quoted(table.delimiter)}"
        )


def measured(text: str, table: Table) -> Table:
    """The table, with what the start of its file shows of the rows' width and padding."""
    if table.header:
        return table._replace(width=len(table.names))
    rows = [cells for _, cells in _sample_rows(text, table)]
    widths = Counter(map(len, rows))
    table = table._replace(width=max(widths, key=widths.__getitem__, default=0))
    packed = [list(filter(None, row)) for row in rows]
    gapped = [cells for row, cells in zip(rows, packed, strict=True) if row[: len(cells)] != cells]
    # If a row with a gap has as much in it as any other, nothing may be missing from it.
    if not gapped or min(map(len, gapped)) < max(2, *map(len, packed)):
        return table
    moved = {cells[1] for cells in gapped}
    if moved <= {cell(row, 1) for row in rows if row[0]}:
        return table._replace(padded=True)
    return table._replace(
        padded=2 * len(gapped) >= len(rows) and not any(map(_CHUNK.fullmatch, moved))
    )


def check_roles(text: str, column: int, table: Table, chosen: bool) -> None:
    """Refuse a file without a header if its words or tags are plainly elsewhere.

    The user has `chosen` the shape or the column, or else both were assumed.
    """
    sample = _sample_rows(text, table)
    rows = [cells for _, cells in sample if len(cells) > 1]
    if table.header or not rows:
        return
    first, second = [row[0] for row in rows], [row[1] for row in rows]
    if all(cell(row, 2) for row in rows):
        runs = 2 * sum(map(str.__eq__, first, first[1:])) >= len(rows)
        misplaced = (runs and len(set(second)) > len(set(first))) or (
            are_ids(first) if chosen else all(map(_ID.fullmatch, first))
        )
    else:
        misplaced = are_ids(first) and len(set(second)) > max(len(rows) / 3, 1) and not chosen
        misplaced &= any(each.islower() and len(each) > 2 for each in second)
    tags = [cell(row, column - 1) for row in rows]
    copies = sum(len(a) > 1 and a.lower() == b.lower() for a, b in zip(first, tags, strict=True))
    if 2 * sum(map(_holds_a_sentence, rows)) > len(rows) and not chosen:
        fault = "the rows seem to hold whole sentences, beside other columns"
    elif misplaced:
        fault = "the first column seems to number the sentences or the words"
    elif not chosen and (
        2 * copies > len(rows)
        or len(set(tags)) > max(2 * len(set(first)), 50)
        or _count_tags(first) > max(len(rows) / 4, 2 * _count_tags(tags), 1)
    ):
        fault = f"column {column} seems to hold words, not tags"
    else:
        _check_first_row(text, sample, column)
        return
    raise HmmtagError(
        f"{fault}; name the columns in a header row, such as: sentence, word, tag",
        line=sample[0][0],
    )


def _count_tags(cells: list[str]) -> int:
    return sum(len(each) > 1 and bool(is_open_tag(each)) for each in cells)


def _holds_a_sentence(cells: list[str]) -> bool:
    """Whether a row has many words in its first cell, or a text beside its BMES labels."""
    labels, text = sorted(cells[:2], key=lambda each: not set(each) <= set("BMES"))
    labelled = set(labels) <= set("BMES") and len(labels) == len(text) > 1 and not text.isascii()
    return labelled or cells[0].count(SPACE) > 1


def _check_first_row(text: str, sample: list[tuple[int, list[str]]], column: int) -> None:
    """A first row whose tag is like no other is a title, or a header in words that we lack."""
    (index, _), lines = sample[0], text.split("\n")
    tag, *tags = (cell(cells, column - 1) for _, cells in sample)
    if len(tags) < 3 or tag in tags or not any(map(str.isalnum, tag)):
        return
    others = "".join(tags)
    unlike = (
        (tag != tag.upper() and others.isupper())
        or (sample[0][1][:2] == ["0", "1"] and not any(map(str.isdigit, tags)))  # from pandas
        or (tag.istitle() and len(tag) > 2 and others.islower())
        or (not tag.isascii() and others.isascii() and any(map(str.isalpha, others)))
    )
    if unlike or (TAB not in lines[index] and all(TAB in lines[at] for at, _ in sample[1:])):
        raise HmmtagError(
            f"{quoted(lines[index])} seems to be a title or a header; remove it, or put a header "
            "row that names the columns, such as word and tag, right above the first token",
            line=index,
        )


def are_ids(cells: list[str]) -> bool:
    """Whether these count rows or sentences: each repeats the last, adds one or starts again.

    >>> are_ids(["s1", "s1", "s2"]), are_ids(["1", "2", "1"]), are_ids(["3", "1", "3"])
    (True, True, False)
    """
    numbers = [int(found[1]) for found in map(_ID.fullmatch, cells) if found]
    steps = [after <= 1 or after - before in (0, 1) for before, after in pairwise(numbers)]
    return len(numbers) == len(cells) > 0 and sum(steps) >= 0.9 * len(steps)


def _sample_rows(text: str, table: Table) -> list[tuple[int, list[str]]]:
    """The first tokens' lines and cells."""
    typed = text.split("\n", _SAMPLE)[:_SAMPLE]
    lines = [line.strip() for line in table.plain("\n".join(typed)).split("\n")]
    width = spaced_width(lines)
    return [
        (index, cells_of(line, table))
        for index, (line, stripped) in enumerate(zip(typed, lines, strict=True))
        if not is_break(stripped) and not is_comment(stripped, width)
    ]
