"""`Page`: some passages with their annotation, as an annotator hands them to a writer."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.formats.passages import Passage
from hmmtag.text.division import Annotation
from hmmtag.text.flow import Flow
from hmmtag.text.text import Spans


class Page(NamedTuple):
    passages: list[Passage]
    starts: Ints  # of each passage in the text that was flowed, and the end of the last
    flow: Flow
    annotation: Annotation  # of the flow's text

    def within_passages(self, spans: Spans) -> tuple[Spans, Ints]:
        """Spans of the flow as spans within their passages, and each passage's first of them."""
        starts, ends = self.flow.to_original(spans)
        firsts = starts.searchsorted(self.starts)
        shifts = self.starts[:-1].repeat(np.diff(firsts))
        return Spans(starts - shifts, ends - shifts), firsts

    def within_documents(self, spans: Spans) -> Spans:
        (starts, ends), firsts = self.within_passages(spans)
        for passage, (first, stop) in zip(self.passages, pairwise(firsts.tolist()), strict=True):
            own = Spans(starts[first:stop], ends[first:stop])
            if passage.markup and first < stop:
                own = passage.markup.in_file(own)
            starts[first:stop], ends[first:stop] = (each + passage.offset for each in own)
        return Spans(starts, ends)

    def sentences(self) -> Spans:
        words = self.annotation.words
        return words.stretches(words.opens_sentence)

    def by_passage(self) -> Iterator[tuple[Passage, range]]:
        """Each passage with the numbers of its sentences."""
        firsts = self.within_passages(self.sentences())[1].tolist()
        return zip(self.passages, map(range, firsts, firsts[1:]), strict=True)

    def typed_sentences(self) -> list[str]:
        """Each sentence just as its passage has it."""
        starts, ends = (each.tolist() for each in self.within_passages(self.sentences())[0])
        return [
            passage.text[starts[at] : ends[at]] for passage, own in self.by_passage() for at in own
        ]

    def opens_paragraph(self) -> Bools:
        """For each sentence."""
        opens: Bools = np.isin(self.sentences().starts, self.flow.paragraphs)
        for passage, own in self.by_passage():
            opens[own.start : own.stop][:1] = passage.opens_paragraph
        return opens
