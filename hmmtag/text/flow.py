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
        gaps[lasts[single]] = _Lines(text, chunks, lasts, single, margins).endings()[single]

    lengths = ends - starts + (gaps != _NOTHING)
    bounds = offsets_of(lengths)
    flowed = text.codes.take(ranges(starts, lengths))
    flowed[bounds[1:][gaps != _NOTHING] - 1] = _SEPARATORS[gaps[gaps != _NOTHING]]
    paragraphs = bounds[:-1][np.roll(gaps, 1) == _PARAGRAPH]
    return Flow(Text(string_of(flowed)), chunks, bounds[:-1], paragraphs)


class _Lines:
    """The measures of a text's lines. A line's end is `single` unless a blank line follows."""

    def __init__(
        self, text: Text, chunks: Spans, lasts: Ints, single: Bools, margins: Ints
    ) -> None:
        """`lasts` has the last chunk of each line, and `margins` the places where lines begin."""
        firsts = np.append(0, lasts[:-1] + 1)
        self.text, self.single = text, single
        self.starts, ends = chunks.starts[firsts], chunks.ends[lasts]
        self.last, self.following = ends - 1, np.roll(self.starts, -1)  # on either side of its end
        margins = margins[margins.searchsorted(self.starts, side="right") - 1]
        self.indents, self.lengths = self.starts - margins, ends - margins

        wide = _widths(text.codes) == 2
        columns = offsets_of(wide.view(np.int8) + 1)
        self.widths = columns[ends] - columns[margins]
        self.unspaced = wide[self.last] | wide[self.following]
        self.breakable = (lasts > firsts) | (self.widths > self.lengths)  # unlike one long URL
        word_ends = runs(~wide & ~has(text.kinds, SPACE)).ends
        word_ends = np.append(word_ends, 0)[word_ends.searchsorted(self.following, side="right")]
        self.next_word = np.where(wide[self.following], 2, word_ends - self.following + 1)

        blocks = np.append(0, (~single[:-1]).cumsum())
        self._window = np.arange(len(ends)) + np.arange(-_NEARBY, _NEARBY + 1)[:, None]
        self._together = blocks.take(self._window, mode="clip") == blocks
        self._together &= (self._window >= 0) & (self._window < len(ends))

    def endings(self) -> Ints:
        """What each line's end becomes."""
        codes, kinds = self.text.codes, self.text.kinds
        last, following = self.last, self.following
        width, needed = self._nearby(self.widths * self.breakable), self.widths + self.next_word
        unwrapped = self._nearby(self.lengths * self.breakable) > LONGEST_WRAP
        full = needed >= _FULL * width
        # Some programs wrap Chinese by characters, however wide.
        full |= self.unspaced & (self.lengths + self.next_word >= self._nearby(self.lengths))
        short = (needed < _SHORT * width) & (width >= _NARROWEST_WRAP) & (codes[last] != ord(","))

        finished = _finals(codes[last]) == 2
        lettered = codes[following + 1] == ord(")")  # as in a list: a)
        going_on = self.single & has(kinds[following], LOWER) & ~finished & ~lettered
        headline = self._headlines()
        apart = lettered | headline | self._listed(going_on) | (needed < _NARROWEST_WRAP)
        wraps = np.where(unwrapped, full & going_on, going_on | full & (self.unspaced | ~apart))
        hyphen = (codes[last] == ord("-")) & has(kinds[last - 1] & kinds[following], LETTER)
        return np.select(
            [
                finished & self._before_indent(),
                wraps & (self.unspaced | hyphen),
                wraps,
                unwrapped,
                headline | short,
            ],
            [_PARAGRAPH, _NOTHING, _SPACE, _PARAGRAPH, _BREAK],
            _HINT,
        )

    def _nearby(self, values: Array) -> Array:
        """The greatest value among the lines around each, up to a blank line."""
        most: Array = (values.take(self._window, mode="clip") * self._together).max(axis=0)
        return most

    def _headlines(self) -> Bools:
        """The first lines that are in capitals, above a line that is not."""
        kinds = self.text.kinds
        small = np.add.reduceat(has(kinds, LOWER), self.starts) > 0
        capitals = has(kinds[self.starts] & kinds[self.last] & kinds[self.following], UPPER)
        found: Bools = np.roll(~self.single, 1) & capitals & ~small & np.roll(small, -1)
        return found

    def _listed(self, going_on: Bools) -> Bools:
        """Many lines of which none goes on in small letters are more likely a list than prose."""
        many = self._together.sum(axis=0) > _NEARBY + 3
        cased = self._nearby(has(self.text.kinds[self.starts], CASED))
        found: Bools = many & cased & ~self._nearby(going_on)
        return found

    def _before_indent(self) -> Bools:
        """The next line is indented, and is not the first of several such."""
        following = np.roll(self.indents, -1)
        hanging = np.roll(self.single & (following >= self.indents), -1)
        found: Bools = (following > self.indents + 1) & ~hanging
        return found
