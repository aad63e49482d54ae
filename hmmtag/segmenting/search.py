"""The further words that a search index needs, beside those that a text is cut into."""

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, run_starts
from hmmtag.segmenting.known import KnownWords
from hmmtag.text.analysis import Analysis
from hmmtag.text.boundaries import ends_in
from hmmtag.text.dictionary import Dictionary
from hmmtag.text.text import Spans, Text

_END = (1 << 30) - 1


def add_parts(
    analysis: Analysis, known: KnownWords, dictionary: Dictionary | None, joined: Bools
) -> Analysis:
    """Add known words and names, by start and then longest first.

    None starts or ends in a `joined` gap, such as the middle of a number.
    """
    text, words = analysis.text, analysis.spans
    found = known.occurrences(text)
    if dictionary:
        found = _together(found, dictionary.occurrences(text, joined))
    parts = _together(_meant(found, text, words), known.names(text, words))
    parts = parts.select(~ends_in(joined, parts))
    keys = np.concatenate([_pack(words), _pack(parts) | 1])
    keys.sort(kind="stable")  # which merges the runs that are in order already
    spans, added = _unpack(keys.compress(run_starts(keys >> 1)))
    if dictionary and dictionary.bans:
        allowed = ~(added & dictionary.banned(text, spans))
        spans, added = spans.select(allowed), added.compress(allowed)
    return analysis._replace(spans=spans, offsets=text.line_offsets(spans), parts=added)


def _meant(found: Spans, text: Text, words: Spans) -> Spans:
    """Those that lie within a word, and those that span several without cutting a known one.

    So 蓝牙 is found in 蓝牙耳机, in 蓝 牙 and in 蓝 牙耳, but not in 蔚蓝 牙刷.
    """
    bounds = np.zeros(len(text), bool)
    bounds[words.starts] = bounds[words.ends] = True
    pieces = bounds.cumsum(dtype=np.int32)  # each character's word, or run of spaces
    first, last = pieces.take(found.starts), pieces.take(found.ends - 1)
    opens, closes, within = bounds.take(found.starts), bounds.take(found.ends), first == last
    whole = opens & closes & within
    unknown = np.ones(pieces[-1] + 1, bool)
    unknown[first.compress(whole)] = False
    across = (opens | unknown.take(first)) & (closes | unknown.take(last))
    return found.select((within | across) & ~whole)


def _together(some: Spans, others: Spans) -> Spans:
    return Spans(np.append(some.starts, others.starts), np.append(some.ends, others.ends))


def _pack(spans: Spans) -> Ints:
    """Keys that sort as the output does:  | start: 32 bits | not end: 30 | whether added: 1 |"""
    keys: Ints = spans.starts << 31 | (spans.ends ^ _END) << 1
    return keys


def _unpack(keys: Ints) -> tuple[Spans, Bools]:
    return Spans(keys >> 31, ~keys >> 1 & _END), (keys & 1).astype(bool)
