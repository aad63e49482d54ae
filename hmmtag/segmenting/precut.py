"""Telling a line that is already cut into words from raw text that has a few spaces in it."""

from collections.abc import Callable

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, covered
from hmmtag.text.boundaries import among, either_side
from hmmtag.text.characters import CASED, LETTER, MARK, SPACE, has, plain_codes
from hmmtag.text.text import Text

_MOST_LOSS = 3.0  # nats for each word; tuned on People's Daily


def restore_cut_lines(
    cuts: Bools,
    required: Bools,
    text: Text,
    word_length: float,
    scores: Callable[[list[Bools]], list[Floats]],
) -> None:
    """Undo the new `cuts` in each line that looks cut, unless the model finds it too unlikely.

    The `required` cuts stay.
    """
    spaces = has(text.kinds, SPACE)
    if np.count_nonzero(spaces) == len(text.line_ends):
        return
    looks_cut = _looks_cut(text, word_length)
    given = cuts & (either_side(spaces) | required)
    if not (looks_cut & (_by_line(text, cuts & ~given) > 0)).any():
        return
    # An impossible edge gets a finite score here, so that differences are defined.
    best, as_given = (each.clip(-1e6) for each in scores([cuts, given]))
    loss = np.add.reduceat(best - as_given, text.line_starts())
    kept = looks_cut & (loss <= _MOST_LOSS * _by_line(text, given & ~spaces))
    cuts &= given | ~covered(len(text), text.line_starts()[kept], text.line_ends[kept])


def _looks_cut(text: Text, word_length: float) -> Bools:
    """The lines that have a space between words of an unspaced script, no punctuation stuck to
    those, and words that are not too long on average.
    """
    script = has(text.kinds, LETTER | MARK) & ~has(text.kinds, CASED)
    stops = among(plain_codes(text.codes), ',!?;:()"') | np.isin(text.codes, [0x3001, 0x3002])
    stuck = script & np.roll(stops, -1) | stops & np.roll(script, -1)
    chunks = text.chunks()
    opens, closes = (script | stops).take(chunks.starts), (script | stops).take(chunks.ends - 1)
    lines = text.line_ends.searchsorted(chunks.starts)
    parted = closes[:-1] & opens[1:] & (lines[:-1] == lines[1:])
    words = _by_line(text, script & ~np.roll(script, 1))
    looks_cut: Bools = np.bincount(lines[1:], parted, len(text.line_ends)) > 0
    looks_cut &= (_by_line(text, stuck) == 0) & (_by_line(text, script) <= 2 * word_length * words)
    return looks_cut


def _by_line(text: Text, marks: Bools) -> Ints:
    return np.add.reduceat(marks, text.line_starts(), dtype=np.int64)
