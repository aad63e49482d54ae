"""Words that hold spaces, as most longer ones do in Vietnamese, and as 20 000 does in French."""

from typing import TYPE_CHECKING

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.regression import UNIT, Templates
from hmmtag.text.addresses import address_words
from hmmtag.text.characters import DIGIT, LETTER, has, shapes_of
from hmmtag.text.spelling import keys_of, lower_codes
from hmmtag.text.text import Spans, Text

if TYPE_CHECKING:
    from hmmtag.text.dictionary import Dictionary

# The facts of a space: the tokens around it (a b c d, in that order) and their shapes.
SPACES = Templates("bcadBCAD", "BC ABC BCD bc bc bc b c ab cd a d bC Bc")
APART = -2.0  # log odds for joining, before any weight


def open_spaces(text: Text, tokens: Spans) -> Ints:
    """(4, spaces): the tokens b, c, a and d at each single space that a word could hold.

    Where a or d is not likewise one space away, it is -1.
    """
    wordy = has(text.kinds.take(tokens.starts), LETTER | DIGIT)
    wordy[address_words(text, tokens)[0]] = False
    linked = wordy & np.roll(wordy, -1) & (np.roll(tokens.starts, -1) == tokens.ends + 1)
    linked &= text.codes.take(tokens.ends) == ord(" ")
    left = linked.nonzero()[0]
    outer = np.where([linked[left - 1], linked[left + 1]], [left - 1, left + 2], -1)
    return np.vstack([left, left + 1, outer])


def space_facts(text: Text, tokens: Spans, around: Ints) -> Ints:
    """A number's shape has its length."""
    shapes = shapes_of(text.codes.take(tokens.starts)).astype(np.int64)
    shapes += np.minimum(tokens.ends - tokens.starts, 4) * (shapes == ord("0"))
    keys = keys_of(text.codes, tokens, lower_codes)
    return np.vstack([np.append(keys, 0)[around], np.append(shapes, 0)[around]])


def join_across_spaces(
    text: Text, tokens: Spans, weights: HashTable, dictionary: "Dictionary | None"
) -> Spans:
    """A dictionary's words stay as they are."""
    around = open_spaces(text, tokens)
    scores = SPACES.scores(weights, space_facts(text, tokens, around))
    joined: Bools = np.zeros(len(tokens.starts), bool)
    joined[around[0]] = scores + UNIT * APART > 0
    if dictionary:
        listed = dictionary.lists(text, tokens)
        joined &= ~(listed | np.roll(listed, -1))
    return Spans(tokens.starts[~np.roll(joined, 1)], tokens.ends[~joined])
