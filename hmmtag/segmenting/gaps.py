"""The gaps between characters that a segmenter must cut, or must not."""

from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints, covered
from hmmtag.text.addresses import find_addresses
from hmmtag.text.boundaries import (
    among,
    both_sides,
    either_side,
    ends_of_clusters,
    inside,
    inside_clusters,
    number_separators,
)
from hmmtag.text.characters import (
    CASED,
    DIGIT,
    LETTER,
    LINK,
    MARK,
    PICTURE,
    SIGN,
    SPACE,
    has,
    plain_codes,
)
from hmmtag.text.text import Spans, Text

# Chinese corpora have these only within numbers and names, so a model would glue them to anything.
_ASCII_STOPS = "./-%"


class Gaps(NamedTuple):
    """For the gap after each character. No gap is both `cut` and `joined`."""

    cut: Bools
    joined: Bools

    def isolate(self, spans: Spans) -> None:
        """Make each span one word."""
        self.set(inside(spans), cut=False)
        self.set(np.concatenate(spans) - 1, cut=True)

    def set(self, places: Ints, cut: bool) -> None:
        self.cut[places] = cut
        self.joined[places] = not cut


def minimal_gaps(text: Text) -> Gaps:
    """Whitespace is a boundary, and nothing is cut inside a visible character."""
    return Gaps(either_side(has(text.kinds, SPACE)), inside_clusters(text))


def rule_gaps(text: Text, unseen: Bools, spaced_letters: bool) -> Gaps:
    """Numbers, addresses and Latin words also stay whole; emoji and strange signs stand alone."""
    kinds = text.kinds
    cut, joined = gaps = minimal_gaps(text)
    alone = has(kinds, SIGN) & unseen
    if text.present & PICTURE:
        alone |= has(kinds, PICTURE)

    places = has(kinds, LINK).nonzero()[0]
    codes = plain_codes(text.codes.take(places))
    left, right = kinds.take(places - 1), kinds.take(places + 1)
    alone[places[among(codes, _ASCII_STOPS) & ~has(left | right, CASED | DIGIT)]] = True
    cut |= either_side(alone)
    if text.present & MARK:
        cut[ends_of_clusters(text, alone)] = True

    solid = DIGIT | CASED * spaced_letters
    if text.present & solid:
        joined |= both_sides(has(kinds, solid))
        linking = among(codes, "-'&_") & has(left, CASED & solid) & has(right, solid)
        inner = np.concatenate([places[linking], number_separators(text)])
        joined[inner] = joined[inner - 1] = True
        joined[places[(codes == ord("%")) & has(left, DIGIT)] - 1] = True
    cut &= ~joined
    if len((addresses := find_addresses(text)).starts):
        gaps.isolate(addresses)
    return gaps


def keep_cut_lines(gaps: Gaps, text: Text, word_length: float) -> None:
    """Allow no new cut in a line that is already words between spaces.

    Such a line has a space between words of an unspaced script, no punctuation stuck to them, and
    words that are not too long on average.
    """
    spaces = has(text.kinds, SPACE)
    if np.count_nonzero(spaces) == len(text.line_ends):
        return
    script = has(text.kinds, LETTER | MARK) & ~has(text.kinds, CASED)
    stops = among(plain_codes(text.codes), ',!?;:()"') | np.isin(text.codes, [0x3001, 0x3002])
    stuck = script & np.roll(stops, -1) | stops & np.roll(script, -1)

    def by_line(marks: Bools) -> Ints:
        return np.add.reduceat(marks, text.line_starts(), dtype=np.int64)

    chunks = text.chunks()
    opens, closes = (script | stops).take(chunks.starts), (script | stops).take(chunks.ends - 1)
    lines = text.line_ends.searchsorted(chunks.starts)
    parted = closes[:-1] & opens[1:] & (lines[:-1] == lines[1:])
    script_words = by_line(script & ~np.roll(script, 1))
    already = np.bincount(lines[1:], parted, len(text.line_ends)) > 0
    already &= (by_line(stuck) == 0) & (by_line(script) <= 2 * word_length * script_words)
    free = covered(len(text), text.line_starts()[already], text.line_ends[already])
    free &= ~either_side(spaces)
    gaps.set(free.nonzero()[0], cut=False)
