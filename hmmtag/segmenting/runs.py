"""Counting the runs of words that repeat in a text, which is kept as a number for each word."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints, offsets_of, ranges
from hmmtag.compute.numbering import number_keys
from hmmtag.text.characters import CASED, LETTER, MARK, has, plain_codes
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, Text, codes_of, string_of

BREAK = 0  # the number of whatever no run crosses: spaces, signs, digits and cased words
LONGEST = 3  # words in a run
PASSAGE = 1 << 15  # words and breaks: about a chapter


class Runs(NamedTuple):
    """A row for each run."""

    words: Ints  # (runs, LONGEST), filled out with `BREAK`
    counts: Ints
    passages: Ints  # how many passages have it
    held: Ints  # how often it has its commonest neighbour, where those two are a run that repeats

    def take(self, rows: Ints) -> "Runs":
        return Runs(*(column.take(rows, axis=0) for column in self))


class Vocabulary(NamedTuple):
    """The spelling of each number. That of `BREAK` is a line feed."""

    codes: Ints
    starts: Ints
    sizes: Ints

    def spell(self, numbers: Ints, sizes: Ints) -> Text:
        """So many characters of each, end to end."""
        return Text(string_of(self.codes.take(ranges(self.starts.take(numbers), sizes))) or "\n")


class Tally:
    """A text that is read a piece at a time. It takes four bytes for each word."""

    def __init__(self) -> None:
        self.numbers = defaultdict(count(BREAK + 1).__next__, {"\n": BREAK})
        self._pieces = [np.array([BREAK], np.int32)]

    @property
    def size(self) -> int:
        """In words and breaks."""
        return sum(map(len, self._pieces))

    def add(self, text: Text, words: Spans) -> None:
        strange = offsets_of(~has(text.kinds, LETTER | MARK) | has(text.kinds, CASED), np.int32)
        unspaced = strange.take(words.starts) == strange.take(words.ends)
        words = words.select(unspaced & has(text.kinds.take(words.starts), LETTER))
        keys = keys_of(text.codes, words)
        _, firsts, own = np.unique(keys, return_index=True, return_inverse=True)
        spelled = Text(string_of(plain_codes(text.codes))).words(words.take(firsts))
        numbers = np.fromiter(map(self.numbers.__getitem__, spelled), np.int32).take(own)
        parted = (words.ends != np.append(words.starts[1:], 0)).nonzero()[0]
        self._pieces.append(np.insert(numbers, parted + 1, BREAK))

    def vocabulary(self) -> Vocabulary:
        sizes = np.fromiter(map(len, self.numbers), np.int64)
        return Vocabulary(codes_of("".join(self.numbers)), offsets_of(sizes), sizes)

    def texts(self) -> Iterator[tuple[Text, Spans]]:
        """What was read, with a line feed for each break, and its words."""
        vocabulary = self.vocabulary()
        for numbers in self._pieces:
            bounds = offsets_of(sizes := vocabulary.sizes.take(numbers))
            yield vocabulary.spell(numbers, sizes), Spans(bounds[:-1], bounds[1:])

    def runs(self, least: int) -> Runs:
        """Every word, in the row of its number, and then each run that comes `least` times.

        A run can be that common only if the two shorter runs in it are, so each length is counted
        from the last: `rows` has the row of the run that starts at each place, or 0.
        """
        rows: Ints = np.concatenate(self._pieces)
        words, levels = np.arange(len(self.numbers))[:, None], []
        for length in range(1, LONGEST + 1):
            counts, passages = _count(rows, len(words))
            longer, times = _repeated_pairs(rows, len(words), least)
            heads, tails = np.divmod(longer, len(words))
            held = np.zeros(len(words), np.int64)
            np.maximum.at(held, np.append(heads, tails), np.tile(times, 2))
            filled = np.pad(words, [(0, 0), (0, LONGEST - length)], constant_values=BREAK)
            levels.append(Runs(filled, counts, passages, held))
            if length < LONGEST:
                rows = _renumbered(rows, len(words), longer)
                words = np.column_stack(
                    [words[np.append(0, heads)], words[np.append(0, tails), -1]]
                )
        return Runs(*map(np.concatenate, zip(*levels, strict=True)))


def _count(rows: Ints, size: int) -> tuple[Ints, Ints]:
    """How often each row but 0 occurs, and in how many passages."""
    counts, passages = np.zeros((2, size), np.int64)
    for start in range(0, len(rows), PASSAGE):
        present, times = np.unique(rows[start : start + PASSAGE], return_counts=True)
        counts[present] += times
        passages[present] += 1
    counts[0] = 0
    return counts, passages


def _pairs(rows: Ints, size: int) -> Iterator[Ints]:
    """A key for each row with the next, or 0 if either is 0; a passage at a time."""
    for start in range(0, len(rows) - 1, PASSAGE):
        part = rows[start : start + PASSAGE + 1].astype(np.int64)
        yield (part[:-1] * size + part[1:]) * (np.minimum(part[:-1], part[1:]) > 0)


def _repeated_pairs(rows: Ints, size: int, least: int) -> tuple[Ints, Ints]:
    """The keys that come at least so many times, in order, and their counts.

    >>> [part.tolist() for part in _repeated_pairs(np.array([1, 2, 1, 2, 0]), 10, 2)]
    [[12], [2]]
    """
    keys, filled = np.empty(len(rows), np.int64), 0  # pages that stay empty take no memory
    for part in _pairs(rows, size):
        part = part.compress(part > 0)
        keys[filled : (filled := filled + len(part))] = part
    keys = keys[:filled]
    keys.sort()
    enough = keys[least - 1 :] == keys[: max(filled - least + 1, 0)]
    enough[1:] &= keys[1 : len(enough)] != keys[: len(enough)][:-1]
    firsts = enough.nonzero()[0]
    return keys.take(firsts), keys.searchsorted(keys.take(firsts), side="right") - firsts


def _renumbered(rows: Ints, size: int, keys: Ints) -> Ints:
    """The number of each pair among these keys, from 1, or else 0."""
    numbers = number_keys(keys)
    parts = [numbers(part).astype(np.int32) for part in _pairs(rows, size)]
    return np.concatenate([*parts, np.zeros(1, np.int32)])
