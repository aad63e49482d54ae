"""From a corpus to a model."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

from hmmtag.compute.parallel import Cores
from hmmtag.errors import HmmtagError
from hmmtag.formats.corpus import SECTION_BYTES, Corpus, Section
from hmmtag.formats.sentences import concatenate
from hmmtag.model.counting import count
from hmmtag.model.counts import MAX_COUNT, Metadata, Model
from hmmtag.model.merging import Total
from hmmtag.options import Task


def check_alpha(alpha: float, plain: bool) -> None:
    if not (math.isfinite(alpha) and 0 <= alpha <= MAX_COUNT):
        raise ValueError("alpha must be a number from 0 to 2**53")
    if alpha < 1e-9 and not plain:
        raise ValueError(
            "alpha can be 0 only for a plain model: context tables back off to the base"
        )


def train_corpus(
    corpus: Corpus, plain: bool, alpha: float, metadata: Metadata, cores: Cores
) -> Model:
    job = partial(_count_sections, task=corpus.task, plain=plain, alpha=alpha)
    return add_up(cores.map(job, _in_groups(corpus), _size), metadata)


def add_up(parts: Iterable[Model | None], metadata: Metadata) -> Model:
    total = None
    for part in parts:
        if part:
            total = total or Total(part)
            total.add(part)
    if total is None:
        raise HmmtagError("the corpus is empty")
    return total.model(metadata)


def _size(sections: list[Section]) -> int:
    return sum(len(section.block.text) for section in sections)


def _in_groups(sections: Iterable[Section]) -> Iterator[list[Section]]:
    """Small files are counted together, since each addition to the total costs a pass over it."""
    group: list[Section] = []
    size = 0
    for section in sections:
        group.append(section)
        size += len(section.block.text)
        if size >= SECTION_BYTES // 2:
            yield group
            group, size = [], 0
    if group:
        yield group


def _count_sections(sections: list[Section], task: Task, plain: bool, alpha: float) -> Model | None:
    runs = [run for section in sections if len((run := section.read()).ids)]
    with sections[0].block.locating():
        return count(concatenate(runs), task, plain, alpha) if runs else None
