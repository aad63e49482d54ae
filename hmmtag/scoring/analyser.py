"""What taggers and segmenters share: a model, its file, and a user's dictionary."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from hmmtag.compute.files import StrPath, replacing
from hmmtag.errors import HmmtagError, Renumbering
from hmmtag.model.card import Card
from hmmtag.model.catalog import ModelFile
from hmmtag.options import MAX_NBEST
from hmmtag.text.analysis import Analysis
from hmmtag.text.text import Text

if TYPE_CHECKING:
    from hmmtag.model.counts import Model
    from hmmtag.text.dictionary import Dictionary, Entry

Item = TypeVar("Item")

NBEST_LINE_LIMIT = 20_000  # characters
_BATCH_CHARACTERS = 1 << 16


class Token(NamedTuple):
    """A word as it was typed: `line[start:end] == text`."""

    text: str
    tag: str | None
    start: int
    end: int
    confidence: float | None = None


_token = partial(tuple.__new__, Token)  # as `Token._make`, without its Python frame


class Reading(NamedTuple):
    """One of the n best analyses of a line, and its natural-log score."""

    tokens: list[Token]
    score: float


class Origin(NamedTuple):
    """Where an analyser came from."""

    file: ModelFile
    card: Card
    plain: bool
    reopen: Callable[[ModelFile, bool], "Analyser"]


class Analyser:
    """Never changed once made, so threads may share it. It pickles as its model file."""

    def __init__(self, origin: Origin) -> None:
        self.file, self.card, self.plain, self._reopen = origin
        self.dictionary: Dictionary | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen, (self.file, self.plain), self._additions()

    def _additions(self) -> dict[str, Any]:
        """The attributes that the model file does not give."""
        return {"dictionary": self.dictionary}

    @property
    def name(self) -> str:
        """The bundled model's name, or the path that it was loaded from."""
        return self.file.name

    def counts(self) -> "Model":
        """The contents of the model file, read afresh."""
        from hmmtag.model.reading import load_model

        return load_model(self.file.data, self.name)

    def save(self, path: StrPath) -> None:
        """Write the model file, atomically. A dictionary is not part of it."""
        with replacing(path) as file:
            file.write(self.file.data)

    def with_dictionary(
        self,
        *paths: StrPath,
        entries: "Iterable[str | Entry | tuple[str, str]]" = (),
        force: bool = False,
    ) -> Self:
        """A copy that obeys these dictionary files and entries, in place of any it had.

        An entry is a word, a (word, tag) pair or an `Entry`. A mapping gives words their tags.
        With `force`, an entry is a word even where it cuts through one that the model is sure of.
        """
        from hmmtag.model.dictionaries import load_dictionary

        return self.obeying(load_dictionary(paths, entries, force))

    def obeying(self, dictionary: "Dictionary | None") -> Self:
        """A copy with this compiled dictionary."""
        other = self._copy()
        other.dictionary = dictionary
        return other

    def _copy(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other


def tokens_of(analysis: Analysis) -> list[list[Token]]:
    """Each row of an analysis as Python objects."""
    text, spans = analysis.text, analysis.spans
    count = len(spans.starts)
    names = [None] * count if analysis.tags is None else analysis.tag_names()
    confidence = [None] * count if analysis.confidence is None else analysis.confidence.tolist()
    starts, ends = analysis.spans_within_lines()
    fields = zip(text.words(spans), names, starts.tolist(), ends.tolist(), confidence, strict=True)
    return analysis.by_row(list(map(_token, fields)))


def readings_of(analysis: Analysis) -> list[Reading]:
    assert analysis.scores is not None
    return list(map(Reading, tokens_of(analysis), analysis.scores.tolist()))


def check_nbest(text: Text, count: int) -> None:
    if not isinstance(count, Integral) or not 1 <= count <= MAX_NBEST:
        raise ValueError(f"the number of analyses must be an integer from 1 to {MAX_NBEST}")
    too_long = text.line_ends - text.line_starts() > NBEST_LINE_LIMIT
    if too_long.any():
        fault = (
            f"the line is over the limit of {NBEST_LINE_LIMIT:,} characters for n-best; split it"
        )
        raise HmmtagError(fault, line=int(too_long.argmax()))


def in_batches(
    items: Iterable[Item],
    analyse: Callable[[list[Item]], list[list[Any]]],
    size_of: Callable[[Item], int],
) -> Iterator[list[Any]]:
    """Analyse items lazily, in batches that keep the decoder busy. Errors count lines from 1."""
    batch: list[Item] = []
    size = done = 0

    def results() -> list[list[Any]]:
        with Renumbering(done + 1):
            return analyse(batch)

    for item in items:
        batch.append(item)
        size += size_of(item) + 1
        if size >= _BATCH_CHARACTERS:
            yield from results()
            batch, size, done = [], 0, done + len(batch)
    if batch:
        yield from results()
