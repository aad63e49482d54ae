"""What a tagger or a segmenter asks of its scorer. A plain and a context scorer both answer it."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from hmmtag.compute.arrays import Array, Bools, Ints
from hmmtag.hmm.lattice import Stream
from hmmtag.scoring.cuts.gaps import Gaps
from hmmtag.text.text import Excerpt, Spans, Text


class Tokens(NamedTuple):
    """The words of some lines, as they were typed and in the normalised text."""

    typed: Text
    typed_spans: Spans
    text: Text
    spans: Spans
    offsets: Ints  # of each line's first word


class Placed(NamedTuple):
    """Tokens as a stream of scores."""

    stream: Stream
    positions: Ints  # of each word
    edges: Ints  # the position of the edge that closes each line
    symbols: Array  # what the scorer made of each position
    tags_of: Callable[[Ints], Ints]  # from a slot for each word to its tag
    guessed: Callable[[], Bools]  # which words the model has not seen


class Scorer(Protocol):
    """Turns symbols into a `Stream`, on which every decoder in `hmm` runs."""

    exact: bool  # whether the scores are log-probabilities, with nothing pruned


class TagScorer(Scorer, Protocol):
    def place(self, tokens: Tokens, forced: Ints | None) -> Placed:
        """`forced` holds a word to one tag, where it is not -1."""

    def check(self, placed: Placed, path: Ints, text: Text, words: Spans) -> None:
        """Given the best path, raise an error if the model cannot produce some word."""


class CutScorer(Scorer, Protocol):
    unseen: int  # the symbol of a character that the model lacks
    lead: int  # a word's positions begin this far before its first character
    state_labels: Ints  # each state's BMES label, or -1
    word_length: float  # the usual one
    fallbacks: Ints  # the (Traditional, Simplified) pairs that it reads alike

    def normalised(self, text: Text) -> Excerpt:
        """The text as the model reads it."""

    def read(self, text: Text) -> tuple[Ints, Gaps]:
        """A symbol for each character, and the gaps that are settled without the model."""

    def stream(self, symbols: Ints, gaps: Gaps) -> Stream: ...

    def best_cuts(self, stream: Stream, symbols: Ints, text: Text) -> Bools:
        """The cuts of the best path, or an error if the model cannot produce the text."""

    def cuts(self, path: Ints) -> Bools: ...

    def path(self, symbols: Ints, cuts: Bools) -> Ints: ...
