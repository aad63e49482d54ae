"""The big tables of a model file: literal blocks of rows, which load far faster than mappings."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from hmmtag.compute.arrays import Ints, run_numbers, run_starts
from hmmtag.errors import HmmtagError, Renumbering, quoted
from hmmtag.model.counts import Context
from hmmtag.text.pieces import Pieces, join, numbers, pieces_of

# Whitespace separates fields, and YAML forbids or rewrites the rest.
_UNSAFE = re.compile(r"[\s\\\0-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4}))?")
_SLICE = 1 << 17


def escape(text: str) -> str:
    r"""A field with no whitespace or control character. YAML reads the same escapes in quotes.

    >>> print(escape("New York"))
    New\u0020York
    """
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def escape_all(texts: Sequence[str]) -> Sequence[str]:
    return list(map(escape, texts)) if _UNSAFE.search("".join(texts)) else texts


def read_fields(block: str, shape: str) -> list[list[str]]:
    """The columns of a block whose every row has the fields named in `shape`."""
    width, fields = len(shape.split()), unescape_all(block)
    if len(fields) != width * len(block.splitlines()):
        for index, row in enumerate(block.splitlines()):
            if len(row.split()) not in (0, width):
                raise HmmtagError(f"the row {quoted(row)} is not `{shape}`", line=index)
    return [fields[column::width] for column in range(width)]


def unescape(text: str) -> str:
    return _ESCAPE.sub(_unescape, text) if "\\" in text else text


def unescape_all(block: str) -> list[str]:
    """The fields between a block's whitespace."""
    fields = block.split()
    if "\\" in block:
        fields = [unescape(field) if "\\" in field else field for field in fields]
    return fields


def _unescape(match: re.Match[str]) -> str:
    if not match[1]:
        raise HmmtagError(f"{quoted(match.string)} has a bad escape; a backslash is \\u005c")
    return chr(int(match[1], 16))


def write_context(context: Context) -> bytes:
    """One indented row for each previous unit: `previous unit:before,before*count unit:before`."""
    before, previous, unit, counts = context
    new_row = run_starts(previous)
    new_unit = new_row | run_starts(unit)
    # Each event is up to four numbers, each with a mark before it.
    marks = pieces_of(["\n  ", " ", ":", "*", ","])
    parts = []
    for start in range(0, len(unit), _SLICE):
        part = slice(start, start + _SLICE)
        values = np.stack([previous[part], unit[part], before[part], counts[part]], axis=1)
        shown = np.stack(
            [new_row[part], new_unit[part], counts[part] > 0, counts[part] > 1], axis=1
        )
        places = shown.ravel().nonzero()[0]
        roles = places & 3
        roles += 2 * ((roles == 2) & ~new_unit[part].take(places >> 2))
        columns: list[Pieces] = [marks.select(roles), numbers(values.take(places))]
        parts.append(join(columns).pool.tobytes())
    return b"".join(parts)[1:] + b"\n"


def read_context(block: str) -> Context:
    """Some rows at a time, so that the arrays of their marks stay in the processor's cache."""
    columns = np.empty((len(Context._fields), block.count(":") + block.count(",")), np.int64)
    start, line, done, stop = 0, 0, 0, len(block.rstrip("\n"))
    while start <= stop:
        end = found if (found := block.find("\n", start + _SLICE, stop)) > 0 else stop
        with Renumbering(line):
            events = _read_rows(rows := block[start:end])
        count = len(events.unit)
        columns[:, done : done + count] = events
        start, line, done = end + 1, line + rows.count("\n") + 1, done + count
    return Context(*columns)


def _read_rows(rows: str) -> Context:
    data = ("\n" + rows).encode("ascii", "replace")
    codes = np.frombuffer(data, np.uint8)
    places = (codes - np.uint8(ord("0")) > 9).nonzero()[0]
    marks, digits = codes.take(places), np.diff(places, append=len(codes)) - 1
    following = np.append(marks[1:], np.uint8(ord("\n")))
    sound = _grammar().take(marks.astype(np.uint16) << 8 | following) & (digits > 0) & (digits < 17)
    if not sound.all():
        line = data.count(b"\n", 1, places[sound.argmin()] + 1)
        raise HmmtagError("the row is not `previous unit:before,before*count ...`", line=line)
    values = np.fromstring(data.translate(bytes.maketrans(b"\n:,*", b"    ")), np.int64, sep=" ")

    events = ((marks == ord(":")) | (marks == ord(","))).nonzero()[0]

    def latest(mark: str) -> Ints:
        """For each event, the last number with this mark before it."""
        marked = marks == ord(mark)
        numbers: Ints = values.compress(marked).take(run_numbers(marked).take(events))
        return numbers

    repeated = following.take(events) == ord("*")
    counts = (values.take(events + 1, mode="clip") - 1) * repeated + 1
    return Context(values.take(events), latest("\n"), latest(" "), counts)


@cache
def _grammar() -> Ints:
    """Which mark may come after which, by their two bytes."""
    allowed = np.zeros((256, 256), bool)
    for mark, successors in {"\n": " ", " ": ":", ":": "*, \n", ",": "*, \n", "*": ", \n"}.items():
        allowed[ord(mark), list(successors.encode())] = True
    return allowed.ravel()
