"""Undoing the way that a text was saved: which line ends only wrap it, and which mean something.

A line end only wraps if the next word would hardly have fitted on the line. The width is that of
the lines nearby, up to a blank line, so no option is needed and no earlier text matters.
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Bools, Ints, offsets_of, ranges
from hmmtag.text.characters import CASED, LETTER, LOWER, SPACE, UPPER, CharacterTable, has, plain
from hmmtag.text.text import Spans, Text, runs, string_of

HINT = "\t"  # stands for a line end at which a sentence probably ends
LONGEST_WRAP = 160  # characters; text with longer lines has a paragraph on each

_NEARBY = 6  # lines on either side
_NARROWEST_WRAP = 30  # columns; a shorter line wraps only before a small letter, or in Chinese
_FULL, _SHORT = 0.8, 0.6  # shares of the width; text from a PDF is ragged
_LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
_FINAL = ".!?。\"':)"

# What a run of whitespace becomes.
_NOTHING, _SPACE, _HINT, _BREAK, _PARAGRAPH = range(5)
_SEPARATORS = np.array(list(map(ord, f"  {HINT}\n\n")), np.int32)


def _width(character: str) -> int:
    """2 for a wide character of a script without spaces, which leaves out Korean and emoji."""
    wide = unicodedata.east_asian_width(character) in "WF"
    return 1 + (wide and not ("가" <= character <= "힣" or unicodedata.category(character) == "So"))


_widths = CharacterTable(_width, np.int8)
_line_ends = CharacterTable(lambda each: 1 + (each in _LINE_ENDS) + (each == "\u2029"), np.int8)
_finals = CharacterTable(lambda character: 1 + (plain(character) in _FINAL), np.int8)


class Flow(NamedTuple):
    """A text with one space, `HINT` or line feed for each run of whitespace."""

    text: Text
    chunks: Spans  # of the original: the runs of characters between whitespace
    starts: Ints  # where each of those is in `text`
    paragraphs: Ints  # the places in `text` at which one starts

    def to_original(self, spans: Spans) -> Spans:
        shifts = self.chunks.starts - self.starts
        firsts = self.starts.searchsorted(spans.starts, side="right") - 1
        lasts = self.starts.searchsorted(spans.ends) - 1
        return Spans(spans.starts + shifts[firsts], spans.ends + shifts[lasts])


def flow(text: Text, whole_lines: bool = False) -> Flow:
    """With `whole_lines`, every line end is a break."""
    starts, ends = chunks = text.chunks()
    if not len(starts):
        return Flow(Text("\n"), chunks, starts, starts)
    spaces = has(text.kinds, SPACE).nonzero()[0]
    codes = text.codes.take(spaces)
    feeds = _line_ends(codes) - 1
    feeds[(codes == ord("\n")) & (text.codes.take(spaces - 1) == ord("\r"))] = 0
    line_ends = np.diff(offsets_of(feeds)[spaces.searchsorted(np.append(ends, len(text)))])
    line_ends[-1] = 2

    gaps = np.where(line_ends > 1, _PARAGRAPH, _SPACE)
    lasts = line_ends.nonzero()[0]  # the last chunk of each line
    if whole_lines:
        gaps[line_ends == 1] = _BREAK
    elif (single := line_ends[lasts] == 1).any():
        margins = np.append(0, spaces[_line_ends(codes) > 1] + 1)
        gaps[lasts[single]] = _judge(text, chunks, lasts, single, margins)[single]

    lengths = ends - starts + (gaps != _NOTHING)
    bounds = offsets_of(lengths)
    flowed = text.codes.take(ranges(starts, lengths))
    flowed[bounds[1:][gaps != _NOTHING] - 1] = _SEPARATORS[gaps[gaps != _NOTHING]]
    paragraphs = bounds[:-1][np.roll(gaps, 1) == _PARAGRAPH]
    return Flow(Text(string_of(flowed)), chunks, bounds[:-1], paragraphs)


def _judge(text: Text, chunks: Spans, lasts: Ints, single: Bools, margins: Ints) -> Ints:
    """What the end of each line is. It is `single` unless a blank line follows."""
    firsts = np.append(0, lasts[:-1] + 1)
    starts, ends = chunks.starts[firsts], chunks.ends[lasts]
    margins = margins[margins.searchsorted(starts, side="right") - 1]
    wide = _widths(text.codes) == 2
    columns = offsets_of(wide.view(np.int8) + 1)
    widths = columns[ends] - columns[margins]
    following, last = np.roll(starts, -1), ends - 1
    unspaced = wide[last] | wide[following]
    words = runs(~wide & ~has(text.kinds, SPACE))
    word_ends = np.append(words.ends, 0)[words.ends.searchsorted(following, side="right")]
    needed = widths + np.where(wide[following], 2, word_ends - following + 1)

    blocks = np.append(0, (~single[:-1]).cumsum())
    window = np.arange(len(ends)) + np.arange(-_NEARBY, _NEARBY + 1)[:, None]
    together = (blocks.take(window, mode="clip") == blocks) & (window >= 0) & (window < len(ends))

    def nearby(values: Array) -> Ints:
        most: Ints = (values.take(window, mode="clip") * together).max(axis=0)
        return most

    breakable = (lasts > firsts) | (widths > ends - margins)  # unlike a line that is one long URL
    width, unwrapped = (
        nearby(widths * breakable),
        nearby((ends - margins) * breakable) > LONGEST_WRAP,
    )
    finished = _finals(text.codes[last]) == 2
    lettered = text.codes.take(following + 1) == ord(")")  # as in a list: a)
    going_on = single & has(text.kinds[following], LOWER) & ~finished & ~lettered
    small = np.add.reduceat(has(text.kinds, LOWER), starts) > 0
    headline = np.roll(~single, 1) & has(text.kinds[starts], UPPER) & ~small & np.roll(small, -1)
    headline &= has(text.kinds[following], UPPER) & ~unspaced & has(text.kinds[last], UPPER)
    lengths = ends - margins  # some programs wrap Chinese by characters, however wide
    full = (needed >= _FULL * width) | unspaced & (lengths + needed - widths >= nearby(lengths))
    # Lines of one length that all start with a capital are more likely a list than a paragraph.
    listed = (
        (together.sum(axis=0) > _NEARBY + 3)
        & ~nearby(going_on)
        & nearby(has(text.kinds[starts], CASED))
    )
    wraps = np.where(
        unwrapped,
        full & going_on,
        going_on
        | full & (unspaced | (needed >= _NARROWEST_WRAP) & ~(listed | lettered | headline)),
    )
    hyphen = (text.codes[last] == ord("-")) & has(text.kinds[last - 1], LETTER)
    indents = starts - margins
    hanging = np.roll(single & (np.roll(indents, -1) >= indents), -1)
    return np.select(
        [
            (np.roll(indents, -1) > indents + 1) & finished & ~hanging,
            wraps & (unspaced | hyphen & has(text.kinds[following], LETTER)),
            wraps,
            unwrapped,
            headline
            | (needed < _SHORT * width)
            & (width >= _NARROWEST_WRAP)
            & (text.codes[last] != ord(",")),
        ],
        [_PARAGRAPH, _NOTHING, _SPACE, _PARAGRAPH, _BREAK],
        _HINT,
    )
