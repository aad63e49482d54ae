"""A tally in a model file: its names once each, and then rows of their numbers."""

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.errors import HmmtagError, Renumbering
from hmmtag.model.document import Node
from hmmtag.model.rows import escape_all, unescape_all
from hmmtag.model.tally import FIELDS, Tally
from hmmtag.text.pieces import encode, join, numbers, pieces_of

_ROWS_IN_LINE = 12


def write_tally(name: str, tally: Tally) -> bytes:
    """A row is its fields' numbers and its count, less the leading fields of the row before.

    Rows are parted by commas or line ends.
    """
    names = escape_all(tally.names)
    lines = (" ".join(names[start : start + 12]) for start in range(0, len(names), 12))
    head = f"{name}:\n  names: |\n    " + "\n    ".join(lines) + "\n  rows: |"
    shown = np.ones((len(tally.counts), len(tally.rows) + 1), bool)
    shown[1:, :-1] = np.logical_or.accumulate(np.diff(tally.rows) != 0).T
    opening = (shown.cumsum(axis=1) == 1)[shown].astype(np.int64)
    opening[opening.nonzero()[0][::_ROWS_IN_LINE]] = 2
    values = np.vstack([tally.rows, tally.counts]).T[shown]
    body = join([pieces_of([" ", ",", "\n    "]).select(opening), numbers(values)])
    return encode(head) + body.pool.tobytes() + b"\n"


def read_tally(name: str, node: Node) -> Tally:
    fields = node.mapping(name, ("names", "rows"))
    if len(fields) < 2:
        raise node.fault(f"{name} needs both `names` and `rows`")
    names, rows = (fields[key].text(key) for key in ("names", "rows"))
    with Renumbering(fields["names"].line):
        listed = unescape_all(names)
    with Renumbering(fields["rows"].line + 1):
        return _read_rows(name, listed, rows)


def _read_rows(name: str, listed: list[str], rows: str) -> Tally:
    width = len(FIELDS[name])
    data = rows.strip().encode("ascii", "replace") + b"\n"
    codes = np.frombuffer(data, np.uint8)
    places = (codes - np.uint8(ord("0")) > 9).nonzero()[0]
    marks, digits = codes.take(places), np.diff(places, prepend=-1) - 1
    lasts = (marks != ord(" ")).nonzero()[0]
    sizes = np.diff(lasts, prepend=-1) - 1

    def check(sound: Bools, indices: Ints) -> None:
        if not sound.all():
            fault = f"a row of {name} is not up to {width} numbers of names, and a count"
            raise HmmtagError(fault, line=data.count(b"\n", 0, places[indices[sound.argmin()]]))

    everywhere = np.arange(len(marks))
    check(np.isin(marks, list(b" ,\n")) & (digits > 0) & (digits < 17), everywhere)
    check((sizes <= width) & (sizes >= np.where(lasts == lasts[0], width, 1)), lasts)
    values = np.fromstring(data.replace(b",", b" "), np.int64, sep=" ")
    check(np.where(marks == ord(" "), values < len(listed), values > 0), everywhere)
    # Each field is found in the latest row that is long enough to have it.
    back = np.arange(width, 0, -1)[:, None]
    sources = np.maximum.accumulate(np.where(sizes >= back, lasts - back, 0), axis=1)
    return Tally(listed, values.take(sources), values.take(lasts))
