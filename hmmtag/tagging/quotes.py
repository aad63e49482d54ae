"""Telling opening quotes from closing ones, for a tag set that does.

A model knows all styles of quote as one word, so that any text matches any corpus. Which way a
quote faces is therefore read from the text: from its spacing, or else from its shape.
"""

import re
from typing import TYPE_CHECKING

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.text.characters import DIGIT, LETTER, CharacterTable, has, plain
from hmmtag.text.text import Spans, Text

if TYPE_CHECKING:
    from hmmtag.model.counts import Model

_DOUBLE, _SINGLE = '"“„«”»', "'‘’"
_SPELLINGS = {*_DOUBLE, "``", "''"}
_SHAPES = dict.fromkeys("“„«‘", 1) | dict.fromkeys("”»’", -1)
_NO_APOSTROPHE = re.compile(r"'(?<!\w')")
_LEAST_SHARE = 0.2  # of a corpus's double quotes, for each of the two tags
_SPACE_OR_OPENING, _SPACE_OR_CLOSING, _NEITHER = 1, 2, 4
_NO_QUOTE, _IS_DOUBLE, _IS_SINGLE = 1, 2, 3

_styles = CharacterTable(
    lambda sign: _IS_DOUBLE if sign in _DOUBLE else _IS_SINGLE if sign in _SINGLE else _NO_QUOTE,
    np.int8,
)
_shapes = CharacterTable(lambda sign: _SHAPES.get(sign, 0) + 2, np.int8)


def _spacing_of(character: str) -> int:
    """A quote after `(` is placed like one after a space, and one before `,` like one before it."""
    sign = plain(character).replace("\n", " ")
    return (
        _SPACE_OR_OPENING * (sign in " ([{") | _SPACE_OR_CLOSING * (sign in " )]}.,:;!?")
        or _NEITHER
    )


_spacing = CharacterTable(_spacing_of, np.uint16)


def quote_tags(model: "Model") -> list[int]:
    """The tags of an opening and a closing quote, or none."""
    if model.context is None:
        return []
    tags, columns, counts, _ = model.emission
    quoted = np.array([word in _SPELLINGS for word in model.symbols]).take(columns)
    totals = np.bincount(tags[quoted], counts[quoted], len(model.tags))
    pair = (totals > _LEAST_SHARE * totals.sum()).nonzero()[0]
    if len(pair) != 2:
        return []
    starts = np.bincount(model.start.columns, model.start.values, len(model.tags))
    first, second = starts[pair] / model.tag_totals()[pair]
    return [] if first == second else pair[:: 1 if first > second else -1].tolist()


def _may_have_quotes(string: str) -> bool:
    return any(map(string.__contains__, _DOUBLE + "‘")) or bool(_NO_APOSTROPHE.search(string))


def hold_quotes(text: Text, words: Spans, tags: list[int], forced: Ints | None) -> Ints | None:
    """`forced`, which has a tag or -1 for each word, with the tags of the quotes added."""
    if not tags or not _may_have_quotes(text.string):
        return forced
    quotes = (words.ends - words.starts == 1).nonzero()[0]
    quotes = quotes.compress(_styles(text.codes.take(words.starts.take(quotes))) != _NO_QUOTE)
    if not len(quotes):
        return forced
    places = words.starts.take(quotes)
    codes, (left, right) = text.codes.take(places), text.kinds.take([places - 1, places + 1])
    # Above 0 it opens. Each piece of evidence outweighs those after it.
    before, after = _spacing(text.codes.take([places - 1, places + 1]))
    facing = 4 * (has(before, _SPACE_OR_OPENING).view(np.int8) - has(after, _SPACE_OR_CLOSING))
    facing += 2 * (_shapes(codes) - 2) + has(right, LETTER) - has(left, LETTER)
    # A single quote may be an apostrophe, as in dogs' and ’til, and 5" is a length.
    double = _styles(codes) == _IS_DOUBLE
    opens = (facing > 0) & (double | has(before, _SPACE_OR_OPENING) & (codes != ord("’")))
    closes = (facing < 0) & double & ~has(left, DIGIT)
    found = np.full(len(words.starts), -1)
    found[quotes.compress(opens)], found[quotes.compress(closes)] = tags
    return found if forced is None else np.where(forced < 0, found, forced)
