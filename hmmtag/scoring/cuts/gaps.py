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
    stops_after_numbers,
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


def rule_gaps(text: Text, parted: Bools, spaced_letters: bool) -> Gaps:
    """Numbers, addresses and Latin words also stay whole; emoji stand alone.

    Any other gap that is `parted` is cut.
    """
    kinds = text.kinds
    cut, joined = gaps = minimal_gaps(text)
    alone = pictures(text) if text.present & (PICTURE | MARK) else np.zeros(len(text), bool)

    places = has(kinds, LINK).nonzero()[0]
    codes = plain_codes(text.codes.take(places))
    left, right = kinds.take(places - 1), kinds.take(places + 1)
    alone[places[among(codes, _ASCII_STOPS) & ~has(left | right, CASED | DIGIT)]] = True
    if text.present & DIGIT and len(places):
        earlier = has(kinds.take(places - 2, mode="wrap"), DIGIT)
        ranging = (codes == ord("-")) & has(right, DIGIT) & (has(left, DIGIT) | earlier)
        alone[places.compress(ranging)] = True  # no minus: 3-5, 3月-5月
        stops = stops_after_numbers(text, places.compress(codes == ord(".")))
        cut[stops] = True  # an item's number may keep its full stop, but a longer one does not
        alone[stops] = has(kinds.take(stops - 2) & kinds.take(stops - 3, mode="wrap"), DIGIT)
    cut |= either_side(alone) | parted
    repeated = codes == plain_codes(text.codes.take(places + 1))
    joined[places[among(codes, ".-") & repeated]] = True
    if text.present & MARK:
        cut[ends_of_clusters(text, alone | has(kinds, SIGN))] = True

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
