"""How Chinese names are spelled, learned from the names in a model's word lists.

Peking University's standard cuts the surname off a name, but people search for the whole of it.
Two adjacent words s and g are taken for a name where

    prior * P(s | surname) * P(each character of g | given name)  >  P(s) * P(g)
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.numbering import hash_in_order
from hmmtag.text.characters import HAN, CharacterTable, has
from hmmtag.text.text import Spans, Text

NAME_TAG = "nr"  # in Peking University's tag set, and so in jieba's dictionaries

_LEAST_BEARERS = 5  # of a surname, since lists tag many other words as names
_CHARACTERS = 5000  # about how many there are to choose from
_PRIORS = np.array([0, 0.02, 0.4, 0])  # by the length of g; tuned on People's Daily


class NameTables(NamedTuple):
    """In a table by code point, the last cell stands for all beyond."""

    initials: Bools  # by code point: whether a surname starts so
    surnames: HashTable  # their `_keys` -> a place in `odds`
    odds: Floats  # P(s | surname) / P(s), after a 0 for all other words
    given: Floats  # by code point: P(character | given name)


def compile_names(
    text: Text, names: Spans, chances: Callable[[Spans], Floats], fold: CharacterTable
) -> NameTables:
    """`chances` gives P(s). Only names of three or four characters count: the last two are g."""
    lengths = names.ends - names.starts
    names = names.select((lengths >= 3) & (lengths <= 4))
    surnames = Spans(names.starts, names.ends - 2)
    keys = _keys(text, surnames, fold)
    keys, examples, bearers = np.unique(keys, return_index=True, return_counts=True)
    usual = bearers >= _LEAST_BEARERS
    keys, examples, bearers = keys[usual], examples[usual], bearers[usual]
    order = examples.argsort()  # `chances` takes spans in the order of the text
    surnames = surnames.take(examples[order])
    given = np.bincount(fold(text.codes.take(np.append(names.ends - 2, names.ends - 1))))
    return NameTables(
        np.append(np.bincount(fold(text.codes.take(surnames.starts))) > 0, False),
        hash_in_order(keys[order]),
        np.append(0, bearers[order] / len(names.starts) / chances(surnames)),
        (np.append(given, 0) + 0.5) / (given.sum() + 0.5 * _CHARACTERS),
    )


def name_chances(
    tables: NameTables, text: Text, words: Spans, fold: CharacterTable
) -> tuple[Ints, Floats]:
    """The words that might start a name, each with the P(g) below which it does."""
    initials = fold(text.codes.take(words.starts[:-1]))
    firsts = tables.initials.take(initials, mode="clip").nonzero()[0]
    surnames, (starts, ends) = words.take(firsts), words.take(firsts + 1)
    chances = tables.odds.take(tables.surnames(_keys(text, surnames, fold)))
    chances *= _PRIORS.take(ends - starts, mode="clip") * (starts == surnames.ends)
    chances *= has(text.kinds.take(starts) & text.kinds.take(ends - 1), HAN)
    first, last = (
        tables.given.take(fold(text.codes.take(each)), mode="clip") for each in (starts, ends - 1)
    )
    chances *= np.where(ends - starts > 1, first * last, first)
    possible = chances > 0
    return firsts.compress(possible), chances.compress(possible)


def _keys(text: Text, spans: Spans, fold: CharacterTable) -> Ints:
    """| first character: 18 bits | last: 18 | length: 1 |, or -1 for over two characters.

    That tells Han words apart within the 37 bits that a hash table compares.
    """
    first, last = (fold(text.codes.take(each)) for each in (spans.starts, spans.ends - 1))
    extra = spans.ends - spans.starts - 1
    return np.where(extra < 2, (first.astype(np.int64) << 18 | last) << 1 | extra, -1)
