"""The shorter known words inside long ones, for a search index."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, distinct
from hmmtag.compute.hashing import HashTable
from hmmtag.model.cache import Compiled, cached
from hmmtag.model.catalog import ModelFile
from hmmtag.text.analysis import Analysis
from hmmtag.text.dictionary import Dictionary
from hmmtag.text.simplified import with_fallbacks
from hmmtag.text.text import Spans
from hmmtag.text.wordlist import build_wordlist, occurrences


class _Tables(NamedTuple):
    wordlist: HashTable


class KnownWords:
    """The words of a segmenter's corpus."""

    def __init__(self, file: ModelFile, fallbacks: Ints) -> None:
        def compile_words() -> Compiled:
            from hmmtag.model.reading import load_model

            words = list(load_model(file.data, file.name).words)
            return Compiled.of(_Tables(build_wordlist(words, np.ones(len(words), int), self._fold)))

        self._fold = with_fallbacks(fallbacks)
        key = f"{file.digest}-words-{len(fallbacks)}"
        self._wordlist = cached(key, len(file.data), compile_words).fetch(_Tables).wordlist

    def add_parts(
        self, analysis: Analysis, dictionary: Dictionary | None, joined: Bools
    ) -> Analysis:
        text = analysis.text
        known = occurrences(self._wordlist, text, self._fold).spans
        if dictionary is None:
            return _with_parts(analysis, [known], joined)
        allowed = known.select(~dictionary.banned(text, known))
        return _with_parts(analysis, [allowed, dictionary.occurrences(text, joined)], joined)


def _with_parts(analysis: Analysis, known: list[Spans], joined: Bools) -> Analysis:
    """Add each known span that lies within a longer word, by start and then longest first.

    No part starts or ends in a `joined` gap, such as the middle of a number.
    """
    words = analysis.spans
    starts, ends = map(np.concatenate, zip(*known, strict=True))
    holders = (words.starts.searchsorted(starts, side="right") - 1).clip(0)
    within = ~joined.take(starts - 1) & ~joined.take(ends - 1)
    if len(words.starts):
        within &= (starts >= words.starts[holders]) & (ends <= words.ends[holders])
    keys = distinct(np.concatenate([_keys(words), _keys(Spans(starts, ends).select(within))]))
    spans = Spans(keys >> 31, ~keys & (1 << 31) - 1)
    parts = np.zeros(len(keys), bool)
    parts[1:] = spans.ends[1:] <= np.maximum.accumulate(spans.ends)[:-1]
    return analysis._replace(spans=spans, offsets=analysis.text.line_offsets(spans), parts=parts)


def _keys(spans: Spans) -> Ints:
    keys: Ints = spans.starts << 31 | ~spans.ends & (1 << 31) - 1
    return keys
