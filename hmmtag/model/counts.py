"""A model as its file holds it: raw counts, or probabilities written by hand."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints
from hmmtag.errors import HmmtagError
from hmmtag.model.tally import Tally
from hmmtag.options import Task

FORMAT = 2  # of the model file; each format adds keys to the one before
TOO_MANY_TAGS = "there are more than 4,096 tags, which is the limit; check which column holds them"
MAX_COUNT = 2**53  # float64 holds every count exactly
EDGE = 0  # the number of a sentence's start or end, as a unit and as a tag in `Context`


class Table(NamedTuple):
    """The non-zero cells of a matrix, in any order."""

    rows: Ints
    columns: Ints
    values: Array  # integers if they are whole counts, and else floats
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


# An event as one sortable number, with the widths of its fields in bits:
#
#                 | previous |   unit   |  before  |
#     tagger      |    25    |    25    |    13    |
#     segmenter   |    21    |    21    |    21    |
_EVENT_BITS = {"tag": (25, 13), "segment": (21, 21)}


def pack_events(task: Task, before: Ints, previous: Ints, unit: Ints) -> Ints:
    """One number for each event, in the order of `Context`."""
    unit_bits, before_bits = _EVENT_BITS[task]
    if max(previous.max(initial=0), unit.max(initial=0)) >> unit_bits:
        raise HmmtagError(f"the limit is {2**unit_bits - 1:,} different (symbol, tag) pairs")
    if before.max(initial=0) >> before_bits:
        raise HmmtagError(TOO_MANY_TAGS)
    keys: Ints = (previous << unit_bits | unit) << before_bits | before
    return keys


def unpack_events(task: Task, keys: Ints, counts: Ints) -> Context:
    unit_bits, before_bits = _EVENT_BITS[task]
    pairs = keys >> before_bits
    return Context(keys & 2**before_bits - 1, pairs >> unit_bits, pairs & 2**unit_bits - 1, counts)


NONE = -1  # for a listed word with no frequency, or with no tag
TRUST_SHAPE = (18, 10, 8)  # (place in a word, level of its frequency, pair of labels)


class Lexicon(NamedTuple):
    """A word list. A word may be listed more than once, as it is if it has several tags."""

    name: str
    words: str  # each with a line feed after it
    frequencies: Ints
    tags: tuple[str, ...]
    word_tags: Ints  # indices into `tags`
    trust: Floats | None = None  # what a match adds to a segmenter's score


class Metadata(NamedTuple):
    """What `train --metadata` adds to the counts."""

    source: str = ""
    terms: str = ""
    meanings: tuple[tuple[str, str], ...] = ()  # (tag, a few words)
    # Divides a context model's scores for --confidence. They count some evidence twice, and the
    # best value was close to this on each corpus that was tried.
    temperature: float = 2.0
    universal: tuple[tuple[str, str], ...] = ()  # (tag, the universal tag that `annotate` adds)
    abbreviations: tuple[str, ...] = ()  # words with signs in them that stay whole


@dataclass(frozen=True, eq=False)
class Model:
    """Everything in a model file. Symbols are words for a tagger, characters for a segmenter."""

    task: Task
    tags: tuple[str, ...]  # always B, M, E, S for a segmenter
    symbols: list[str]
    start: Table  # (0, tag)
    transition: Table  # (tag, next tag)
    emission: Table  # (tag, symbol)
    stop: Table | None = None  # (0, tag): the move to a final state, beside the transitions
    partial: bool = False  # whether a row of probabilities may sum to less than 1
    alpha: float = 1.0
    closed_vocabulary: bool = False
    unseen: Floats | None = None  # each tag's P(unseen symbol), beside emission probabilities
    context: Context | None = None  # None in a plain model
    words: dict[str, int] = field(default_factory=dict)  # a trained segmenter's word counts
    lexicons: tuple[Lexicon, ...] = ()
    trust: dict[str, Floats] = field(default_factory=dict)  # for evidence beside the lexicons
    tallies: dict[str, Tally] = field(default_factory=dict)  # what else a treebank showed
    metadata: Metadata = field(default_factory=Metadata)

    @property
    def counted(self) -> bool:
        """Whether every table holds counts."""
        return self.start.counted and self.transition.counted and self.emission.counted

    @property
    def pruned(self) -> bool:
        """Whether the context table lacks some of the tokens that the emission table counts."""
        if self.context is None:
            return False
        return any((each < self.emission.values).any() for each in self.context_totals())

    def context_totals(self) -> list[Array]:
        """How often each unit comes first in the context table's pairs, and how often second."""
        assert self.context
        _, previous, unit, counts = self.context
        size = len(self.emission.values) + 1
        return [np.bincount(each, counts, size)[1:] for each in (previous, unit)]

    def tag_totals(self) -> Floats:
        """The sum of each tag's emission row."""
        return np.bincount(self.emission.rows, self.emission.values, len(self.tags)).astype(float)
