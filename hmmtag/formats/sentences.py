"""What every corpus reader gives: a run of sentences, with each distinct token spelled once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of

Token = TypeVar("Token", bound=Hashable)


class Sentences(NamedTuple):
    """Token `i` is `words[ids[i]]`, tagged `tags[ids[i]]`. No word or sentence is empty.

    A (word, tag) pair may be listed more than once, and every listed pair is used.
    """

    words: list[str]
    tags: list[str]  # "" where a token has none
    ids: Ints  # (tokens,)
    lengths: Ints  # (sentences,) the tokens in each
    lines: Ints  # (tokens,) the line of each, from 0

    def first_token(self, marked: Iterable[bool]) -> int | None:
        """The first token whose entry in `words` is marked."""
        marks = np.fromiter(marked, bool, len(self.words))
        return int(marks[self.ids].argmax()) if marks.any() else None

    def tag_counts(self) -> Counter[str]:
        tags, numbers = numbered(self.tags)
        return Counter(dict(zip(tags, np.bincount(numbers[self.ids]).tolist(), strict=True)))

    def some(self, chosen: Bools) -> "Sentences":
        """The sentences that are marked."""
        tokens = chosen.repeat(self.lengths)
        used, ids = np.unique(self.ids[tokens], return_inverse=True)
        words, tags = ([each[i] for i in used.tolist()] for each in (self.words, self.tags))
        return Sentences(words, tags, ids, self.lengths[chosen], self.lines[tokens])

    def spelled_out(self) -> list[str]:
        """Every token's word."""
        return [self.words[each] for each in self.ids.tolist()]


def numbered(tokens: Sequence[Token]) -> tuple[list[Token], Ints]:
    """The distinct tokens in order of appearance, and each token's index among them.

    >>> distinct, ids = numbered(["to", "be", "to"])
    >>> distinct, ids.tolist()
    (['to', 'be'], [0, 1, 0])
    """
    numbers: dict[Token, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
    return list(numbers), ids


def of_pairs(
    pairs: Sequence[tuple[str, str]], ends: Iterable[int], lines: Iterable[int]
) -> Sentences:
    """From (word, tag) tokens, the number of them before each sentence break, and their lines."""
    distinct, ids = numbered(pairs)
    words, tags = [word for word, _ in distinct], [tag for _, tag in distinct]
    lengths = np.diff([0, *ends, len(pairs)])
    return Sentences(words, tags, ids, lengths[lengths > 0], np.fromiter(lines, np.int64))


def concatenate(runs: Sequence[Sentences]) -> Sentences:
    if len(runs) == 1:
        return runs[0]
    pairs, entries = numbered(
        [pair for run in runs for pair in zip(run.words, run.tags, strict=True)]
    )
    firsts = offsets_of(np.array([len(run.words) for run in runs]))
    return Sentences(
        [word for word, _ in pairs],
        [tag for _, tag in pairs],
        np.concatenate(
            [entries[first + run.ids] for first, run in zip(firsts, runs, strict=False)]
        ),
        np.concatenate([run.lengths for run in runs]),
        np.concatenate([run.lines for run in runs]),
    )
