"""A model's base: the textbook first-order HMM, with alpha added to every count."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, group, offsets_of, ranges, sorting_order
from hmmtag.errors import HmmtagError, quoted
from hmmtag.hmm.chain import Chain, Emission
from hmmtag.hmm.forward_backward import step_likelihoods
from hmmtag.hmm.lattice import Stream
from hmmtag.model.counts import Model, Table
from hmmtag.text import bmes
from hmmtag.text.characters import HAN, has
from hmmtag.text.text import Spans, Text

UNSEEN = 1  # in a stream, 0 is an edge, 1 is any unseen symbol, and the model's symbols follow
FIRST_SYMBOL = 2


class BaseTables(NamedTuple):
    """P(symbol | tag) is the tag's `floor`, plus the `extra` of the cell if there is one."""

    symbols: list[str]
    start: Floats
    transition: Floats
    end: Floats  # P(stop | tag) if the model `stops`; else 1 where a line may end, and 0 where not
    stops: bool
    partial: bool
    floor: Floats
    unseen: Floats
    offsets: Ints  # the cells of each symbol, as numbered in a stream
    cell_tags: Ints
    extra: Floats


def smooth(model: Model) -> BaseTables:
    tags, segmenter = len(model.tags), model.task == "segment"
    rows, columns, values, counted = model.emission
    totals = model.tag_totals()
    if counted:
        slots = len(model.symbols) + (not model.closed_vocabulary)
        # A row with no counts is uniform, which is also its limit as alpha goes to 0.
        added = np.where(totals > 0, model.alpha, 1.0)
        totals = totals + added * slots
        floor = added / totals
        unseen = floor * (not model.closed_vocabulary)
    else:
        floor = np.zeros(tags)
        unseen = floor if model.unseen is None else model.unseen
        totals = np.ones(tags)
    order = sorting_order(columns)
    may_start = bmes.OPENS_WORD if segmenter else np.ones(tags)
    may_follow = bmes.MAY_FOLLOW if segmenter else np.ones((tags, tags))
    end = bmes.CLOSES_WORD.astype(float) if segmenter else np.ones(tags)
    moves = model.transition
    if stop := model.stop:  # the final state is one more column, smoothed with the others
        last = stop.columns, np.full(len(stop.values), tags), stop.values
        sources, targets, amounts = map(np.append, moves[:3], last)
        moves = Table(sources, targets, amounts, moves.counted)
        may_follow = np.column_stack([may_follow, end])
    transition = moves_of(moves, model.alpha, may_follow)
    return BaseTables(
        model.symbols,
        moves_of(model.start, model.alpha, may_start[None])[0],
        transition[:, :tags],
        transition[:, tags] if stop else end,
        stop is not None,
        model.partial,
        floor,
        unseen,
        offsets_of(np.bincount(columns + FIRST_SYMBOL)),
        rows[order],
        (values / totals[rows])[order],
    )


def moves_of(table: Table, alpha: float, legal: Floats) -> Floats:
    """A start or transition table as probabilities. Only `legal` moves are smoothed."""
    matrix = np.zeros(legal.shape)
    matrix[table.rows, table.columns] = table.values
    if table.counted:
        matrix += np.where(matrix.any(axis=1, keepdims=True), alpha, 1.0) * legal
        matrix /= matrix.sum(axis=1, keepdims=True)
    return matrix


class Base:
    """The base, ready for inference. Its emission matrix is made only for the symbols at hand."""

    def __init__(self, tables: BaseTables) -> None:
        self.tables = tables
        self.chain = Chain(tables.start, tables.transition, tables.end)
        self.numbers = {symbol: index for index, symbol in enumerate(tables.symbols, FIRST_SYMBOL)}

    def require_whole(self, job: str, name: str) -> None:
        """What a partial model leaves out is not known to be impossible."""
        if self.tables.partial:
            raise HmmtagError(f"{job} needs a whole model, and this one has `partial: true`", name)

    def number(self, symbols: Sequence[str]) -> Ints:
        """The symbols as numbered in a stream.

        A model with no slot for unseen symbols tries them in lower case, as it can do no worse.
        """
        found = np.fromiter(map(self.numbers.get, symbols, repeat(UNSEEN)), np.int64, len(symbols))
        if not self.tables.unseen.any():
            for index in (found == UNSEEN).nonzero()[0].tolist():
                found[index] = self.numbers.get(symbols[index].lower(), UNSEEN)
        return found

    def emission(self, symbols: Ints) -> Floats:
        """P(symbol | tag), as (symbols, tags)."""
        tables = self.tables
        matrix = np.where((symbols == UNSEEN)[:, None], tables.unseen, tables.floor)
        sizes = tables.offsets[symbols + 1] - tables.offsets[symbols]
        cells = ranges(tables.offsets[symbols], sizes)
        owners = np.arange(len(symbols)).repeat(sizes)
        matrix[owners, tables.cell_tags[cells]] += tables.extra[cells]
        return matrix

    def emitted_by(self, tag: int) -> Floats:
        """P(symbol | this tag), for each of the model's symbols."""
        tables = self.tables
        row = np.full(len(tables.symbols), tables.floor[tag])
        cells = (tables.cell_tags == tag).nonzero()[0]
        owners = tables.offsets.searchsorted(cells, side="right") - 1
        row[owners - FIRST_SYMBOL] += tables.extra[cells]
        return row

    def stream(
        self,
        symbols: Ints,
        limits: Ints | None = None,
        allowed: Bools | None = None,
        force: bool = True,
    ) -> Stream:
        """The stream of numbered symbols, each position taking only the tags `allowed[limit]`.

        With `force`, a position held to one tag takes it even if the tag never emits its symbol.
        """
        kinds = 1 if allowed is None else len(allowed)

        def emission(window: Ints) -> tuple[Emission, Ints]:
            rows, firsts = group(np.insert(window, 0, 0))  # flat, with the edge as group 0
            distinct, limit = np.divmod(window.take(firsts[1:] - 1), kinds)
            matrix = self.emission(distinct)
            if allowed is not None:
                matrix *= allowed[limit]
                forced = force & ~matrix.any(axis=1) & (allowed[limit].sum(axis=1) == 1)
                matrix[forced] = allowed[limit[forced]]
            return Emission(matrix), rows[1:].reshape(window.shape)

        keys = symbols if limits is None else (symbols * kinds + limits) * symbols.astype(bool)
        return self.chain.stream(emission, keys)


def require_possible(
    stream: Stream, symbols: Ints, text: Text, spans: Spans, positions: Ints
) -> None:
    """Raise an error at the first symbol that the model cannot emit, or cannot end a line with.

    The symbols at `positions` of the stream are `spans` of the text.
    """
    impossible = np.isneginf(step_likelihoods(stream))
    if impossible.any():
        index = positions.searchsorted(impossible.argmax(), side="right") - 1
        start, end = int(spans.starts[index]), int(spans.ends[index])
        fault = "has no possible tag at this point"
        if not impossible[positions[index]]:
            fault = "has no tag that can end a line"
        elif symbols[positions[index]] == UNSEEN:
            run_together = end - start > 1 and has(text.kinds[start:end], HAN).all()
            fault = "is not one of its symbols" + "; put spaces between symbols" * bool(
                run_together
            )
        raise HmmtagError(
            f"the model cannot produce this line: {quoted(text.string[start:end])} {fault}",
            line=text.line_of(start),
        )
