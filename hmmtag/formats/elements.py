"""The XML elements around and within a passage, and where its text stands in the file."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.text.text import Spans


@dataclass(eq=False)
class Element:
    name: str
    attributes: dict[str, str]
    has_text: bool = False

    @property
    def kind(self) -> str:
        return self.name.rpartition(":")[2].lower()


Path = tuple[Element, ...]  # the open elements, from the root down


class Markup(NamedTuple):
    paths: list[Path]  # at the passage's start, and after each tag in it
    places: list[int]  # of each tag in the passage's text
    runs: list[list[int]]  # of characters: a start in the text; a start and an end in the file

    def in_file(self, spans: Spans) -> Spans:
        """An entity stands for all of its reference."""
        places, starts, ends = np.array(self.runs).T

        def moved(at: Ints, runs: Ints) -> Ints:
            found: Ints = np.minimum(starts[runs] + at - places[runs], ends[runs])
            return found

        firsts = places.searchsorted(spans.starts, side="right") - 1
        lasts = places.searchsorted(spans.ends) - 1
        whole = spans.ends == places.take(lasts + 1, mode="clip")
        return Spans(
            moved(spans.starts, firsts), np.where(whole, ends[lasts], moved(spans.ends, lasts))
        )
