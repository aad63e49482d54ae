"""From a corpus to a model."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from hmmtag.compute.parallel import Cores
from hmmtag.errors import HmmtagError
from hmmtag.formats.corpus import SECTION_BYTES, Corpus, Section
from hmmtag.formats.sentences import Sentences, concatenate
from hmmtag.model.counting import count
from hmmtag.model.counts import MAX_COUNT, Lexicon, Metadata, Model
from hmmtag.model.lexicons import check_script
from hmmtag.model.merging import Total, check_tag_sets
from hmmtag.options import Task
from hmmtag.tools.tallying import Linked, tally_sections, with_lead_ins

Item = TypeVar("Item")

_SAMPLE = 1 << 23  # characters of a corpus, from which weights are learned

_Counted = tuple[Model | None, list[tuple[str, Counter[str]]]]  # with each section's file and tags


def check_alpha(alpha: float, plain: bool) -> None:
    if not (math.isfinite(alpha) and 0 <= alpha <= MAX_COUNT):
        raise ValueError("alpha must be a number from 0 to 2**53")
    if alpha < 1e-9 and not plain:
        raise ValueError(
            "alpha can be 0 only for a plain model: context tables back off to the base"
        )


def train_corpus(
    corpus: Corpus,
    plain: bool,
    alpha: float,
    metadata: Metadata,
    cores: Cores,
    lexicons: tuple[Lexicon, ...] = (),
    lemma_column: int | None = None,
) -> Model:
    job = partial(
        _count_sections, task=corpus.task, plain=plain, alpha=alpha, lemma_column=lemma_column
    )
    sample: list[Section] = []
    sections = keeping(corpus, sample, lambda each: len(each.block.text)) if lexicons else corpus
    model = add_up(
        _of_one_tag_set(cores.map(job, _in_groups(with_lead_ins(sections)), _size)), metadata
    )
    return with_lexicons(model, lexicons, (section.read() for section in sample))


def keeping(
    items: Iterable[Item], kept: list[Item], size_of: Callable[[Item], int]
) -> Iterator[Item]:
    """Pass items on, and keep the first of them: a corpus may be a pipe, and too large to hold."""
    size = 0
    for item in items:
        if size < _SAMPLE:
            kept.append(item)
            size += size_of(item)
        yield item


def with_lexicons(model: Model, lexicons: tuple[Lexicon, ...], runs: Iterable[Sentences]) -> Model:
    """The model with these word lists. `runs` of its corpus show what they are worth."""
    for lexicon in lexicons:
        check_script(lexicon, model)
    model = replace(model, lexicons=lexicons)
    if lexicons and model.task == "segment":
        from hmmtag.scoring.cuts.weighing import weigh_lexicons

        return weigh_lexicons(model, concatenate([run for run in runs if len(run.ids)]))
    return model


def _of_one_tag_set(parts: Iterable[_Counted]) -> Iterator[Model | None]:
    """The parts' models, and then an error if some file's tags are not those of the others."""
    by_file: dict[str, Counter[str]] = defaultdict(Counter)
    for model, files in parts:
        for source, tags in files:
            by_file[source].update(tags)
        yield model
    if len(by_file) > 1:
        check_tag_sets(by_file)


def add_up(parts: Iterable[Model | None], metadata: Metadata) -> Model:
    total = None
    for part in parts:
        if part:
            total = total or Total(part)
            total.add(part)
    if total is None:
        raise HmmtagError("the corpus is empty")
    return total.model(metadata)


def _size(sections: list[Linked]) -> int:
    return sum(len(section.block.text) for section, _ in sections)


def _in_groups(sections: Iterable[Linked]) -> Iterator[list[Linked]]:
    """Small files are counted together, since each addition to the total costs a pass over it."""
    group: list[Linked] = []
    size = 0
    for section in sections:
        group.append(section)
        size += _size([section])
        if size >= SECTION_BYTES // 2:
            yield group
            group, size = [], 0
    if group:
        yield group


def _count_sections(
    linked: list[Linked], task: Task, plain: bool, alpha: float, lemma_column: int | None
) -> _Counted:
    sections = [section for section, _ in linked]
    if task == "tag" and not plain:
        runs, tallies = tally_sections(linked, lemma_column)
    else:
        runs, tallies = [section.read() for section in sections], {}
    read = [
        (each.block.source, run) for each, run in zip(sections, runs, strict=True) if len(run.ids)
    ]
    if not read:
        return None, []
    tags = [(source, run.tag_counts()) for source, run in read if task == "tag"]
    with sections[0].block.locating():
        model = count(concatenate([run for _, run in read]), task, plain, alpha)
    return replace(model, tallies=tallies), tags
