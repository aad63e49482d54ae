"""`Analysis`: the tokens of many lines, as a tagger or a segmenter hands them to a writer."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from hmmtag.compute.arrays import Array, Bools, Floats, Ints, offsets_of, ranges
from hmmtag.text.text import Excerpt, Spans, Text

Item = TypeVar("Item")


class Tag(NamedTuple):
    name: str
    universal: bool  # whether it goes in CoNLL-U's UPOS column


class Analysis(NamedTuple):
    """Tokens in *rows*. A row is one reading of one line: there are several under n-best."""

    text: Text
    spans: Spans
    offsets: Ints  # row `r` has the tokens from `offsets[r]` up to `offsets[r + 1]`
    lines: Ints  # each row's line, in order
    models: Sequence[str]
    row_models: Ints  # indices into `models`
    tag_set: Sequence[Tag] = ()
    tags: Ints | None = None  # indices into `tag_set`
    confidence: Floats | None = None
    parts: Bools | None = None  # under search, the tokens that were added
    scores: Floats | None = None  # under n-best, each row's natural-log score

    @classmethod
    def of(
        cls,
        text: Text,
        spans: Spans,
        model: str,
        offsets: Ints | None = None,
        tag_set: Sequence[Tag] = (),
    ) -> "Analysis":
        """One row for each line."""
        offsets = text.line_offsets(spans) if offsets is None else offsets
        lines = len(offsets) - 1
        return cls(text, spans, offsets, np.arange(lines), [model], np.zeros(lines, int), tag_set)

    def within(self, original: Text, excerpt: Excerpt, lines: Ints | None = None) -> "Analysis":
        """This analysis of an excerpt (of `lines`, or of all) as one of the original."""
        if excerpt.landmarks is None:
            return self
        rows = self.lines if lines is None else lines[self.lines]
        return self._replace(text=original, spans=excerpt.to_original(self.spans), lines=rows)

    def tag_names(self) -> list[str]:
        assert self.tags is not None
        return [self.tag_set[tag].name for tag in self.tags.tolist()]

    def spans_within_lines(self) -> Spans:
        """The tokens' offsets from the starts of their own lines."""
        if len(self.text.line_ends) == 1:
            return self.spans
        line_starts = self.text.line_starts()[self.lines].repeat(np.diff(self.offsets))
        return Spans(self.spans.starts - line_starts, self.spans.ends - line_starts)

    def by_row(self, items: list[Item]) -> list[list[Item]]:
        """Divide a list that has an item for each token."""
        if len(self.lines) == 1:
            return [items]
        return [items[start:end] for start, end in pairwise(self.offsets.tolist())]

    def without_repeats(self) -> "Analysis":
        """Drop each row that has the same tags as an earlier row of its line."""
        firsts: dict[tuple[int, tuple[str, ...]], int] = {}
        for row, tags in enumerate(self.by_row(self.tag_names())):
            firsts.setdefault((self.lines[row], tuple(tags)), row)
        return self.rows(np.array(list(firsts.values())))

    def rows(self, chosen: Ints) -> "Analysis":
        """These rows, in this order."""
        counts = np.diff(self.offsets)[chosen]
        tokens = ranges(self.offsets[chosen], counts)
        return self._replace(
            spans=Spans(self.spans.starts[tokens], self.spans.ends[tokens]),
            offsets=offsets_of(counts),
            lines=self.lines[chosen],
            row_models=self.row_models[chosen],
            tags=_pick(self.tags, tokens),
            confidence=_pick(self.confidence, tokens),
            parts=_pick(self.parts, tokens),
            scores=_pick(self.scores, chosen),
        )


def interleave(analyses: Sequence[Analysis]) -> Analysis:
    """The rows of several analyses of one text, by line, and then in the order given."""
    tag_set = list(dict.fromkeys(tag for each in analyses for tag in each.tag_set))
    models = list(dict.fromkeys(model for each in analyses for model in each.models))
    number = {tag: index for index, tag in enumerate(tag_set)}

    def renumbered(each: Analysis) -> Ints | None:
        new = np.array([number[tag] for tag in each.tag_set])
        return None if each.tags is None else new[each.tags]

    joined = Analysis(
        analyses[0].text,
        Spans(*map(np.concatenate, zip(*(each.spans for each in analyses), strict=True))),
        offsets_of(np.concatenate([np.diff(each.offsets) for each in analyses])),
        np.concatenate([each.lines for each in analyses]),
        models,
        np.concatenate([np.take([*map(models.index, a.models)], a.row_models) for a in analyses]),
        tag_set,
        _join([renumbered(each) for each in analyses]),
        _join([each.confidence for each in analyses]),
        _join([each.parts for each in analyses]),
        _join([each.scores for each in analyses]),
    )
    return joined.rows(joined.lines.argsort(kind="stable"))


def _pick(values: Array | None, chosen: Ints) -> Array | None:
    return None if values is None else values[chosen]


def _join(parts: list[Array | None]) -> Array | None:
    present = [part for part in parts if part is not None]
    return np.concatenate(present) if present else None
