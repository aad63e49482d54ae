"""Finding URLs and e-mail addresses."""

import re
from functools import cache

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of, ranges, run_starts
from hmmtag.text.boundaries import find_links, whole_clusters
from hmmtag.text.characters import ADDRESS, CASED, has, plain_codes
from hmmtag.text.text import NO_SPANS, Spans, Text, runs, string_of, word_list

# What a context model counts in their place, so that it keeps nobody's address.
URL, EMAIL = "<url>", "<email>"

_THIS_AND_NEXT = np.array([[0], [1]])


@cache
def _pattern() -> re.Pattern[str]:
    # Brackets belong to a URL only in pairs, and it does not end in punctuation.
    rest = r"""(?:[^\s<>"`()\[\]]++|\([^\s()]*+\)|\[[^\s\[\]]*+\])+"""
    return re.compile(
        rf"""(?<![^\W_])(?:
            (?:[a-z][a-z0-9+]{{1,15}}://|www\.)(?=[\w/\[]){rest}
          | (?:mailto:)?\w[\w.+%'-]{{0,63}}+@\w[\w-]*+(?:\.\w[\w-]*+)*+
          | (?:\w[\w-]{{0,62}}+\.){{1,8}}(?:com|org|net|edu|gov|info|io|cn|uk)\b
            (?:\.[a-z]{{2}}\b)?(?::\d+)?(?:/(?:{rest})?)?
        )""",
        re.VERBOSE | re.IGNORECASE,
    )


def find_addresses(text: Text) -> Spans:
    """The addresses in a text."""
    if text.addresses is None:
        text.addresses = _search(text) if len(find_links(text)) else NO_SPANS
    return text.addresses


def _search(text: Text) -> Spans:
    """Only the runs of characters that could hold an address are given to the pattern."""
    # Every address has `@`, `:/` or a full stop before a letter.
    anchors = find_links(text)
    if not np.count_nonzero(followed := text.kinds[1:].take(anchors) & ADDRESS):
        return NO_SPANS
    anchors = anchors.compress(followed)
    signs, following = plain_codes(text.codes.take(anchors + _THIS_AND_NEXT))
    likely = (signs == ord(".")) & has(text.kinds.take(anchors + 1), CASED) | (signs == ord("@"))
    likely |= (signs == ord(":")) & (following == ord("/"))
    anchors = anchors.compress(likely & has(text.kinds.take(anchors - 1), ADDRESS))
    if not len(anchors):
        return NO_SPANS

    stretches = runs(has(text.kinds, ADDRESS))
    chosen = stretches.ends.searchsorted(anchors)
    chosen = chosen[run_starts(chosen)]
    lengths = stretches.ends[chosen] - stretches.starts[chosen] + 1
    origins = ranges(stretches.starts[chosen], lengths)
    codes = plain_codes(text.codes.take(origins))
    codes[offsets_of(lengths)[1:] - 1] = ord(" ")
    found = [
        (match.start(), match.start() + len(match[0].rstrip(".,;:!?'*")))
        for match in _pattern().finditer(string_of(codes))
    ]
    return whole_clusters(text, Spans(*origins.take(np.array(found).T))) if found else NO_SPANS


def address_words(text: Text, words: Spans) -> tuple[Ints, Bools]:
    """The indices of the words that hold an address, and which of those are e-mail addresses."""
    found = find_addresses(text)
    if not len(found.starts):
        return found.starts, found.starts.astype(bool)
    found = found.select((found.starts >= words.starts[0]) & (found.starts < words.ends[-1]))
    holders = words.starts.searchsorted(found.starts, side="right") - 1
    return holders, np.array(["@" in each and "/" not in each for each in text.words(found)], bool)


def without_addresses(words: list[str]) -> list[str]:
    """These words, with a class symbol in place of each that holds an address.

    >>> without_addresses(["see", "https://example.org", "<me@example.org>"])
    ['see', '<url>', '<email>']
    """
    words = words.copy()
    for index, is_email in zip(*address_words(*word_list(words)), strict=True):
        words[index] = EMAIL if is_email else URL
    return words
