"""Short words as evidence about their neighbours. Nearly all grammatical words are short."""

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.model.tally import NONE, Field
from hmmtag.text.addresses import address_words
from hmmtag.text.spelling import keys_of, lower_codes, name_keys
from hmmtag.text.text import Spans, Text, string_of

_LONGEST = 4


def short_keys(text: Text, words: Spans) -> Ints:
    """Each word's key in lower case. Long words and addresses all have the key of `NONE`."""
    keys = keys_of(text.codes, words, lower_codes)
    keys[words.ends - words.starts > _LONGEST] = keys[address_words(text, words)[0]] = NO_WORD
    return keys


def short_names(text: Text, words: Spans) -> Field:
    """`short_keys`, spelled out for a tally."""
    keys, firsts, ids = np.unique(short_keys(text, words), True, True)
    lower = string_of(lower_codes(text.codes))
    bounds = zip(keys == NO_WORD, words.starts[firsts], words.ends[firsts], strict=True)
    return [NONE if long else lower[start:end] for long, start, end in bounds], ids


NO_WORD = name_keys([NONE])[0]
