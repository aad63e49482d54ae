"""The places where a word boundary is ruled out or required, whatever a model prefers.

Arrays here have one entry for each character, about the gap after it.
"""

from functools import cache

import numpy as np

from hmmtag.arrays import Bools, Ints, ranges
from hmmtag.text.characters import (
    DIGIT,
    LETTER,
    MARK,
    PICTURE,
    PREFIX,
    SIGN,
    SPACE,
    VIRAMA,
    has,
    plain_codes,
)
from hmmtag.text.text import Spans, Text, runs

_ZERO_WIDTH_JOINER = 0x200D
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF


def either_side(marked: Bools) -> Bools:
    """The gaps that touch a marked character.

    >>> either_side(np.array([False, False, True])).tolist()
    [False, True, True]
    """
    gaps = marked.copy()
    gaps[:-1] |= marked[1:]
    return gaps


def both_sides(marked: Bools) -> Bools:
    """The gaps between two marked characters. The last character is not marked."""
    gaps = marked.copy()
    gaps[:-1] &= marked[1:]
    return gaps


def inside(spans: Spans) -> Ints:
    """The gaps within these spans."""
    return ranges(spans.starts, spans.ends - spans.starts - 1)


def isolate(cuts: Bools, spans: Spans) -> None:
    """Make each span one word."""
    if len(spans.starts):
        cuts[inside(spans)] = False
        cuts[spans.starts - 1] = cuts[spans.ends - 1] = True


def inside_clusters(text: Text) -> Bools:
    """The gaps within what a reader sees as one character: accents, conjuncts, emoji, flags."""
    joined = np.zeros(len(text), bool)
    kinds, codes = text.kinds, text.codes
    if text.present & (MARK | PREFIX):
        joined[:-1] = has(kinds[1:], MARK) | has(kinds[:-1], PREFIX)
        joined[:-1] |= has(kinds[:-1], VIRAMA) & has(kinds[1:], LETTER)
        joined |= codes == _ZERO_WIDTH_JOINER
        joined &= ~either_side(has(kinds, SPACE))
    if text.present & PICTURE:
        starts, ends = runs((codes >= _FIRST_FLAG_LETTER) & (codes <= _LAST_FLAG_LETTER))
        flags = (ends - starts) // 2
        joined[starts.repeat(flags) + 2 * ranges(np.zeros_like(starts), flags)] = True
    return joined


def ends_of_clusters(text: Text, bases: Bools) -> Ints:
    """The gaps after the marks that follow these characters, such as an emoji's skin tone."""
    starts, ends = runs(has(text.kinds, MARK))
    gaps: Ints = ends.compress(bases.take(starts - 1)) - 1
    return gaps


def among(codes: Ints, signs: str) -> Bools:
    """Which of these plain code points are one of these ASCII signs."""
    return _ascii_table(signs).take(codes, mode="clip")


@cache
def _ascii_table(signs: str) -> Bools:
    table = np.zeros(129, bool)
    table[list(signs.encode())] = True
    return table


def number_separators(text: Text) -> Ints:
    """The positions of the signs within numbers such as 7.5, 1,200, 12:30 and 3/4."""
    kinds = text.kinds
    digits = has(kinds, DIGIT)
    places = (digits[:-2] & digits[2:] & has(kinds[1:-1], SIGN)).nonzero()[0] + 1
    if not len(places):
        return places
    written = text.codes.take(places)
    signs = plain_codes(written)
    following = digits.take(places[:, None] + np.arange(2, 5), mode="clip")
    thousands = following[:, 0] & following[:, 1] & ~following[:, 2]
    # Chinese prose sets a full-width comma between narrow numbers: 1998，200 came.
    same_width = (written == signs) == (text.codes.take(places + 1) < 128)
    comma = (signs == ord(",")) & np.where(written == signs, True, thousands & same_width)
    return places.compress(among(signs, ".:/") | comma)
