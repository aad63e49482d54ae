"""Baum-Welch on text: from unlabelled lines to a model of probabilities."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints
from hmmtag.errors import HmmtagError
from hmmtag.hmm import baum_welch
from hmmtag.hmm.baum_welch import Iteration, Parameters
from hmmtag.model.base import FIRST_SYMBOL, UNSEEN, Base
from hmmtag.model.counts import Metadata, Model, Table
from hmmtag.scoring.tags.layout import place
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.addresses import without_addresses
from hmmtag.text.lines import Block
from hmmtag.text.text import Text
from hmmtag.tools.observations import base_of, observe

MAX_CELLS = 1 << 26  # states times symbols: the emission matrix is dense while it is learned
_UNSEEN_MASS = 1e-4
_NEGLIGIBLE = 1e-9  # of a symbol's likeliest emission

Report = Callable[[int, int, float], None]  # restart, iteration, log-likelihood


class Unlabelled(NamedTuple):
    symbols: list[str]
    stream: Ints  # symbols numbered from 1, with a 0 after each sequence


def read_unlabelled(
    blocks: Iterable[Block], model: Tagger | Segmenter | None, tokenized: bool
) -> Unlabelled:
    """Lines as a model sees them, or, with none, as symbols between spaces."""
    numbers: dict[str, int] = defaultdict(count(1).__next__)
    parts = [np.zeros(0, np.int32)]
    base = _with_unseen_slot(base_of(model)) if model else None
    if model and base:
        base.require_whole("baum-welch", model.name)
    for block in blocks:
        text = Text(block.text)
        if model is None or base is None:
            spans = text.chunks()
            positions, edges = place(text.line_offsets(spans))
            words = text.words(spans)
        else:
            with block.locating():
                observed = observe(model, text, tokenized)
                observed._replace(stream=base.stream(observed.symbols)).require_possible()
            positions, edges = observed.positions, observed.edges
            known, found = base.tables.symbols, observed.symbols[positions].tolist()
            words = [
                word if number == UNSEEN else known[number - FIRST_SYMBOL]
                for word, number in zip(text.words(observed.spans), found, strict=True)
            ]
        stream = np.zeros(edges[-1] + 1, np.int32)
        stream[positions] = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
        parts.append(stream.compress((stream | np.roll(stream, 1)).astype(bool)))
    if not numbers:
        raise HmmtagError("the input is empty")
    kept: dict[str, int] = defaultdict(count(1).__next__)
    renumbered = np.array([0, *map(kept.__getitem__, without_addresses(list(numbers)))], np.int32)
    return Unlabelled(list(kept), renumbered.take(np.concatenate(parts)))


def _with_unseen_slot(base: Base) -> Base:
    """A model that has none is given a small one, so that it too can learn new symbols."""
    if base.tables.unseen.any():
        return base
    return Base(base.tables._replace(unseen=np.full(len(base.tables.start), _UNSEEN_MASS)))


def refine(
    model: Tagger | Segmenter, data: Unlabelled, iterations: int, tolerance: float, report: Report
) -> Model:
    """Start from a model's base. Symbols that are new to it share its unseen slot."""
    base = base_of(model)
    tables = base.tables
    _check_size(len(model.card.tags), data)
    numbers = base.number(data.symbols)
    emission = _with_unseen_slot(base).emission(numbers)
    emission[numbers == UNSEEN] /= max(np.count_nonzero(numbers == UNSEEN), 1)
    emission /= np.maximum(emission.sum(axis=0), 1)  # only a slot that was just added can exceed 1
    start = Parameters(tables.start, tables.transition, emission.T, tables.end, tables.stops)
    fitted = _fit(start, data, iterations, tolerance, lambda step, value: report(1, step, value))
    old = model.counts().metadata
    source = f"Baum-Welch, from {old.source or 'a starting model'}"
    return _model(fitted, data, model, Metadata(source, old.terms, old.meanings))


def discover(
    states: int,
    data: Unlabelled,
    iterations: int,
    tolerance: float,
    restarts: int,
    seed: int,
    report: Report,
) -> Model:
    """Start from random models, and keep the one that ends with the highest likelihood."""
    _check_size(states, data)
    rng = np.random.default_rng(seed)

    def attempt(restart: int) -> Iteration:
        start = baum_welch.random_parameters(states, len(data.symbols), rng)
        return _fit(start, data, iterations, tolerance, lambda *step: report(restart, *step))

    best = max(map(attempt, range(1, restarts + 1)), key=lambda each: each.log_likelihood)
    return _model(best, data, None, Metadata("Baum-Welch, from a random start"))


def _check_size(states: int, data: Unlabelled) -> None:
    if states * len(data.symbols) > MAX_CELLS:
        size = f"{states:,} states times {len(data.symbols):,} symbols"
        raise HmmtagError(f"{size} is over the limit of {MAX_CELLS:,}; use fewer of either")


def _fit(
    start: Parameters,
    data: Unlabelled,
    iterations: int,
    tolerance: float,
    report: Callable[[int, float], None],
) -> Iteration:
    batches = baum_welch.in_batches(data.stream, len(start.start))
    for step, result in enumerate(baum_welch.iterate(start, batches, iterations, tolerance), 1):
        report(step, result.log_likelihood)
    return result


def _model(
    fitted: Iteration, data: Unlabelled, like: Tagger | Segmenter | None, metadata: Metadata
) -> Model:
    first, transition, emission, end, stops = fitted.parameters
    assert end is not None
    if first.all() and transition.all() and end.all():
        # Any line is still possible without these, and the file is smaller.
        emission = emission * (emission >= _NEGLIGIBLE * emission.max(axis=0))
    # A state that emits many of the symbols seen just once is the likelier to emit a new one.
    once = np.bincount(data.stream)[1:] == 1
    unseen = _UNSEEN_MASS * (emission @ once * fitted.visits + 1) / (fitted.visits + 1)
    totals = emission.sum(axis=1)
    unseen[totals == 0] = 1
    emission = emission * ((1 - unseen) / np.where(totals > 0, totals, 1))[:, None]
    tags = like.card.tags if like else [str(state + 1) for state in range(len(first))]
    return Model(
        like.card.task if like else "tag",
        tuple(tags),
        data.symbols,
        _table(first[None]),
        _table(transition),
        _table(emission),
        stop=_table(end[None]) if stops else None,
        unseen=unseen,
        metadata=metadata,
    )


def _table(matrix: Floats) -> Table:
    rows, columns = matrix.nonzero()
    return Table(rows, columns, matrix[rows, columns], False)
