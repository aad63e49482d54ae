"""The gaps between characters that a segmenter must cut, or must not."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.text.addresses import find_addresses
from hmmtag.text.boundaries import (
    among,
    both_sides,
    either_side,
    ends_of_clusters,
    inside,
    inside_clusters,
    number_separators,
    pictures,
    signed_names,
)
from hmmtag.text.characters import (
    CASED,
    DIGIT,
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
    if text.present & (PICTURE | MARK):
        alone |= pictures(text)

    places = has(kinds, LINK).nonzero()[0]
    codes = plain_codes(text.codes.take(places))
    left, right = kinds.take(places - 1), kinds.take(places + 1)
    alone[places[among(codes, _ASCII_STOPS) & ~has(left | right, CASED | DIGIT)]] = True
    alone[places[(codes == ord("-")) & has(left & right, DIGIT)]] = True  # a range, not a minus
    cut |= either_side(alone)
    repeated = codes == plain_codes(text.codes.take(places + 1))
    joined[places[among(codes, ".-") & repeated]] = True
    if text.present & MARK:
        cut[ends_of_clusters(text, alone)] = True

    solid = DIGIT | CASED * spaced_letters
    if text.present & solid:
        joined |= both_sides(has(kinds, solid))
        linking = among(codes, "-'&_") & has(left, CASED & solid) & has(right, solid)
        inner = np.concatenate([places[linking], number_separators(text)])
        joined[inner] = joined[inner - 1] = True
        joined[places[(codes == ord("%")) & has(left, DIGIT)] - 1] = True
    if text.present & solid & CASED and len(places):
        names = signed_names(text, ".")  # in unspaced text, it is unclear where a #topic ends
        joined[inside(names)] = cut[np.concatenate(names) - 1] = True
    cut &= ~joined
    if len((addresses := find_addresses(text)).starts):
        gaps.isolate(addresses)
    return gaps
