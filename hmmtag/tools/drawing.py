"""A trellis as a text table or as an SVG picture."""

import math
import unicodedata
from html import escape

import numpy as np

from hmmtag.errors import printable
from hmmtag.tools.trellis import Trellis

_TITLES = {
    "viterbi": (
        "the probability of the best path to each state",
        "each tag's best score over its histories",
    ),
    "forward": ("P(the symbols so far, state)", "each tag's score, summed over all paths to it"),
    "backward": (
        "P(the symbols after | state)",
        "each tag's score onward, summed over all paths from it",
    ),
    "posterior": ("P(state | all the symbols)", "P(tag | the whole line)"),
}


def width_of(text: str) -> int:
    """How many terminal cells a text takes: Chinese characters take two, accents none."""
    return sum(
        0
        if unicodedata.category(c) in ("Mn", "Me", "Cf")
        else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def aligned(rows: list[list[str]]) -> list[str]:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - width_of(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def probability(log: float, digits: int = 6) -> str:
    """A probability from its logarithm, however small.

    >>> probability(math.log(0.0147)), probability(-2000.0, 3)
    ('0.0147', '2.58e-869')
    """
    if log > -700 or log == -math.inf:
        return f"{math.exp(log):.{digits}g}"
    exponent, rest = divmod(log / math.log(10), 1)
    return f"{10**rest:.{digits}g}e{exponent:.0f}"


def as_table(trellis: Trellis, page_width: int) -> str:
    """Columns that do not fit the page go on in another block. Blank rows are left out."""
    columns = [
        [heading, *(_table_cell(trellis, column, tag) for tag in range(len(trellis.tags)))]
        for column, heading in enumerate(f"  {word}" for word in _headings(trellis))
    ]
    names = ["", *map(printable, trellis.tags)]
    blocks: list[list[list[str]]] = []
    room = 0
    for column in columns:
        needed = max(map(width_of, column)) + 2
        if needed > room:
            blocks.append([names])
            room = page_width - max(map(width_of, names))
        blocks[-1].append(column)
        room -= needed
    lines = [_title(trellis)]
    for block in blocks:
        lines += ["", *aligned([list(row) for row in zip(*block, strict=True) if any(row[1:])])]
    legend = ["* on the best path"] + ["← the best tag before"] * (trellis.algorithm == "viterbi")
    legend += ["(?) not seen in training, so guessed"] * bool(trellis.guessed.any())
    legend += ["blank: pruned"] * (not trellis.exact)
    return "\n".join([*lines, "", "   ".join(legend), *_summary(trellis), ""])


def _headings(trellis: Trellis) -> list[str]:
    return [
        printable(word) + " (?)" * bool(guessed)
        for word, guessed in zip(trellis.words, trellis.guessed, strict=True)
    ]


def _title(trellis: Trellis) -> str:
    meaning = _TITLES[trellis.algorithm][not trellis.exact]
    return f"{trellis.algorithm.capitalize()} table of {printable(trellis.model)}: {meaning}"


def _value(trellis: Trellis, log: float, digits: int = 6) -> str:
    if trellis.algorithm == "posterior":
        return f"{math.exp(log):.{digits}f}"
    return probability(log, digits) if trellis.exact else f"{log:.2f}"


def _table_cell(trellis: Trellis, column: int, tag: int) -> str:
    if np.isnan(log := trellis.cells[column, tag]):
        return ""
    pointer = trellis.pointers[column, tag]
    arrow = (
        f" ←{printable(trellis.tags[pointer])}"
        if pointer >= 0 and trellis.algorithm == "viterbi"
        else ""
    )
    return f"{'*' if trellis.path[column] == tag else ' '} {_value(trellis, log)}{arrow}"


def _summary(trellis: Trellis) -> list[str]:
    path = "best path: " + " ".join(printable(trellis.tags[tag]) for tag in trellis.path)
    if not trellis.exact:
        return [f"{path} (score {trellis.path_score:.2f}, with the end of the line)"]
    lines = [f"{path} (probability {probability(trellis.path_score, 9)})"]
    if trellis.end_score < -1e-9:
        last = printable(trellis.tags[trellis.path[-1]])
        lines.insert(0, f"then P(stop | {last}) = {probability(trellis.end_score)}")
    if trellis.algorithm != "viterbi":
        lines.append(f"likelihood: {probability(trellis.total, 9)}")
    return lines


_CELL, _ROW, _TOP, _BOX = 7.8, 38, 84, 24  # pixels: a terminal cell, a row, the heading, a box
_INK, _FAINT, _PATH, _PATH_FILL = "#1f2933", "#aab4be", "#c2410c", "#ffedd5"


def as_svg(trellis: Trellis) -> str:
    tags = np.flatnonzero(~np.isnan(trellis.cells).all(axis=0)).tolist()
    cells = [
        (c, t) for c in range(len(trellis.words)) for t in tags if not np.isnan(trellis.cells[c, t])
    ]
    values = {cell: _value(trellis, trellis.cells[cell], 4) for cell in cells}
    headings, summary = _headings(trellis), _summary(trellis)
    box = _CELL * max(map(len, values.values())) + 14
    step = max(box + 44, _CELL * 1.15 * max(map(width_of, headings)) + 12)
    left = _CELL * max(width_of(printable(trellis.tags[tag])) for tag in tags) + 28
    width = max(
        left + step * len(headings),
        *(_CELL * width_of(line) + 32 for line in [_title(trellis), *summary]),
    )
    bottom = _TOP + _ROW * len(tags)

    def x(column: int) -> float:
        return left + step * (column + 0.5)

    def y(tag: int) -> float:
        return _TOP + _ROW * tags.index(tag)

    def label(text: str, x: float, y: float, more: str = "") -> str:
        return f'<text x="{x:.1f}" y="{y + 4.5:.1f}" {more}>{escape(text)}</text>'

    shapes = [label(_title(trellis), 16, 18)]
    bold = 'font-weight="bold" text-anchor="{}"'.format
    shapes += [
        label(word, x(c), 50, bold("middle") + ' font-size="15"') for c, word in enumerate(headings)
    ]
    shapes += [label(printable(trellis.tags[tag]), left - 8, y(tag), bold("end")) for tag in tags]
    # The best path is drawn last, on top.
    for column, tag in sorted(cells, key=lambda cell: trellis.path[cell[0]] == cell[1]):
        best, pointer = trellis.path[column] == tag, trellis.pointers[column, tag]
        stroke = f'stroke="{_PATH if best else _FAINT}" stroke-width="{2.5 if best else 1}"'
        if pointer >= 0 and (best or trellis.algorithm == "viterbi"):
            start = f"{x(column - 1) + box / 2:.1f} {y(pointer)}"
            shapes.append(f'<path d="M{start}L{x(column) - box / 2:.1f} {y(tag)}" {stroke}/>')
        shapes.append(
            f'<rect x="{x(column) - box / 2:.1f}" y="{y(tag) - _BOX / 2}" width="{box:.1f}" '
            f'height="{_BOX}" rx="6" fill="{_PATH_FILL if best else "#fff"}" {stroke}/>'
        )
        shapes.append(label(values[column, tag], x(column), y(tag), 'text-anchor="middle"'))
    shapes += [label(line, 16, bottom + 20 * row) for row, line in enumerate(summary)]
    height = bottom + 20 * len(summary) + 4
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
        f'viewBox="0 0 {width:.0f} {height}" '
        f'font-family="sans-serif" font-size="13" fill="{_INK}">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )
