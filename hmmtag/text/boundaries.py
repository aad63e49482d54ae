"""The places where a word boundary is ruled out or required, whatever a model prefers.

Arrays here have one entry for each character, about the gap after it.
"""

import re
from functools import cache

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, ranges
from hmmtag.text.characters import (
    CASED,
    DIGIT,
    LETTER,
    LINK,
    MARK,
    PICTURE,
    PREFIX,
    SIGN,
    SPACE,
    UPPER,
    VIRAMA,
    VISIBLE,
    has,
    plain_codes,
)
from hmmtag.text.text import NO_SPANS, Spans, Text, runs

_ZERO_WIDTH_JOINER = 0x200D
_AS_EMOJI, _KEYCAP = 0xFE0F, 0x20E3
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER = 0x1F1E6, 0x1F1FF
_SQUARED = ord("²")  # and the next code point is ³
# After a full stop, these end the name of a file or a program: no sentence, and no host.
EXTENSIONS = (
    "avi|bmp|cpp|css|csv|docx?|exe|gif|gz|html?|jpe?g|jsx?|json|log|md|mov|mp[34]|pdf|php|png"
    "|pptx?|py|rar|svg|tar|tiff?|tsx?|txt|wav|xlsx?|xml|ya?ml|zip"
)
_WORD_WITH_NUMBER = re.compile(r"[A-Za-z]\d+$")
_END_OF_NAME = re.compile(rf"(?:{EXTENSIONS}|x)\b", re.IGNORECASE | re.ASCII)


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


def ends_in(gaps: Bools, spans: Spans) -> Bools:
    """Which spans start or end in one of these gaps."""
    found: Bools = gaps.take(spans.starts - 1) | gaps.take(spans.ends - 1)
    return found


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
    if text.tied is not None:
        joined[text.tied] = True
    if text.present & PICTURE:
        starts, ends = runs((codes >= _FIRST_FLAG_LETTER) & (codes <= _LAST_FLAG_LETTER))
        flags = (ends - starts) // 2
        joined[starts.repeat(flags) + 2 * ranges(np.zeros_like(starts), flags)] = True
    return joined


def whole_clusters(text: Text, spans: Spans) -> Spans:
    """These spans, widened where they start or end within a cluster."""
    if not text.present & (MARK | PREFIX):
        return spans
    joined = inside_clusters(text)
    if not ends_in(joined, spans).any():
        return spans
    bounds = np.append(0, (~joined).nonzero()[0] + 1)
    starts = bounds.take(bounds.searchsorted(spans.starts, side="right") - 1)
    return Spans(starts, bounds.take(bounds.searchsorted(spans.ends)))


def pictures(text: Text) -> Bools:
    """The emoji, with the digits and signs that a mark turns into one."""
    found = has(text.kinds, PICTURE)
    if text.present & MARK:
        marked = (text.codes[1:] == _AS_EMOJI) | (text.codes[1:] == _KEYCAP)
        found[:-1] |= marked & has(text.kinds[:-1], DIGIT | SIGN)
    return found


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


def find_links(text: Text) -> Ints:
    """The positions of the signs that may hold a name or a word together.

    A full stop before a space cannot, and most sentences have no other, so most rules skip them.
    """
    if not text.present & LINK:
        return NO_SPANS.starts
    if text.links is None:
        signs = has(text.kinds, LINK).nonzero()[0]
        final = text.codes.take(signs) == ord(".")
        text.links = signs.compress(has(text.kinds[1:].take(signs), VISIBLE) | ~final)
    return text.links


def number_separators(text: Text) -> Ints:
    """The positions of the signs within numbers: 7.5, 1,200, 12:30, 3/4 and 2024-01-15."""
    kinds = text.kinds
    digits = has(kinds, DIGIT)
    places = (digits[:-2] & digits[2:] & has(kinds[1:-1], SIGN)).nonzero()[0]
    if not len(places):
        return places
    places += 1
    written = text.codes.take(places)
    signs = plain_codes(written)
    following = digits.take(places[:, None] + np.arange(2, 5), mode="clip")
    thousands = following[:, 0] & following[:, 1] & ~following[:, 2]
    # Chinese prose sets a full-width comma between narrow numbers: 1998，200 came.
    same_width = (written == signs) == (text.codes.take(places + 1) < 128)
    comma = (signs == ord(",")) & np.where(written == signs, True, thousands & same_width)
    inner = among(signs, ".:/") | comma
    if np.count_nonzero(hyphens := signs == ord("-")):
        inner[hyphens] = _in_codes(text, digits, places.compress(hyphens))
    return places.compress(inner)


def stops_after_numbers(text: Text, stops: Ints) -> Ints:
    """Those of these full stops that lack a space between a number and a word: 2019.Then, 4.mix.

    Those of 1.jpg, 2.x and v2.beta do not.
    """
    kinds = text.kinds
    stops = stops.compress(has(kinds.take(stops - 1), DIGIT) & has(kinds.take(stops + 1), LETTER))
    if not len(stops):
        return stops
    return stops.compress([not _is_in_name(text.string, stop) for stop in stops.tolist()])


def _is_in_name(string: str, stop: int) -> bool:
    head = _WORD_WITH_NUMBER.search(string, max(stop - 20, 0), stop)
    return bool((head and string[stop + 1].islower()) or _END_OF_NAME.match(string, stop + 1))


def _in_codes(text: Text, digits: Bools, hyphens: Ints) -> Bools:
    """Which hyphens between digits are in a date or a telephone number, and not in a range.

    Such a number has three parts or more, or begins with a zero, or is like 555-0142 and 3-5213:
    a short part, and then four digits that are not a round number.
    """
    numeric = digits.copy()
    numeric[hyphens] = True
    starts, ends = runs(numeric)
    owners = starts.searchsorted(hyphens, side="right") - 1
    starts, ends = starts.take(owners), ends.take(owners)
    zeros = plain_codes(text.codes.take([starts, ends - 2, ends - 1])) == ord("0")
    padded = zeros[0] & (hyphens - starts > 2)
    local = (hyphens - starts < 4) & (ends - hyphens == 5) & ~(zeros[1] & zeros[2])
    coded: Bools = (np.bincount(owners).take(owners) > 1) | padded | local
    return coded


def signed_names(text: Text, leaders: str) -> Spans:
    """The names that end with a sign (C#, C++, m²), or begin with one of `leaders` (.NET)."""
    kinds, signs = text.kinds, find_links(text)
    codes = plain_codes(text.codes.take(signs))
    signs = signs.compress(
        among(codes, "@#+") | (codes >= _SQUARED) | has(kinds.take(signs + 1), UPPER)
    )
    if not len(signs):
        return NO_SPANS
    around = signs + np.arange(-2, 3)[:, None]
    earlier, left, _, right, later = kinds.take(around, mode="wrap")
    before, sign, after = plain_codes(text.codes.take(around[1:-1]))
    leading = among(sign, leaders) & has(right, CASED) & ~has(left, CASED | DIGIT | MARK)
    leading &= np.where(sign == ord("."), has(later, UPPER) & ~has(left, SIGN), before != sign)
    plus = (sign == ord("+")) & (after == sign) & has(left, CASED) & ~has(later, CASED)
    sharp = (sign == ord("#")) & has(left, CASED) & ~has(earlier | right, CASED | DIGIT)
    if np.count_nonzero(power := sign >= _SQUARED):  # after a longer word, it marks a footnote
        longer = has(earlier, CASED) & has(kinds.take(signs - 3, mode="wrap"), CASED)
        sharp |= power & has(left, CASED) & ~longer
    if not np.count_nonzero(leading | plus | sharp):
        return NO_SPANS
    words = runs(has(kinds, CASED | DIGIT | MARK) | (text.codes == ord("_")))
    firsts, lasts = signs.compress(leading), signs.compress(plus | sharp)
    last_ends = lasts + 1 + plus.compress(plus | sharp)
    versioned = has(kinds.take(last_ends), DIGIT)  # C++17
    last_ends[versioned] = words.ends.take(words.ends.searchsorted(last_ends[versioned] + 1))
    starts = [firsts, words.starts.take(words.ends.searchsorted(lasts))]
    ends = [
        words.ends.take(words.ends.searchsorted(firsts + 1)),
        last_ends,
    ]
    return Spans(np.concatenate(starts), np.concatenate(ends))
