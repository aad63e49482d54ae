"""Tokenising text that has spaces, the way that a tagger's corpus did.

Rules cut off the signs. Pieces are then joined again where they spell a word of the corpus
(`Mr.`, `e-mail`, `:-)`), and words are split where the corpus has their parts (`does` `n't`).
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, run_starts
from hmmtag.compute.hashing import HashTable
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
    DIGIT,
    LETTER,
    LINK,
    LOWER,
    MARK,
    PICTURE,
    PREFIX,
    SIGN,
    SPACE,
    UPPER,
    VISIBLE,
    CharacterTable,
    has,
    plain,
    plain_codes,
)
from hmmtag.text.spelling import Spelling, lower_codes
from hmmtag.text.text import Spans, Text

if TYPE_CHECKING:
    from hmmtag.text.dictionary import Dictionary

# What a corpus may say of a spelling. One that BINDS, as `non-` does, joins the word after it.
# A value of SPLIT + n cuts n characters off its end.
WHOLE, IF_CAPITALISED, IF_CONTINUED, CLITIC, BINDS, SPLIT = 1, 2, 3, 4, 5, 5
WORD = LETTER | DIGIT | MARK

_MOST_PIECES = 5
_APOSTROPHE, _STOP = ord("'"), ord(".")
_LEFT_SELF_RIGHT = np.array([[-1], [0], [1]])


def _run_code(character: str) -> int:
    """Signs that make up one run, as in `?!?`, are alike. Those that make none are negative."""
    sign = plain(character).replace("?", "!")
    return -ord(sign) if sign in '()[]{}"' else ord(sign)


_run_codes = CharacterTable(_run_code, np.int32)


class Conventions(NamedTuple):
    """What a corpus shows about its tokenisation."""

    spellings: HashTable  # a lower-case spelling -> one of the verdicts above
    units: HashTable  # the lower-case words that come off a number: 35 mm, but not 35 th
    quote_tags: list[int]  # those of an opening and a closing quote, if they differ
    within_words: str  # the signs that stay between two letters or digits
    before_numbers: str
    after_numbers: str


def tokenise(text: Text, conventions: Conventions, dictionary: "Dictionary | None" = None) -> Spans:
    parts = [_cuts(piece, conventions) for _, piece in text.pieces()]
    cuts = np.concatenate(parts) if len(parts) > 1 else parts[0]
    if dictionary:
        from hmmtag.text.dictionary import impose

        impose(dictionary, text, cuts)
    return text.between_cuts(cuts)


def _cuts(text: Text, conventions: Conventions) -> Bools:
    cuts = cuts_by_rule(text, conventions)
    if len(find_links(text)) and len((names := signed_names(text, "@#.")).starts):
        cuts[inside(names)] = False
    spelling = Spelling(lower_codes(text.codes))
    _follow_corpus(cuts, text, spelling, conventions)
    if text.present & (MARK | PREFIX | PICTURE):
        cuts &= ~inside_clusters(text)
    isolate(cuts, find_addresses(text))
    return cuts


def cuts_by_rule(text: Text, conventions: Conventions) -> Bools:
    """Cut around whitespace and signs, except within numbers, words and runs of one sign."""
    kinds = text.kinds
    cuts = ~both_sides(has(kinds, WORD))
    signs = has(kinds, SIGN).nonzero()[0]
    if text.present & (PICTURE | MARK):
        emoji = pictures(text)
        cuts[ends_of_clusters(text, emoji)] = cuts[emoji.nonzero()[0] - 1] = True
        signs = signs.compress(~emoji.take(signs))
    if not len(signs):
        return cuts
    around = signs + _LEFT_SELF_RIGHT
    written, beside = text.codes.take(around[1:]), kinds.take(around[::2])
    in_runs, in_words = _run_codes(written), has(beside, WORD)
    cuts[signs] = abs(in_runs[0]) != in_runs[1]  # a negative code is unlike even itself
    within = in_words[0] & in_words[1]
    if not (text.present & DIGIT or np.count_nonzero(within)):
        return cuts
    codes, left, right = plain_codes(written[0]), beside[0], beside[1]
    if np.count_nonzero(within):
        within &= among(codes, conventions.within_words + "'_@.")
        # This is more often a missing space, as in `end.Then` and `Nov.28`.
        stops = within & (codes == _STOP)
        within &= ~(stops & has(left, LOWER) & has(right, UPPER | DIGIT))
        inner = signs.compress(within)
        cuts[inner] = cuts[inner - 1] = False
        if text.present & DIGIT and np.count_nonzero(stops):
            unspaced = stops_after_numbers(text, signs.compress(stops))
            cuts[unspaced] = cuts[unspaced - 1] = True
    if text.present & DIGIT:
        separators = number_separators(text)
        cuts[separators] = cuts[separators - 1] = False
        leading = among(codes, conventions.before_numbers) | (codes == _STOP) & has(left, SPACE)
        cuts[signs[has(right, DIGIT) & leading]] = False
        cuts[signs[has(left, DIGIT) & among(codes, conventions.after_numbers)] - 1] = False
    return cuts


def _follow_corpus(cuts: Bools, text: Text, spelling: Spelling, conventions: Conventions) -> None:
    known = conventions.spellings
    starts, ends = text.between_cuts(cuts)
    # Every piece, then every run of two touching pieces, of three, and so on.
    firsts, lasts = [starts], [ends]
    touching = has(text.kinds.take(ends), VISIBLE)
    run = touching.nonzero()[0]
    for extra in range(1, _MOST_PIECES):
        if not len(run):
            break
        firsts.append(starts.take(run))
        lasts.append(ends.take(run + extra))
        run = run.compress(touching.take(run + extra))
    spans = Spans(np.concatenate(firsts), np.concatenate(lasts))
    verdicts = known(spelling.keys(*spans))

    listed = verdicts.astype(bool).nonzero()[0]
    first_run = listed.searchsorted(len(starts))
    if first_run < len(listed):
        runs = listed[first_run:]
        found = Spans(spans.starts.take(runs), spans.ends.take(runs))
        said = verdicts.take(runs)
        binding = said == BINDS
        isolate(cuts, _widest(found.select(_are_whole(text, found, said) & ~binding)))
        if np.count_nonzero(binding):
            after = found.ends.compress(binding)
            after = after.compress(has(text.kinds.take(after), LETTER))
            cuts[after - 1] = cuts[after - 2] = False
    if first_run:
        pieces = listed[:first_run]
        pieces = pieces.compress(verdicts.take(pieces) > SPLIT)
        cuts[ends.take(pieces) - 1 - (verdicts.take(pieces) - SPLIT)] = True
    if text.present & DIGIT:
        _split_units(cuts, text, spelling, conventions.units, Spans(starts, ends))
    if text.present & LINK:
        _split_clitics(cuts, text, spelling, known, Spans(starts, ends), verdicts)
        _join_initials(cuts, text, Spans(starts, ends))


def _are_whole(text: Text, spans: Spans, verdicts: Ints) -> Bools:
    """Tell `Sat.` from `he sat.`, and `No. 5` or `in Jan. we` from the end of a sentence."""
    capitalised = has(text.kinds.take(spans.starts), UPPER)
    following = text.kinds.take(spans.ends) | text.kinds.take(spans.ends + 1, mode="clip")
    continued = has(following, DIGIT) | has(following, LOWER) & capitalised
    continued &= text.codes.take(spans.ends) != ord("\n")
    whole: Bools = np.where(
        verdicts == IF_CONTINUED, continued, capitalised | (verdicts != IF_CAPITALISED)
    )
    return whole


def _widest(spans: Spans) -> Spans:
    """Leave out each span that overlaps one which starts earlier, or as early and is longer."""
    order = np.lexsort((-spans.ends, spans.starts))
    starts, ends = spans.starts[order], spans.ends[order]
    return Spans(starts, ends).select(starts >= np.append(0, np.maximum.accumulate(ends)[:-1]))


def _split_clitics(
    cuts: Bools, text: Text, spelling: Spelling, known: HashTable, pieces: Spans, verdicts: Ints
) -> None:
    """Cut at an apostrophe if that leaves a clitic of the corpus: `n't`, `'s` or `l'`."""
    signs = find_links(text)
    if not len(signs):
        return
    marks = signs.compress(plain_codes(text.codes.take(signs)) == _APOSTROPHE)
    if not len(marks):
        return
    marks = marks.compress(~(cuts.take(marks) | cuts.take(marks - 1)))
    owners = pieces.ends.searchsorted(marks, side="right")
    unlisted = verdicts.take(owners) == 0
    marks, owners = marks[unlisted], owners[unlisted]
    starts, ends = pieces.starts[owners], pieces.ends[owners]
    ends[:-1] = np.where(owners[:-1] == owners[1:], marks[1:], ends[:-1])  # should n't 've
    earlier = np.maximum(marks - 1, starts)
    keys = spelling.keys(np.array([earlier, marks, starts]), np.array([ends, ends, marks + 1]))
    fits = known(keys) == CLITIC
    places = np.array([earlier, marks, marks + 1])[fits.argmax(axis=0), np.arange(len(marks))]
    cuts[places[fits.any(axis=0)] - 1] = True


def _split_units(
    cuts: Bools, text: Text, spelling: Spelling, units: HashTable, pieces: Spans
) -> None:
    """Cut `35mm` and `7:30PM`. One capital after a number makes a name, as in `5G` and `221B`."""
    kinds = text.kinds
    tails = has(kinds, DIGIT).nonzero()[0] + 1
    tails = tails.compress(has(kinds.take(tails), LETTER))
    if not len(tails):
        return
    owners = pieces.ends.searchsorted(tails, side="right")
    starts, ends = pieces.starts.take(owners), pieces.ends.take(owners)
    fits = (
        run_starts(owners)
        & has(kinds.take(starts), DIGIT)
        & (units(spelling.keys(tails, ends)) > 0)
    )
    fits &= (ends - tails > 1) | has(kinds.take(tails), LOWER)
    cuts[tails.compress(fits) - 1] = True


def _join_initials(cuts: Bools, text: Text, pieces: Spans) -> None:
    """Keep the last full stop of `U.S.A.`, and that of `J.` within a line."""
    # Either way, the full stop follows a letter that follows no letter.
    stopped = (text.codes.take(pieces.ends) == _STOP) & ~has(text.kinds.take(pieces.ends - 2), WORD)
    if not np.count_nonzero(stopped):
        return
    stopped &= cuts.take(pieces.ends) & has(text.kinds.take(pieces.ends - 1), LETTER)
    starts, ends = pieces.select(stopped)
    acronym = (ends - starts > 2) & (text.codes.take(ends - 2) == _STOP)
    initial = (
        (ends - starts == 1)
        & has(text.kinds.take(starts), UPPER)
        & (text.codes.take(starts) != ord("I"))
    )
    initial &= has(text.kinds.take(ends + 2, mode="clip"), UPPER) & (
        text.codes.take(ends + 1) != ord("\n")
    )
    cuts[ends[acronym | initial] - 1] = False
