"""User dictionaries, in jieba's format: `word [frequency] [tag]` on each line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints
from hmmtag.errors import HmmtagError, quoted
from hmmtag.hashing import HashTable
from hmmtag.text.boundaries import both_sides, either_side, inside, inside_clusters, isolate
from hmmtag.text.characters import DIGIT, HAN, LETTER, MARK, has
from hmmtag.text.lines import Block
from hmmtag.text.spelling import MAX_LENGTH
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import build_wordlist, choose_greedily, occurrences, values_of

_NEVER, _UNTAGGED, _FIRST_TAG = 1, 2, 3  # the values of entries in the word list
_MAX_ENTRY = MAX_LENGTH - 1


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


def _check_word(word: str) -> str:
    """An entry's word, with single spaces inside and none around it."""
    word = " ".join(word.split())
    if not 0 < len(word) <= _MAX_ENTRY:
        raise HmmtagError(f"an entry must have 1 to {_MAX_ENTRY} characters: {quoted(word)}")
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
    return Entry(_check_word(word), tag, frequency)


def read_entries(blocks: Iterable[Block]) -> Iterable[tuple[str, str | None, float | None]]:
    for block in blocks:
        for number, line in enumerate(block.text.split("\n"), block.line):
            if line and not line.isspace():
                try:
                    yield _parse(line.lstrip())
                except HmmtagError as error:
                    raise HmmtagError(error.message, block.source, number) from None


_is_number = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?").fullmatch
# Between spaces, `Fern` in `Blue Fern` is more likely the rest of the word than a tag.
_looks_like_tag = re.compile(r"[!-~]{1,2}|[!-@\[-~]+|[!-`{-~]+").fullmatch
# Other tools' lines, which would pass for one word: `云杉 n 100`, `云杉,100`, `云杉/n`.
_in_another_format = re.compile(
    r"\S*[^\0-\x7f](?:(?: +[a-z]{1,6}\d? +\d+)+|[,，]\d+(?:[,，][A-Za-z]+)?|[,，/][nva][a-z]?)\s*"
).fullmatch


def _parse(line: str) -> tuple[str, str | None, float | None]:
    tabbed = "\t" in line
    if tabbed:
        word, _, rest = line.partition("\t")
        fields = [word, *rest.split()]
    else:
        fields = line.split()
    # The pattern is slow, so the usual `word frequency ...` is let past it.
    if not (tabbed or (len(fields) > 1 and fields[1].isdigit())) and _in_another_format(line):
        raise _malformed(line, "if it is all one word, put a tab after it")
    tag = fields.pop() if len(fields) > 1 and not _is_number(fields[-1]) else None
    frequency = float(fields.pop()) if len(fields) > 1 and _is_number(fields[-1]) else None
    # jieba lets a word hold spaces, which is unambiguous when a frequency follows.
    two_numbers = _is_number(fields[-1]) and not fields[0].isascii()  # but `iPhone 15 100` is fine
    spaced = len(fields) > 1 and (tabbed or frequency is None or two_numbers)
    if spaced or (tag and not tabbed and frequency is None and not _looks_like_tag(tag)):
        raise _malformed(line, "if the word has a space in it, put a tab after the word")
    if frequency is not None and frequency < 0:
        raise _malformed(line, "a frequency cannot be negative")
    return _check_word(" ".join(fields)), tag, frequency


def _malformed(line: str, remedy: str) -> HmmtagError:
    return HmmtagError(f"{quoted(line)} is not `word [frequency] [tag]`; {remedy}")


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
