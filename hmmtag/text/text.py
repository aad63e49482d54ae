"""`Text`: lines as arrays, so that no step loops over characters."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmmtag.arrays import Bools, Ints, offsets_of, ranges
from hmmtag.text.characters import INVISIBLE, MARK, SPACE, UNSTABLE, has, kinds_of

_PIECE = 1 << 19
_MAX_MARKS = 30  # as in Unicode's stream-safe format: sorting a longer run takes quadratic time


class Spans(NamedTuple):
    """Stretches of a text, each from its start up to its end."""

    starts: Ints
    ends: Ints

    def select(self, chosen: Bools) -> "Spans":
        return Spans(self.starts.compress(chosen), self.ends.compress(chosen))


NO_SPANS = Spans(np.zeros(0, np.int64), np.zeros(0, np.int64))


def codes_of(string: str) -> Ints:
    return np.frombuffer(string.encode("utf-32-le", "surrogatepass"), "<i4")


def string_of(codes: Ints) -> str:
    return str(np.ascontiguousarray(codes, "<i4").data, "utf-32-le", "surrogatepass")


class Text:
    """A string that ends in whitespace, with the code point and the kind of each character.

    So every word has a character after it, and index -1 serves as the one before the first.
    """

    def __init__(self, string: str, line_ends: Ints | None = None) -> None:
        """`line_ends`, where given, lets a line hold line feeds of its own."""
        self.string = string
        self.codes = codes_of(string)
        self.kinds = kinds_of(self.codes)
        self.present = int(np.bitwise_or.reduce(self.kinds))  # lets a rule skip a text at once
        self.line_ends: Ints = (self.codes == 10).nonzero()[0] if line_ends is None else line_ends

    def __len__(self) -> int:
        return len(self.string)

    @classmethod
    def of_lines(cls, lines: Sequence[str]) -> "Text":
        lengths = np.fromiter(map(len, lines), np.int64, len(lines))
        return cls("\n".join(lines) + "\n", (lengths + 1).cumsum() - 1)

    @classmethod
    def of_words(cls, sentences: Sequence[Sequence[str]]) -> tuple["Text", Spans]:
        """A line for each sentence, with spaces between its words; and where the words are."""
        starts, ends, line_ends, place = [], [], [], 0
        for sentence in sentences:
            for word in sentence:
                starts.append(place)
                place += len(word) + 1
                ends.append(place - 1)
            place += not sentence
            line_ends.append(place - 1)
        text = cls("\n".join(map(" ".join, sentences)) + "\n", np.array(line_ends))
        return text, Spans(np.array(starts, np.int64), np.array(ends, np.int64))

    def line_starts(self) -> Ints:
        return np.concatenate([[0], self.line_ends[:-1] + 1])

    def line_of(self, position: int) -> int:
        return int(self.line_ends.searchsorted(position))

    def line_offsets(self, spans: Spans) -> Ints:
        """Line `i` has the spans from `offsets[i]` up to `offsets[i + 1]`."""
        return np.concatenate([[0], spans.starts.searchsorted(self.line_ends)])

    def words(self, spans: Spans) -> list[str]:
        string = self.string
        return [
            string[start:end] for start, end in zip(*map(np.ndarray.tolist, spans), strict=True)
        ]

    def chunks(self) -> Spans:
        """The runs of characters between whitespace."""
        return runs(~has(self.kinds, SPACE))

    def between_cuts(self, cuts: Bools) -> Spans:
        """The words left by cutting after each marked character. All other whitespace is marked."""
        bounds = np.concatenate([[0], cuts.nonzero()[0] + 1])
        return Spans(bounds[:-1], bounds[1:]).select(~has(self.kinds.take(bounds[:-1]), SPACE))

    def some_lines(self, lines: Ints) -> "Excerpt":
        starts = self.line_starts()[lines]
        lengths = self.line_ends[lines] + 1 - starts
        origins = ranges(starts, lengths)
        text = Text(string_of(self.codes.take(origins)), lengths.cumsum() - 1)
        return Excerpt(text, origins)

    def pieces(self) -> Iterator[tuple[int, "Text"]]:
        """Parts of moderate size that are cut at whitespace, each with its offset."""
        if len(self) <= _PIECE:
            yield 0, self
            return
        after_spaces = has(self.kinds, SPACE).nonzero()[0] + 1
        cuts = after_spaces[after_spaces.searchsorted(np.arange(_PIECE, len(self), _PIECE))]
        bounds = sorted({0, *cuts.tolist(), len(self)})
        del after_spaces
        for start, end in pairwise(bounds):
            yield start, Text(self.string[start:end])

    def normalised(self) -> "Excerpt":
        """The text in Unicode form NFC, and without invisible characters inside or after words."""
        unstable = self.present & UNSTABLE and not unicodedata.is_normalized("NFC", self.string)
        if not unstable and not self.present & INVISIBLE:
            return Excerpt(self, None)
        after_space = has(np.roll(self.kinds, 1), SPACE)
        firsts = (~has(self.kinds, MARK) | after_space).nonzero()[0]
        lengths = np.diff(firsts, append=len(self))
        changing = has(np.bitwise_or.reduceat(self.kinds, firsts), UNSTABLE | INVISIBLE)
        clusters = self.words(Spans(firsts, firsts + lengths).select(changing))
        spellings = {cluster: _normalise(cluster) for cluster in set(clusters)}
        respelled = [spellings[cluster] for cluster in clusters]
        new_lengths = lengths.copy()
        new_lengths[changing] = list(map(len, respelled))
        new_firsts = offsets_of(new_lengths)[:-1]
        origins = np.minimum(
            ranges(firsts, new_lengths), (firsts + lengths).repeat(new_lengths) - 1
        )
        codes = self.codes.take(origins)
        codes[ranges(new_firsts[changing], new_lengths[changing])] = codes_of("".join(respelled))
        return Excerpt(Text(string_of(codes), origins.searchsorted(self.line_ends)), origins)


class Excerpt(NamedTuple):
    """A text made from another, and where each of its characters came from, if it differs."""

    text: Text
    origins: Ints | None

    def to_original(self, spans: Spans) -> Spans:
        if self.origins is None:
            return spans
        return Spans(self.origins.take(spans.starts), self.origins.take(spans.ends))

    def from_original(self, spans: Spans) -> Spans:
        if self.origins is None:
            return spans
        return Spans(self.origins.searchsorted(spans.starts), self.origins.searchsorted(spans.ends))


def _normalise(cluster: str) -> str:
    kinds = kinds_of(codes_of(cluster)).tolist()
    visible = [c for c, kind in zip(cluster[1:], kinds[1:], strict=True) if not kind & INVISIBLE]
    return unicodedata.normalize("NFC", cluster[0] + "".join(visible[:_MAX_MARKS]))


def runs(marked: Bools) -> Spans:
    """The runs of marked positions. The last position is not marked.

    >>> [part.tolist() for part in runs(np.array([True, False, True, True, False]))]
    [[0, 2], [1, 4]]
    """
    changes = marked.copy()
    changes[1:] ^= marked[:-1]
    bounds = changes.nonzero()[0]
    return Spans(bounds[::2], bounds[1::2])


def word_list(words: Sequence[str]) -> tuple[Text, Spans]:
    """Words as one normalised text, ready to be looked up as running text would be."""
    text = Text.of_lines(words)
    excerpt = text.normalised()
    spans = Spans(text.line_starts(), text.line_ends) if words else NO_SPANS
    return excerpt.text, excerpt.from_original(spans)
