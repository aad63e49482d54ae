"""User dictionaries, in jieba's format: `word [frequency] [tag]` on each line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints
from hmmtag.errors import HmmtagError, quoted
from hmmtag.text.lines import Block
from hmmtag.text.spelling import MAX_LENGTH
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import build_wordlist, occurrences, values_of

_NEVER, _UNTAGGED, _FIRST_TAG = 1, 2, 3  # the values of entries in the word list
_MAX_ENTRY = MAX_LENGTH - 1


class Entry(NamedTuple):
    """A dictionary word. With frequency 0 it is never one word; any other frequency is ignored."""

    word: str
    tag: str | None = None
    frequency: float | None = None


class Dictionary(NamedTuple):
    """Entries, compiled. They match whatever their width, quote style or Unicode form."""

    wordlist: Ints
    tags: list[str]
    bans: bool  # whether any entry has frequency 0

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
        return np.maximum(values_of(self.wordlist, text, words) - _FIRST_TAG, -1)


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
    return Dictionary(build_wordlist(words, np.array(values, int)), list(tags), _NEVER in values)


def check_word(word: str) -> str:
    """An entry's word, with single spaces inside and none around it."""
    word = " ".join(word.split())
    if not 0 < len(word) <= _MAX_ENTRY:
        raise HmmtagError(f"an entry must have 1 to {_MAX_ENTRY} characters: {quoted(word)}")
    return word


def read_entries(blocks: Iterable[Block]) -> Iterable[tuple[str, str | None, float | None]]:
    for block in blocks:
        for number, line in enumerate(block.text.split("\n"), block.line):
            if line and not line.isspace():
                try:
                    yield _parse(line.lstrip())
                except HmmtagError as error:
                    raise HmmtagError(error.message, block.source, number) from None


_is_number = re.compile(r"\d+(\.\d+)?").fullmatch
# Between spaces, `Fern` in `Blue Fern` is more likely the rest of the word than a tag.
_looks_like_tag = re.compile(r"[!-~]{1,2}|[!-@\[-~]+|[!-`{-~]+").fullmatch


def _parse(line: str) -> tuple[str, str | None, float | None]:
    tabbed = "\t" in line
    if tabbed:
        word, _, rest = line.partition("\t")
        fields = [word, *rest.split()]
    else:
        fields = line.split()
    tag = fields.pop() if len(fields) > 1 and not _is_number(fields[-1]) else None
    frequency = float(fields.pop()) if len(fields) > 1 and _is_number(fields[-1]) else None
    # jieba lets a word hold spaces, which is unambiguous when a frequency follows.
    spaced = len(fields) > 1 and (tabbed or frequency is None or _is_number(fields[-1]))
    if spaced or (tag and not tabbed and frequency is None and not _looks_like_tag(tag)):
        raise HmmtagError(
            f"{quoted(line)} is not `word [frequency] [tag]`; "
            "if the word has a space in it, put a tab after the word"
        )
    return check_word(" ".join(fields)), tag, frequency
