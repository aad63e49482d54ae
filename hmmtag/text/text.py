"""`Text`: lines as arrays, so that no step loops over characters."""

import re
import unicodedata
from codecs import utf_32_le_decode, utf_32_le_encode
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import ONE, Bools, Ints, offsets_of, ranges
from hmmtag.text.characters import (
    INVISIBLES,
    LETTER,
    LIGATURES,
    MARK,
    RESPELLED,
    SPACE,
    UNSTABLE,
    VISIBLE,
    ZERO_WIDTH_SPACE,
    has,
    kinds_of,
)

_WITHOUT_INVISIBLES = dict.fromkeys(map(ord, INVISIBLES))
_WITHOUT_LIGATURES = {ord(each): unicodedata.normalize("NFKC", each) for each in LIGATURES}
_BACKTICK_IN_WORD = re.compile("`(?<=[0-9A-Za-zÀ-ɏ]`)(?=[A-Za-zÀ-ɏ])")  # as in We`re
_CODE = np.dtype("<i4")
_ZERO = np.zeros(1, np.int64)
_PIECE = 1 << 19
_MAX_MARKS = 30  # as in Unicode's stream-safe format: sorting a longer run takes quadratic time


class Spans(NamedTuple):
    """Stretches of a text, each from its start up to its end."""

    starts: Ints
    ends: Ints

    def select(self, chosen: Bools) -> "Spans":
        return Spans(self.starts.compress(chosen), self.ends.compress(chosen))

    def take(self, indices: Ints) -> "Spans":
        return Spans(self.starts.take(indices), self.ends.take(indices))


NO_SPANS = Spans(np.zeros(0, np.int64), np.zeros(0, np.int64))


def codes_of(string: str) -> Ints:
    return np.frombuffer(utf_32_le_encode(string, "surrogatepass")[0], _CODE)


def string_of(codes: Ints) -> str:
    return utf_32_le_decode(np.ascontiguousarray(codes, _CODE).data, "surrogatepass", True)[0]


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
        # Kept by `find_links` and `find_addresses`, since several steps need them.
        self.links: Ints | None = None
        self.addresses: Spans | None = None
        self.tied: Ints | None = None  # the gaps within what was typed as one ligature

    def __len__(self) -> int:
        return len(self.string)

    @classmethod
    def of_lines(cls, lines: Sequence[str]) -> "Text":
        end = -1
        ends = [end := end + len(line) + 1 for line in lines]
        return cls("\n".join(lines) + "\n", np.array(ends, np.int64))

    @classmethod
    def of_words(cls, sentences: Sequence[Sequence[str]]) -> tuple["Text", Spans]:
        """A line for each sentence, with spaces between its words; and where the words are."""
        starts, ends, line_ends, place = [], [], [], -1
        for sentence in sentences:
            for word in sentence:
                starts.append(place + 1)
                ends.append(place := place + 1 + len(word))
            line_ends.append(place := place + (not sentence))
        text = cls("\n".join(map(" ".join, sentences)) + "\n", np.array(line_ends))
        return text.as_words(), Spans(np.array(starts, np.int64), np.array(ends, np.int64))

    def as_words(self) -> "Text":
        """Mark this text as already cut: a zero-width space then parts nothing, and is ignored."""
        if ZERO_WIDTH_SPACE in self.string:
            self.kinds[self.codes == ord(ZERO_WIDTH_SPACE)] = MARK | RESPELLED
            self.present |= MARK | RESPELLED
        return self

    def line_starts(self) -> Ints:
        return np.concatenate([_ZERO, self.line_ends[:-1] + 1])

    def line_of(self, position: int) -> int:
        return int(self.line_ends.searchsorted(position))

    def line_offsets(self, spans: Spans) -> Ints:
        """Line `i` has the spans from `offsets[i]` up to `offsets[i + 1]`."""
        if len(self.line_ends) == 1:
            return np.array([0, len(spans.starts)])
        return np.concatenate([_ZERO, spans.starts.searchsorted(self.line_ends)])

    def words(self, spans: Spans) -> list[str]:
        string = self.string
        return [
            string[start:end]
            for start, end in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)
        ]

    def chunks(self) -> Spans:
        """The runs of characters between whitespace."""
        return runs(has(self.kinds, VISIBLE))

    def between_cuts(self, cuts: Bools) -> Spans:
        """The words left by cutting after each marked character. All other whitespace is marked."""
        opening = has(self.kinds, VISIBLE)
        ends = (cuts & opening).nonzero()[0]
        ends += ONE
        opening[1:] &= cuts[:-1]
        return Spans(opening.nonzero()[0], ends)

    def some_lines(self, lines: Ints) -> "Excerpt":
        starts = self.line_starts()[lines]
        lengths = self.line_ends[lines] + 1 - starts
        bounds = offsets_of(lengths)
        text = Text(string_of(self.codes.take(ranges(starts, lengths))), bounds[1:] - 1)
        return Excerpt(text, (bounds[:-1], starts))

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
        """As models read it: respelled, and with an apostrophe for a backtick in a word."""
        text, landmarks = excerpt = self._respelled()
        if "`" not in text.string or not _BACKTICK_IN_WORD.search(text.string):
            return excerpt
        mended = Text(_BACKTICK_IN_WORD.sub("'", text.string), text.line_ends)
        mended.tied = text.tied
        return Excerpt(mended, landmarks or (_ZERO, _ZERO))

    def _respelled(self) -> "Excerpt":
        """In form NFC, without ligatures, or invisible characters inside or after words."""
        if not self.present & (UNSTABLE | RESPELLED):
            return Excerpt(self, None)
        starts, ends = self._unstable_clusters()
        # Checking is quicker than respelling, but it too has to sort any long run of marks.
        checkable = not self.present & RESPELLED and (ends - starts).max() <= _MAX_MARKS
        if checkable and unicodedata.is_normalized("NFC", self.string):
            return Excerpt(self, None)
        clusters = self.words(Spans(starts, ends))
        spellings = {cluster: _normalise(cluster) for cluster in set(clusters)}
        respelled = [spellings[cluster] for cluster in clusters]
        between = self.words(Spans(np.append(0, ends), np.append(starts, len(self))))
        string = "".join(chain.from_iterable(zip(between, [*respelled, ""], strict=True)))
        growth = np.fromiter(map(len, respelled), np.int64, len(ends)) - (ends - starts)
        landmarks = np.append(0, ends + growth.cumsum()), np.append(0, ends)
        text = Text(string, _moved(self.line_ends, *landmarks[::-1]))
        if np.count_nonzero(grown := (growth > 0) & has(self.kinds.take(starts), LETTER)):
            gaps = (ends - starts + growth - 1).compress(grown)
            text.tied = ranges(landmarks[0][1:].compress(grown) - gaps - 1, gaps)
        return Excerpt(text, landmarks)

    def _unstable_clusters(self) -> Spans:
        """Each character that may be respelled, with the marks that it bears. None is ever cut."""
        places = has(self.kinds, UNSTABLE | RESPELLED).nonzero()[0]
        borne = has(self.kinds.take(places), MARK) & has(self.kinds.take(places - 1), VISIBLE)
        opening = ~borne | (np.diff(places, prepend=-2) > 1)
        return Spans((places - borne).compress(opening), places.compress(np.roll(opening, -1)) + 1)


class Excerpt(NamedTuple):
    """A text made from another. Unless they are the same, it has landmarks: the places here and
    in the original from which the two run in step.
    """

    text: Text
    landmarks: tuple[Ints, Ints] | None

    def to_original(self, spans: Spans) -> Spans:
        if self.landmarks is None:
            return spans
        return Spans(*(_moved(places, *self.landmarks) for places in spans))

    def from_original(self, spans: Spans) -> Spans:
        if self.landmarks is None:
            return spans
        return Spans(*(_moved(places, *self.landmarks[::-1]) for places in spans))


def _moved(places: Ints, sources: Ints, targets: Ints) -> Ints:
    """Move each place as far as the last landmark that is not after it.

    >>> _moved(np.array([1, 5, 6]), np.array([0, 5]), np.array([0, 8])).tolist()
    [1, 8, 9]
    """
    shifts = (targets - sources).astype(np.int32).repeat(np.diff(sources, append=sources[-1] + 1))
    moved: Ints = places + shifts.take(places, mode="clip")
    return moved


def _normalise(cluster: str) -> str:
    """A character and the unstable or invisible ones after it."""
    visible = cluster[0].translate(_WITHOUT_LIGATURES) + cluster[1:].translate(_WITHOUT_INVISIBLES)
    pieces = (visible[start : start + _MAX_MARKS] for start in range(0, len(visible), _MAX_MARKS))
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)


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
    """Words as one normalised text, ready to be looked up as running text would be.

    They may come as one string, with a line feed after each.
    """
    text = (Text(words) if isinstance(words, str) else Text.of_lines(words)).as_words()
    excerpt = text.normalised()
    spans = Spans(text.line_starts(), text.line_ends) if words else NO_SPANS
    return excerpt.text, excerpt.from_original(spans)
