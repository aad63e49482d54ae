"""User dictionaries, compiled, and their hold on a tokeniser."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.compute.hashing import HashTable
from hmmtag.errors import HmmtagError, quoted
from hmmtag.text.boundaries import both_sides, either_side, inside, inside_clusters, isolate
from hmmtag.text.characters import DIGIT, HAN, LETTER, MARK, has
from hmmtag.text.spelling import MAX_LENGTH
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import build_wordlist, choose_greedily, occurrences, values_of

_NEVER, _UNTAGGED, _FIRST_TAG = 1, 2, 3  # the values of entries in the word list
MAX_ENTRY = MAX_LENGTH - 1


class Entry(NamedTuple):
    """A dictionary word. With frequency 0 it is never one word; any other frequency is ignored."""

    word: str
    tag: str | None = None
    frequency: float | None = None


class Dictionary(NamedTuple):
    """Entries, compiled. They match whatever their width, quote style or Unicode form."""

    wordlist: HashTable
    tags: list[str]
    bans: bool  # whether any entry has frequency 0
    spaced: bool  # whether any entry has a space in it

    def occurrences(self, text: Text, joined: Bools) -> Spans:
        """Where entries occur, leaving out those that start or end in a `joined` gap."""
        spans, values = occurrences(self.wordlist, text)
        cut_inside = joined.take(spans.starts - 1) | joined.take(spans.ends - 1)
        return spans.select((values != _NEVER) & ~cut_inside)

    def banned(self, text: Text, words: Spans) -> Bools:
        """Which of these words have frequency 0."""
        banned: Bools = values_of(self.wordlist, text, words) == _NEVER
        return banned

    def tags_of(self, text: Text, words: Spans) -> Ints:
        """Each word's index in `tags`, or -1."""
        tags: Ints = np.maximum(values_of(self.wordlist, text, words) - _FIRST_TAG, -1)
        return tags


def compile_dictionary(entries: Iterable[tuple[str, str | None, float | None]]) -> Dictionary:
    """A later entry for a word replaces an earlier one."""
    tags: dict[str, int] = {}
    words, values = [], []
    for word, tag, frequency in entries:
        words.append(word)
        if frequency == 0:
            values.append(_NEVER)
        else:
            values.append(_FIRST_TAG + tags.setdefault(tag, len(tags)) if tag else _UNTAGGED)
    wordlist = build_wordlist(words, np.array(values, int))
    return Dictionary(wordlist, list(tags), _NEVER in values, " " in "".join(words))


def check_word(word: str) -> str:
    """An entry's word, with single spaces inside and none around it."""
    word = " ".join(word.split())
    if not 0 < len(word) <= MAX_ENTRY:
        raise HmmtagError(f"an entry must have 1 to {MAX_ENTRY} characters: {quoted(word)}")
    return word


def to_entry(entry: str | Entry | tuple[str, str]) -> Entry:
    """Check an entry that a program gave."""
    fields = (entry,) if isinstance(entry, str) else entry
    if not isinstance(fields, tuple | list) or not 1 <= len(fields) <= len(Entry._fields):
        raise TypeError(f"an entry must be a word, a (word, tag) pair or an Entry, not {entry!r}")
    word, tag, frequency = Entry(*fields)
    if not isinstance(word, str) or not isinstance(tag, str | None):
        raise TypeError(f"an entry's word and tag must be strings: {entry!r}")
    if tag is not None and tag.split() != [tag]:
        raise ValueError(f"a tag must not be empty or have a space in it: {entry!r}")
    return Entry(check_word(word), tag, frequency)


def impose(dictionary: Dictionary, text: Text, cuts: Bools) -> None:
    """Hold a tokeniser's cuts to a dictionary. With no model to choose, the longer entry wins."""
    # `don` is no word of `don't`, but a Han entry is one of any run of Han characters.
    found = dictionary.occurrences(text, ~cuts & ~either_side(has(text.kinds, HAN)))
    isolate(cuts, choose_greedily(found, found.ends - found.starts))
    if dictionary.bans:
        words = text.between_cuts(cuts)
        places = inside(words.select(dictionary.banned(text, words)))
        in_word = both_sides(has(text.kinds, LETTER | DIGIT | MARK)) | inside_clusters(text)
        cuts[places] = ~in_word[places]
