"""The gaps between characters that a segmenter must cut, or must not."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, constants
from hmmtag.hmm.lanes import Lanes
from hmmtag.hmm.packed import FORBIDDEN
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
(_FORBIDDEN,) = constants(FORBIDDEN, kind=np.int32)


class Gaps(NamedTuple):
    """For the gap after each character. No gap is both `cut` and `joined`."""

    cut: Bools
    joined: Bools

    def copy(self) -> "Gaps":
        return Gaps(self.cut.copy(), self.joined.copy())

    def isolate(self, spans: Spans) -> None:
        """Make each span one word."""
        self.set(inside(spans), cut=False)
        self.set(np.concatenate(spans) - 1, cut=True)

    def set(self, places: Ints, cut: bool) -> None:
        self.cut[places] = cut
        self.joined[places] = not cut

    def forbid(self, edges: Ints, lanes: Lanes) -> None:
        """Rule out these gaps' other slot in `edges`, which is (steps, 2, 2, slot, width)."""
        start, steps, width = lanes
        barred = np.zeros((2, steps * width), bool)
        here = slice(start, min(lanes.stop, len(self.cut)))
        barred[0, : here.stop - start] = self.joined[here]
        barred[1, : here.stop - start] = self.cut[here]
        folded = barred.reshape(2, width, steps).transpose(2, 0, 1).astype(np.int32, order="C")
        folded *= _FORBIDDEN
        edges += folded[:, None, None]


def minimal_gaps(text: Text) -> Gaps:
    """Whitespace is a boundary, and nothing is cut inside a visible character."""
    return Gaps(either_side(has(text.kinds, SPACE)), inside_clusters(text))


def rule_gaps(text: Text, parted: Bools, spaced_letters: bool) -> Gaps:
    """Numbers, addresses and Latin words also stay whole; emoji stand alone.

    Any other gap that is `parted`, as all at whitespace must be, is cut.
    """
    kinds = text.kinds
    cut, joined = gaps = Gaps(parted.copy(), inside_clusters(text))
    if text.present & (PICTURE | MARK):
        emoji = pictures(text)
        cut |= either_side(emoji)
        cut[ends_of_clusters(text, emoji | has(kinds, SIGN))] = True
    solid = DIGIT | CASED * spaced_letters
    if text.present & solid:
        joined |= both_sides(has(kinds, solid))
    if text.present & DIGIT and len(inner := number_separators(text)):
        joined[inner] = joined[inner - 1] = True
    if text.present & LINK:
        _settle_links(gaps, text, solid)
    cut &= ~joined
    if len((addresses := find_addresses(text)).starts):
        gaps.isolate(addresses)
    return gaps


def _settle_links(gaps: Gaps, text: Text, solid: int) -> None:
    """The gaps around the signs that may hold a word together. `joined` will overrule `cut`."""
    kinds, (cut, joined) = text.kinds, gaps
    places = has(kinds, LINK).nonzero()[0]
    codes = plain_codes(text.codes.take(places))
    left, right = kinds.take(places - 1), kinds.take(places + 1)
    alone = among(codes, _ASCII_STOPS) & ~has(left | right, CASED | DIGIT)
    repeated = codes == plain_codes(text.codes.take(places + 1))
    joined[places[among(codes, ".-") & repeated]] = True
    earlier, stops = kinds.take(places - 2, mode="wrap"), codes == ord(".")
    # An initial or an item's number may keep its full stop, but a word or a longer number does not.
    long = has(kinds.take(places - 3, mode="wrap"), solid) | has(left | earlier, CASED)
    long &= has(left, solid) & has(earlier, solid)
    alone |= stops & long & ~has(right, CASED | DIGIT)
    if text.present & DIGIT:
        # A range, not a minus: 3-5, 3月-5月.
        alone |= (codes == ord("-")) & has(right, DIGIT) & has(left | earlier, DIGIT)
        joined[places[(codes == ord("%")) & has(left, DIGIT)] - 1] = True
        if len(unspaced := stops_after_numbers(text, places.compress(stops))):
            cut[unspaced] = True
            alone |= long & np.isin(places, unspaced)
    lone = places.compress(alone)
    cut[lone] = cut[lone - 1] = True
    if text.present & solid & CASED:
        inner = places[among(codes, "-'&_") & has(left, CASED) & has(right, solid)]
        joined[inner] = joined[inner - 1] = True
        names = signed_names(text, ".")  # in unspaced text, it is unclear where a #topic ends
        joined[inside(names)] = cut[np.concatenate(names) - 1] = True
