"""A model as its file holds it: raw counts, or probabilities written by hand."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from hmmtag.arrays import Floats, Ints

Task = Literal["tag", "segment"]

MAX_TAGS = 4096
EDGE = 0  # the number of a sentence's start or end, as a unit and as a tag in `Context`


class Table(NamedTuple):
    """The non-zero cells of a matrix, in any order."""

    rows: Ints
    columns: Ints
    values: Floats
    counted: bool  # counts, which are smoothed at load, or probabilities, which are not


class Context(NamedTuple):
    """How often each unit followed each history, sorted by (previous, unit, before).

    A unit is a symbol with its tag. Unit `n` is cell `n - 1` of the emission table, and unit 0 is
    `EDGE`. `before` looks two steps back: it is a unit for a segmenter, and a tag's index plus
    one for a tagger. A sentence of n symbols gives n + 1 events: the first has `EDGE` for
    `before` and `previous`, the second has it for `before`, and the last has it for `unit`.
    """

    before: Ints
    previous: Ints
    unit: Ints
    counts: Ints


class Metadata(NamedTuple):
    """What `train --metadata` adds to the counts."""

    source: str = ""
    terms: str = ""
    meanings: tuple[tuple[str, str], ...] = ()  # (tag, a few words)
    temperature: float = 1.0  # divides a context model's scores for --confidence


@dataclass(frozen=True, eq=False)
class Model:
    """Everything in a model file. Symbols are words for a tagger, characters for a segmenter."""

    task: Task
    tags: tuple[str, ...]  # always B, M, E, S for a segmenter
    symbols: list[str]
    start: Table  # (0, tag)
    transition: Table  # (tag, next tag)
    emission: Table  # (tag, symbol)
    alpha: float = 1.0
    closed_vocabulary: bool = False
    unseen: Floats | None = None  # each tag's P(unseen symbol), beside emission probabilities
    context: Context | None = None  # None in a plain model
    words: dict[str, int] = field(default_factory=dict)  # a trained segmenter's word counts
    metadata: Metadata = field(default_factory=Metadata)
