"""Finding every occurrence of many words in a text, all positions at once."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Ints, distinct, ranges
from hmmtag.compute.hashing import HashTable, build_table
from hmmtag.text.characters import CharacterTable, plain_codes
from hmmtag.text.spelling import MAX_LENGTH, keys_of, spellings
from hmmtag.text.text import Spans, Text, word_list

_ALL_UP_TO = 8  # characters; of longer words that start at one place, only the longest is found
_CONTINUES = 1  # the low bit of a value: some longer word starts like this
_MOST_VALUE = (1 << 25) - 1


class Occurrences(NamedTuple):
    """Where words were found, by start and then by length, and the value of each."""

    spans: Spans
    values: Ints


def build_wordlist(words: list[str], values: Ints, fold: CharacterTable = plain_codes) -> HashTable:
    """A trie of words with positive values, as a hash table of their prefixes.

    If a word is given twice, its last value holds.
    """
    keys, cells, nodes = _trie(*word_list(words), fold)
    latest = np.zeros(len(keys), np.int64)
    np.maximum.at(latest, nodes, np.arange(1, len(words) + 1))
    return build_table(keys, cells | np.append(0, values)[latest] << 1)


def count_words(text: Text, words: Spans, counts: Ints, fold: CharacterTable) -> HashTable:
    """A word list whose values are the sums of positive counts, as far as there is room."""
    keys, cells, nodes = _trie(text, words, fold)
    sums = np.bincount(nodes, counts, len(keys)).clip(0, _MOST_VALUE).astype(np.int64)
    return build_table(keys, cells | sums << 1)


def _trie(text: Text, words: Spans, fold: CharacterTable) -> tuple[Ints, Ints, Ints]:
    """The keys of the prefixes, their cells with no values yet, and each word's place in those."""
    # No search stops to ask about a word's first character, so prefixes begin at two.
    sizes = (words.ends - words.starts - 2).clip(0, MAX_LENGTH - 2)
    shorter = Spans(words.starts.repeat(sizes), ranges(words.starts + 2, sizes))
    continuing = distinct(keys_of(text.codes, shorter, fold))
    del shorter
    whole, numbers = np.unique(keys_of(text.codes, words, fold), return_inverse=True)
    keys = distinct(np.append(continuing, whole))
    cells = np.zeros(len(keys), np.int64)
    cells[keys.searchsorted(continuing)] = _CONTINUES
    return keys, cells, keys.searchsorted(whole).take(numbers)


def values_of(
    wordlist: HashTable, text: Text, spans: Spans, fold: CharacterTable = plain_codes
) -> Ints:
    """The value of each span that is a word of the list, or 0."""
    return wordlist(keys_of(text.codes, spans, fold)) >> 1


def occurrences(wordlist: HashTable, text: Text, fold: CharacterTable = plain_codes) -> Occurrences:
    """Every occurrence of a word of two or more characters, overlapping or not.

    A long word hides a shorter long one that starts with it, so that a place has few occurrences.
    """
    found = [np.zeros(0, np.int64)]
    for offset, size, spelling in spellings(text.codes, fold):
        # No word ends in the text's last character, so no span needs to pass it.
        count = max(min(size, len(text) - offset - 2), 0)
        starts, keys, longest = np.arange(count), spelling.pairs(count), None
        for length in range(2, MAX_LENGTH + 1):
            cells = wordlist(keys)
            words = (cells > _CONTINUES).nonzero()[0]
            place = (starts.take(words) + offset) << 9 | length
            matches = place << 26 | cells.take(words) >> 1
            if length <= _ALL_UP_TO:
                found.append(matches)
            else:
                longest = np.zeros(size, np.int64) if longest is None else longest
                longest[starts.take(words)] = matches
            starts = starts.compress((cells & _CONTINUES).astype(bool))
            starts = starts[: starts.searchsorted(len(text) - offset - length - 1)]
            if not len(starts):
                break
            keys = spelling.keys(starts, starts + length + 1)
        if longest is not None:
            found.append(longest.compress(longest > 0))
    packed = np.concatenate(found)  # start, length and value in one number, to sort them together
    packed.sort(kind="stable")  # which merges the runs that are in order already
    starts = packed >> 35
    return Occurrences(Spans(starts, starts + (packed >> 26 & 511)), packed & (1 << 26) - 1)


def overlapping(spans: Spans) -> Ints:
    """Number the clusters of spans that overlap, directly or in a chain. They are in start order.

    >>> overlapping(Spans(np.array([0, 1, 3]), np.array([2, 3, 5]))).tolist()
    [0, 0, 1]
    """
    clusters = np.zeros(len(spans.starts), np.int64)
    np.cumsum(spans.starts[1:] >= np.maximum.accumulate(spans.ends)[:-1], out=clusters[1:])
    return clusters


def choose_greedily(spans: Spans, merits: Array) -> Spans:
    """Take spans from the highest merit down, passing over any that overlaps one already taken."""
    clusters = overlapping(spans)
    taken = np.bincount(clusters)[clusters] == 1
    rivals = (~taken).nonzero()[0]
    rivals = rivals[np.argsort(-merits[rivals], kind="stable")]
    used = bytearray(int(spans.ends.max(initial=0)))
    for index, start, end in np.stack(
        [rivals, spans.starts[rivals], spans.ends[rivals]], 1
    ).tolist():
        if used.find(1, start, end) < 0:
            used[start:end] = b"\1" * (end - start)
            taken[index] = True
    return spans.select(taken)
