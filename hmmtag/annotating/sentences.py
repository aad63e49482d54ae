"""Finding where sentences end, from the shapes, spacing and tags of the words around a gap."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.annotating.short_words import short_names
from hmmtag.compute.arrays import Bools, Ints, covered
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.regression import UNIT, Templates
from hmmtag.model.tally import NONE, Field, Tally
from hmmtag.text.characters import (
    DIGIT,
    LETTER,
    SPACE,
    UPPER,
    CharacterTable,
    has,
    plain,
    shapes_of,
)
from hmmtag.text.division import Division, closes
from hmmtag.text.spelling import name_keys
from hmmtag.text.text import Spans, Text, codes_of, string_of

# A gap's *pattern* has the shapes of four words (A B | C D), the spacing between them (h g i),
# and whether final punctuation stands there (R). Its other facts are the tags of the first three
# words (p q r), and the middle two themselves if they are short (x y).
_PATTERN = "AhBgCiDR"
_TEMPLATES = Templates(
    _PATTERN + "qrpxy",
    "R Bg Cg RBC BCg ABC BCD ABh CDi qr pq qCg Br qrBC xB yC xC ByC pqr RABC RBCD",
)
_PUNCTUATION = 1.5  # log odds for an end at final punctuation, and against one elsewhere
_SHRINKAGE = 2.0
_LINE_END = 6.5  # log odds that a suggestive line end adds

_FINAL = ".!?。؟।॥۔።፧։။។‼⁇⁈⁉"
_CITATION = re.compile(r"\[(?<=\S\[)\d{1,3}\]")
_OTHER, _STOP, _CLOSER, _QUOTE, _PAUSE, _ELLIPSIS = range(1, 7)
_EDGE, _SPACED, _TOUCHING, _YES, _NO = map(ord, "¶_+yn")


def _role(character: str) -> int:
    if plain(character) in _FINAL:
        return _STOP
    if unicodedata.category(character) in ("Pe", "Pf"):
        return _CLOSER
    roles = {'"': _QUOTE, "'": _QUOTE, "…": _ELLIPSIS} | dict.fromkeys(",;:、", _PAUSE)
    return roles.get(plain(character), _OTHER)


_roles = CharacterTable(_role, np.int8)


class EndTables(NamedTuple):
    weights: HashTable
    learned: bool


class Gaps(NamedTuple):
    """The gaps at which a sentence could end, in a text whose lines certainly end one."""

    around: Ints  # (3, gaps): the word to the left, to the right, and before the left one or -1
    hinted: Bools
    patterns: Ints  # (len(_PATTERN), gaps) code points

    @classmethod
    def of(cls, words: Division, text: Text, spans: Spans, hinted: Bools) -> "Gaps":
        """A `hinted` word is followed by a line end that probably ends a sentence."""
        kept = (~_citations(text, spans)).nonzero()[0]
        lasts = np.append(kept[1:], len(hinted)) - 1  # a word stands for its citations too
        starts, ends, opens = spans.starts[kept], spans.ends[kept], words.opens_sentence[kept]
        spaced, hinted = has(text.kinds.take(spans.ends[lasts]), SPACE), hinted[lasts]
        shapes, roles = shapes_of(text.codes.take(starts)), _roles(text.codes.take(ends - 1))
        wordy = has(text.kinds.take(starts), LETTER | DIGIT)
        stopped = wordy & (text.codes.take(ends - 1) == ord("."))
        capitals = has(text.kinds.take(starts + 1), UPPER) & (ends - starts > 1)
        shapes[capitals & (shapes == ord("A"))] = ord("M")
        shapes += stopped  # the next letter or digit: Mr. is B, and 12. is 1
        roles[wordy] = _OTHER
        following, last = np.roll(shapes, -1), closes(opens)

        hopeless = (following == ord("a")) | (following == ord(",")) | (following == ord("."))
        hopeless = wordy & ~stopped & (hopeless | ~spaced)
        numbering = (opens | np.roll(hinted, 1)) & (shapes == ord("0")) & (ends - starts < 3)
        hopeless |= np.roll(numbering & ~last, 1) & (shapes == ord("."))  # as in a list
        hopeless |= (opens | np.roll(hinted, 1)) & ~wordy & (ends - starts == 1)  # a bullet, or >
        left = ((~hopeless | hinted) & ~last & closes(words.opens_token[kept])).nonzero()[0]
        first = opens.take(left)
        spacing = np.where(spaced, _SPACED, _TOUCHING)
        patterns = [
            np.where(first, _EDGE, shapes.take(left - 1)),
            spacing.take(left - 1),
            shapes.take(left),
            spacing.take(left),
            following.take(left),
            spacing.take(left + 1),
            np.where(last.take(left + 1), _EDGE, following.take(left + 1)),
            np.where(_punctuated(roles, shapes, spaced, opens).take(left), _YES, _NO),
        ]
        around = [kept[left], kept[left + 1], np.where(first, -1, kept[left - 1])]
        return cls(np.array(around), hinted.take(left), np.array(patterns))


def _citations(text: Text, words: Spans) -> Bools:
    """The words of each mark such as [12] that touches the word before it."""
    marks = np.array([found.span() for found in _CITATION.finditer(text.string)], np.int64)
    return covered(len(words.starts), *words.starts.searchsorted(marks.reshape(-1, 2).T))


def _punctuated(roles: Ints, shapes: Ints, spaced: Bools, opens_line: Bools) -> Bools:
    """The words that are final punctuation, or its closing quote, before what could be a start."""
    quotes = (roles == _QUOTE) & (shapes == ord('"'))
    earlier = quotes.cumsum() - quotes
    odd = (earlier - earlier[opens_line][opens_line.cumsum() - 1]) % 2 == 1
    # With no space on either side, as in Chinese, only its turn tells which way a quote faces.
    closing = (roles == _CLOSER) | (roles == _QUOTE) & (spaced | odd & (shapes == ord('"')))
    closing &= ~np.roll(spaced, 1) | (roles == _CLOSER) & spaced
    closing &= ~opens_line
    owners = np.maximum.accumulate(np.where(closing, 0, np.arange(len(roles))))
    final = (roles == _STOP) | (roles == _ELLIPSIS) & spaced
    going_on = closing | (roles == _PAUSE) | (roles == _STOP) | (shapes == ord("a"))
    punctuated: Bools = final.take(owners) & ~np.roll(going_on, -1)
    return punctuated


def find_ends(tables: EndTables, gaps: Gaps, evidence: tuple[Ints, Ints] | None = None) -> Ints:
    """The words that end a sentence within a line.

    `evidence` is each word's tag and its short key. Without it, punctuation and hints decide.
    """
    around, hinted, patterns = gaps
    scores = UNIT * (_prior(patterns) + _LINE_END * hinted)
    if evidence:
        tags, keys = evidence
        facts = np.vstack([patterns, np.append(tags + 1, 0)[around], keys[around[:2]]])
        scores += _TEMPLATES.scores(tables.weights, facts)
    ends: Ints = around[1].compress(scores > 0) - 1
    return ends


def count_ends(words: Division, opens_paragraph: Bools, tags: Field) -> Tally:
    """The gaps within paragraphs, and whether a sentence of `words` ends at each."""
    lines = words._replace(opens_sentence=opens_paragraph)
    spelled = lines.spelled()
    around, _, patterns = Gaps.of(lines, *spelled, np.zeros(len(opens_paragraph), bool))
    strings = np.ascontiguousarray(patterns.T, "<i4").view(f"V{4 * len(_PATTERN)}").ravel()
    _, firsts, pattern_ids = np.unique(strings, True, True)
    short, short_ids = short_names(*spelled)
    names, tag_ids = [*tags[0], NONE], np.append(tags[1], len(tags[0]))
    return Tally.of(
        (["no", "yes"], words.opens_sentence[around[1]].astype(np.int64)),
        ([string_of(each) for each in patterns.T[firsts]], pattern_ids),
        *((names, tag_ids[each]) for each in around),
        *((short, short_ids[each]) for each in around[:2]),
    )


def compile_ends(tally: Tally, tags: Sequence[str]) -> EndTables:
    width = len(_PATTERN)
    padded = codes_of("".join(name[:width].ljust(width) for name in tally.names))
    patterns = padded.reshape(-1, width)[tally.rows[1]].T
    numbers = [tally.numbers(index, tags) for index in (2, 3, 4)]
    facts = np.vstack([patterns, *numbers, name_keys(tally.names)[tally.rows[5:]]])
    yes = tally.counts * tally.numbers(0, ["yes"])
    # Sentences that each stand in a paragraph of their own say nothing about the gaps between.
    return EndTables(
        _TEMPLATES.fit(facts, yes, tally.counts, _prior(patterns), _SHRINKAGE), bool(yes.any())
    )


def _prior(patterns: Ints) -> Ints:
    return np.where(patterns[-1] == _YES, _PUNCTUATION, -_PUNCTUATION)
