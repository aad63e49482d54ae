"""Text as a sequence of observations: a tagger's words, or a segmenter's characters."""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints
from hmmtag.hmm.lattice import Stream
from hmmtag.model.base import Base, require_possible
from hmmtag.scoring.cuts.plain import PlainScorer as PlainSegmentScorer
from hmmtag.scoring.tags.plain import PlainScorer as PlainTagScorer
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.characters import VISIBLE, has
from hmmtag.text.text import Spans, Text


class Observations(NamedTuple):
    """Some lines as a stream of a model's base."""

    text: Text
    spans: Spans
    positions: Ints  # of each span in the stream
    edges: Ints  # the position that closes each line
    symbols: Ints
    stream: Stream

    def require_possible(self) -> None:
        require_possible(self.stream, self.symbols, self.text, self.spans, self.positions)


def base_of(model: Tagger | Segmenter) -> Base:
    """The base of a model that was loaded as plain."""
    assert isinstance(model.scorer, PlainTagScorer | PlainSegmentScorer)
    return model.scorer.base


def characters_of(text: Text) -> Spans:
    starts = has(text.kinds, VISIBLE).nonzero()[0]
    return Spans(starts, starts + 1)


def observe(model: Tagger | Segmenter, text: Text, tokenized: bool) -> Observations:
    """`model` was loaded as plain."""
    if isinstance(model, Tagger):
        analysis, placed, _ = model.prepare(text, text.chunks() if tokenized else None)
        return Observations(
            text, analysis.spans, placed.positions, placed.edges, placed.symbols, placed.stream
        )
    symbols, spans = model.scorer.read(text)[0], characters_of(text)
    return Observations(
        text, spans, spans.starts, text.line_ends, symbols, base_of(model).stream(symbols)
    )


def sum_by_line(values: Floats, observed: Observations) -> Floats:
    """Add up logarithms that are given for each position. A certain line gets 0, not 1e-16."""
    sums: Floats = np.add.reduceat(values, np.append(0, observed.edges[:-1] + 1))
    sums[abs(sums) < 1e-13] = 0
    return sums
