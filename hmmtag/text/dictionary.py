"""User dictionaries, compiled, and their hold on a tokeniser."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of
from hmmtag.compute.hashing import HashTable
from hmmtag.errors import HmmtagError, quoted
from hmmtag.text.boundaries import (
    both_sides,
    either_side,
    ends_in,
    inside,
    inside_clusters,
    isolate,
)
from hmmtag.text.characters import DIGIT, HAN, LETTER, MARK, SIGN, has
from hmmtag.text.spelling import MAX_LENGTH
from hmmtag.text.text import Spans, Text, codes_of, string_of, word_list
from hmmtag.text.wordlist import build_wordlist, choose_greedily, occurrences, values_of

_NEVER, _UNTAGGED, _FIRST_TAG = 1, 2, 3  # the values of entries in the word list
_GENERAL = 1 << 24  # is added to the value of an entry that comes from a general word list
GENERAL_SIZE = 100_000  # a file with more entries is such a list, and no choice of terms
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
    force: bool = False  # whether an entry is a word even where a segmenter firmly disagrees
    words: Ints | None = None  # if any entry is general, the code points of all, a line for each
    key: str = ""  # for the cache

    def without(self, knows: Callable[[Text, Spans], Bools]) -> "Dictionary":
        """Less the general entries that a model knows, since it has weighed those already."""
        assert self.words is not None
        text, words = word_list(string_of(self.words))
        values = values_of(self.wordlist, text, words)
        kept = (values < _GENERAL) | ~knows(text, words)
        wordlist = build_wordlist(text.words(words.select(kept)), values.compress(kept))
        return self._replace(wordlist=wordlist, words=None)

    def occurrences(self, text: Text, joined: Bools) -> Spans:
        return self.matches(text, joined)[0]

    def matches(self, text: Text, joined: Bools) -> tuple[Spans, Spans]:
        """Where entries occur, and where words of frequency 0 occur.

        None starts or ends in a `joined` gap, except that one with a sign may touch a number:
        km/h80 has km/h, but MP3 has no MP.
        """
        spans, values = occurrences(self.wordlist, text)
        clear = ~ends_in(joined, spans)
        if text.present & DIGIT and len(others := (~clear).nonzero()[0]):
            signs, ends = offsets_of(has(text.kinds, SIGN)), np.stack(spans.take(others)) - 1
            kinds = text.kinds.take(ends) | text.kinds.take(ends + 1)
            apart = ~joined.take(ends) | has(kinds, DIGIT) & has(kinds, LETTER)
            clear[others] = apart.all(axis=0) & (np.diff(signs.take(ends + 1), axis=0)[0] > 0)
        never = values == _NEVER
        return spans.select(clear & ~never), spans.select(clear & never)

    def holds(self, text: Text, words: Spans) -> Bools:
        """Which of these words are entries, other than general ones."""
        values = values_of(self.wordlist, text, words)
        held: Bools = (values > _NEVER) & (values < _GENERAL)
        return held

    def banned(self, text: Text, words: Spans) -> Bools:
        """Which of these words have frequency 0."""
        banned: Bools = values_of(self.wordlist, text, words) == _NEVER
        return banned

    def lists(self, text: Text, words: Spans) -> Bools:
        """Which of these words are entries."""
        return values_of(self.wordlist, text, words) > _NEVER

    def tags_of(self, text: Text, words: Spans) -> Ints:
        """Each word's index in `tags`, or -1."""
        tags: Ints = np.maximum(values_of(self.wordlist, text, words) % _GENERAL - _FIRST_TAG, -1)
        return tags


def compile_dictionary(
    files: Iterable[Sequence[tuple[str, str | None, float | None]]], chosen: Sequence[Entry] = ()
) -> Dictionary:
    """From some files, and then these entries. A later entry for a word replaces one before."""
    tags: dict[str, int] = {}
    words: list[str] = []
    values: list[int] = []
    terms: set[str] = set()
    for entries in [*files, chosen]:
        general = len(entries) > GENERAL_SIZE and entries is not chosen
        for word, tag, frequency in entries:
            value = _FIRST_TAG + tags.setdefault(tag, len(tags)) if tag else _UNTAGGED
            value += _GENERAL * (general and word not in terms)
            words.append(word)
            values.append(_NEVER if frequency == 0 else value)
        terms.update(() if general else (entry[0] for entry in entries))
    wordlist = build_wordlist(words, np.array(values, int))
    dictionary = Dictionary(wordlist, list(tags), _NEVER in values, " " in "".join(words))
    if max(values, default=0) < _GENERAL:
        return dictionary
    return dictionary._replace(words=codes_of("\n".join(words) + "\n"))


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
