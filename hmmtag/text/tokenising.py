"""Tokenising text that has spaces, the way that a tagger's corpus did.

Text falls into *pieces*: runs of letters, runs of digits, and single signs. Wherever two pieces
touch, learned weights decide whether to cut, starting from what is usual in any language. A piece
may also be split, as cannot is; and tokens may be joined across a space, as in Vietnamese.
"""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.regression import UNIT, Templates
from hmmtag.text.addresses import find_addresses
from hmmtag.text.boundaries import (
    among,
    both_sides,
    ends_of_clusters,
    find_links,
    inside,
    inside_clusters,
    isolate,
    number_separators,
    pictures,
    signed_names,
    stops_after_numbers,
)
from hmmtag.text.characters import (
    CASED,
    DIGIT,
    LETTER,
    LOWER,
    MARK,
    PICTURE,
    PREFIX,
    SIGN,
    SPACE,
    UPPER,
    CharacterTable,
    has,
    plain,
    plain_codes,
    shapes_of,
)
from hmmtag.text.spaced_words import join_across_spaces
from hmmtag.text.spelling import Spelling, lower_codes
from hmmtag.text.text import Spans, Text

if TYPE_CHECKING:
    from hmmtag.text.dictionary import Dictionary

WORD = LETTER | DIGIT | MARK

# The facts of a gap: three pieces on either side (abc|def), the shapes of the nearer ones (BC|DE),
# those with their lengths (JK|LM), the shape of what follows after a space (N), and what is
# usual there (R). A sign with the piece after it counts most, so that a rare -il is learned.
GAPS = Templates(
    "abcdefBCDEJKLMNR",
    "RCD RJKLM KLN " + "De " * 8 + "CcDN cDE BCd Cdef cde abcD",
)
# What is usual at a gap, and the log odds of a cut there before any weight. The lowest bit cuts.
_JOINED, _CUT, _SURELY_JOINED, _SURELY_CUT = range(4)
PRIORS = UNIT * np.array([-3, 3, -12, 12]) // 2
COUPLING = 2 * UNIT  # the most that one side of a hyphen adds to the log odds of the other

# A value in `splits` is a rank, and under it a bit for each cut, counted back from the end:
#     | rank: the length of the ending, or one more for a whole piece | SPLIT_BITS bits |
SPLIT_BITS = 20
LONGEST_ENDING = 7

_APOSTROPHE, _STOP = ord("'"), ord(".")
_AFTER_INITIAL = re.compile(r"\.(?<=[^\W\d_]\.)(?<![\w'’ʼ´].\.)")  # J. and U.S., but not isn't.
_LEFT_SELF_RIGHT = np.array([[-1], [0], [1]])
_THIS_AND_NEXT = np.array([[0], [1]])
_AROUND = np.arange(-2, 4)[:, None]
_LENGTHS = np.arange(256, 261)  # factors that tell a shape of each length apart, up to 4
_NO_CHUNKS = np.array([-1, -1])  # beyond either end of a text
_BACK = np.arange(SPLIT_BITS)


def _run_code(character: str) -> int:
    """Signs that make up one run, as in `?!?`, are alike. Those that make none are negative."""
    sign = plain(character).replace("?", "!")
    return -ord(sign) if sign in '()[]{}"' else ord(sign)


_run_codes = CharacterTable(_run_code, np.int32)


class Conventions(NamedTuple):
    """What a corpus shows about its tokenisation."""

    gaps: HashTable  # the weights of `GAPS`
    splits: HashTable  # the key of a piece, or the negated key of an ending -> where to cut it
    splits_endings: bool
    spaces: HashTable  # the weights of `spaced_words.SPACES`
    joins: bool  # whether any word has a space in it
    quote_tags: list[int]  # those of an opening and a closing quote, if they differ


class Pieces:
    """A text's pieces, their keys in lower case, and the gaps at which two of them touch."""

    def __init__(self, text: Text) -> None:
        self.text, kinds = text, text.kinds
        in_word = both_sides(has(kinds, WORD))
        self.usual = _usual_gaps(text, in_word)
        if text.present & DIGIT:
            digits = has(kinds, DIGIT)
            turns = (in_word[:-1] & (digits[:-1] != digits[1:])).nonzero()[0]
            if len(turns):  # a word that turns more than once, such as 3f2a, is a code; so is 5G
                words = (~in_word).nonzero()[0].searchsorted(turns)
                named = has(kinds.take(turns + 1), UPPER) & ~in_word.take(turns + 1)
                in_word[turns] = named | (np.bincount(words).take(words) > 1)
        if len(links := find_links(text)):  # the letter before an apostrophe may go with it: n't
            marks = links.compress(plain_codes(text.codes.take(links)) == _APOSTROPHE)
            marks = marks.compress(has(kinds.take(marks - 1) & kinds.take(marks + 1), LETTER))
            in_word[marks - 2] = False
        self.starts, self.ends = text.between_cuts(~in_word)
        self.spelling = Spelling(lower_codes(text.codes))
        self.keys = self.spelling.keys(self.starts, self.ends)
        self._apart = has(kinds.take(self.ends), SPACE)
        self._left = (~self._apart).nonzero()[0]
        self.gaps = self.ends.take(self._left) - 1

    def facts(self) -> Ints:
        """The facts of `GAPS`. A piece beyond a space counts as 0."""
        around, codes = self._left + _AROUND, self.text.codes
        chunks = np.concatenate([offsets_of(self._apart), _NO_CHUNKS]).take(around)
        touching = chunks == chunks[2]
        starts, ends = (each.take(around[1:], mode="wrap") for each in (self.starts, self.ends))
        starts[4] = ends[2] + (codes.take(ends[2]) != ord("\n"))  # what follows takes a spare row
        shapes = shapes_of(codes.take(starts, mode="clip"))
        facts = np.empty((16, len(self.gaps)), np.int64)
        np.multiply(self.keys.take(around, mode="wrap"), touching, facts[:6])
        np.multiply(shapes[:4], touching[1:5], facts[6:10])
        np.multiply(facts[6:10], _LENGTHS.take(ends[:4] - starts[:4], mode="clip"), facts[10:14])
        np.multiply(shapes[4], ~touching[4], facts[14])
        facts[15] = self.usual.take(self.gaps)
        return facts


def tokenise(text: Text, conventions: Conventions, dictionary: "Dictionary | None" = None) -> Spans:
    parts = [_cuts(piece, conventions) for _, piece in text.pieces()]
    cuts = np.concatenate(parts) if len(parts) > 1 else parts[0]
    if dictionary:
        from hmmtag.text.dictionary import impose

        impose(dictionary, text, cuts)
    tokens = text.between_cuts(cuts)
    if conventions.joins and len(tokens.starts) > 1:
        return join_across_spaces(text, tokens, conventions.spaces, dictionary)
    return tokens


def _cuts(text: Text, conventions: Conventions) -> Bools:
    pieces = Pieces(text)
    cuts = (pieces.usual & _CUT).view(bool)
    if len(pieces.gaps):
        facts = pieces.facts()
        scores = GAPS.scores(conventions.gaps, facts) + PRIORS.take(facts[-1])
        if len(find_links(text)) and (sides := coupled(facts)).size:
            scores[sides] += scores.take(sides[::-1]).clip(-COUPLING, COUPLING)
        cuts[pieces.gaps] = scores > 0
    _split(cuts, pieces, conventions)
    if len(find_links(text)) and len((names := signed_names(text, "@#.")).starts):
        cuts[inside(names)] = False
    if text.present & (MARK | PREFIX | PICTURE):
        emoji = pictures(text)
        cuts[ends_of_clusters(text, emoji)] = cuts[emoji.nonzero()[0] - 1] = True
        cuts |= emoji
        cuts &= ~inside_clusters(text)
    isolate(cuts, find_addresses(text))
    return cuts


def coupled(facts: Ints) -> Ints:
    """(2, signs): the two sides of each hyphen or slash, which go alike unless each is sure."""
    sides: Ints = (among(facts[8], "-/") & (facts[4] != 0)).nonzero()[0] + _THIS_AND_NEXT
    return sides


def _split(cuts: Bools, pieces: Pieces, conventions: Conventions) -> None:
    """Cut a piece as the corpus cut it, or else as it cut those with the longest same ending."""
    verdicts = conventions.splits(pieces.keys)
    if conventions.splits_endings:
        for length in range(1, LONGEST_ENDING + 1):
            keys = pieces.spelling.keys(pieces.ends - length, pieces.ends)
            fits = pieces.ends - pieces.starts > length + 1
            np.maximum(verdicts, conventions.splits(-keys) * fits, out=verdicts)
    if np.count_nonzero(verdicts):
        listed = verdicts.nonzero()[0]
        rows, back = (verdicts.take(listed)[:, None] >> _BACK & 1).nonzero()
        cuts[pieces.ends.take(listed.take(rows)) - 1 - back] = True


def _usual_gaps(text: Text, in_word: Bools) -> Ints:
    """Cut around whitespace and signs, except within numbers, words and runs of one sign."""
    kinds = text.kinds
    gaps = (~in_word).view(np.int8)
    signs = has(kinds, SIGN).nonzero()[0]
    if not len(signs):
        return gaps
    around = signs + _LEFT_SELF_RIGHT
    written, beside = text.codes.take(around[1:]), kinds.take(around[::2])
    in_runs, in_words = _run_codes(written), has(beside, WORD)
    gaps[signs] = abs(in_runs[0]) != in_runs[1]  # a negative code is unlike even itself
    if len(signs) > 1 and np.count_nonzero(doubled := gaps.take(signs) == _JOINED):
        run = signs.compress(doubled)  # such as --, which stands apart from other signs too
        edges = np.concatenate([run - 1, run + 1])
        gaps[edges.compress(gaps.take(edges) == _CUT)] = _SURELY_CUT
    if initials := [found.start() - 1 for found in _AFTER_INITIAL.finditer(text.string)]:
        gaps[np.compress(has(kinds.take(initials), CASED), initials)] = _SURELY_JOINED
    within = in_words[0] & in_words[1]
    if not (text.present & DIGIT or np.count_nonzero(within)):
        return gaps
    codes, left, right = plain_codes(written[0]), beside[0], beside[1]
    # After a small letter, a full stop more often lacks its space, as in `end.Then` and `Nov.28`.
    stops = within & (codes == _STOP)
    within &= among(codes, "-/&'_@.") & ~(stops & has(left, LOWER) & has(right, UPPER | DIGIT))
    if text.present & DIGIT:
        within &= ~(has(left & right, DIGIT) & (codes == ord("-")))  # a range, unless found below
        gaps[signs[has(right, DIGIT) & (codes == _STOP) & has(left, SPACE)]] = _JOINED
    inner = signs.compress(within)
    gaps[inner] = gaps[inner - 1] = _JOINED
    if text.present & DIGIT:
        if np.count_nonzero(stops):
            unspaced = stops_after_numbers(text, signs.compress(stops))
            gaps[unspaced] = gaps[unspaced - 1] = _SURELY_CUT
        separators = number_separators(text)
        gaps[separators] = gaps[separators - 1] = _SURELY_JOINED
    return gaps
