"""Reading a model file, and checking everything that the rest of the program relies on."""

import re
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints, run_starts
from hmmtag.errors import HmmtagError, Renumbering, quoted
from hmmtag.formats.sentences import numbered
from hmmtag.formats.universal import are_universal
from hmmtag.model import rows
from hmmtag.model.counts import (
    EDGE,
    FORMAT,
    MAX_COUNT,
    TOO_MANY_TAGS,
    Context,
    Lexicon,
    Metadata,
    Model,
    Table,
    pack_events,
)
from hmmtag.model.document import Node, parse
from hmmtag.model.lexicons import read_lexicons, read_trust
from hmmtag.model.stops import check_stop, refuse_final_state
from hmmtag.model.tally import FIELDS
from hmmtag.model.tally_rows import read_tally
from hmmtag.options import MAX_TAGS, Task
from hmmtag.text import bmes
from hmmtag.text.addresses import EMAIL, URL

_METADATA_KEYS = ("source", "terms", "meanings", "temperature", "universal", "abbreviations")
_TABLES = ("start", "transition", "emission")
_KEYS = (
    *("format", "task", *_TABLES, "stop", "partial", "pruned", "alpha", "closed_vocabulary"),
    *("tags", *_METADATA_KEYS),
    *("words", "lexicons", "trust", "context", "sealed", "end", *FIELDS),
)
_SUM_TOLERANCE = 1.5e-3  # allows thirds written as 0.333
_SEALED = re.compile(rb"^sealed: true", re.MULTILINE)
_END = re.compile(rb"^end: true\b", re.MULTILINE)
_CUT_SHORT = (
    "the model is cut short: its last line, `end: true`, is missing; copy or train it again"
)


class _Cells(NamedTuple):
    """A table as it is written, before its names are numbered."""

    rows: list[str]
    columns: list[str]
    values: Floats
    counted: bool
    node: Node


def load_model(data: bytes, name: str) -> Model:
    with Renumbering(0, name):
        # Checked first, since a cut may also leave a row or a quotation unfinished.
        if _SEALED.search(data, 0, 200) and not _END.search(data, max(len(data) - 4096, 0)):
            raise HmmtagError(_CUT_SHORT, line=data.count(b"\n") + 1)
        return _model(parse(data))


def load_words(data: bytes, name: str) -> tuple[dict[str, int], tuple[Lexicon, ...]]:
    """Only `Model.words` and `Model.lexicons`, from a file that is known to be a model."""
    with Renumbering(0, name):
        return _words_and_lists(parse(data).mapping("the model", _KEYS))


def load_metadata(data: bytes, name: str) -> Metadata:
    with Renumbering(0, name):
        return _metadata(parse(data).mapping("the metadata", _METADATA_KEYS))


def _model(root: Node) -> Model:
    if not isinstance(root.value, dict) or "format" not in root.value:
        if isinstance(root.value, dict) and "transition" in root.value:
            raise root.fault(f"the model has no `format`; begin it with `format: {FORMAT}`")
        raise root.fault("this is not a model: it has no `format`; make one with `hmmtag train`")
    version = root.value["format"]
    if version.number("format") > FORMAT:
        raise version.fault(f"the model is of the newer format {version.value}; upgrade hmmtag")
    if version.number("format") not in range(1, FORMAT + 1):
        raise version.fault(f"there is no format {version.value}; write `format: {FORMAT}`")
    fields = root.mapping("the model", _KEYS)
    for key in ("task", *_TABLES):
        if key not in fields:
            raise root.fault(f"the model has no `{key}`; it is incomplete or cut short")
    if "sealed" in fields and "end" not in fields:
        raise root.fault(_CUT_SHORT)
    if fields["task"].value not in ("tag", "segment"):
        raise fields["task"].fault("the task must be tag or segment")
    task: Task = "tag" if fields["task"].value == "tag" else "segment"

    written = start, transition, emission = [_cells(name, fields[name]) for name in _TABLES]
    stop = _cells("stop", fields["stop"]) if "stop" in fields else None
    used = [*start.columns, *transition.rows, *transition.columns, *emission.rows]
    tags = _tags(task, fields, used + (stop.columns if stop else []))
    symbols, emitted = numbered(emission.columns)
    if not symbols or not all(symbols):
        raise emission.node.fault("emission needs at least one symbol, and no empty one")
    number = {tag: index for index, tag in enumerate(tags)}

    def numbers(names: list[str]) -> Ints:
        return np.fromiter(map(number.__getitem__, names), np.int64, len(names))

    def one_row(cells: _Cells) -> Table:
        return _table(cells, np.zeros(len(cells.values), np.int64), numbers(cells.columns))

    trust = fields["trust"].mapping("trust") if "trust" in fields else {}
    words, lexicons = _words_and_lists(fields)
    model = Model(
        task,
        tags,
        symbols,
        one_row(start),
        _table(transition, numbers(transition.rows), numbers(transition.columns)),
        _table(emission, numbers(emission.rows), emitted),
        stop=one_row(stop) if stop else None,
        partial=_flag(fields, "partial"),
        alpha=fields["alpha"].number("alpha") if "alpha" in fields else 1.0,
        closed_vocabulary=_flag(fields, "closed_vocabulary"),
        unseen=_unseen(fields["emission"].mapping("emission").get("unseen"), tags),
        context=_context(fields["context"]) if "context" in fields else None,
        words=words,
        lexicons=lexicons,
        trust={name: read_trust(node) for name, node in trust.items()},
        tallies={name: read_tally(name, fields[name]) for name in FIELDS if name in fields},
        metadata=_metadata(fields),
    )
    if model.alpha > MAX_COUNT:
        raise fields["alpha"].fault("alpha is over the limit of 2**53")
    if model.unseen is not None and (emission.counted or model.closed_vocabulary):
        raise emission.node.fault("`unseen` goes only with probabilities and an open vocabulary")
    if model.stop:
        check_stop(model, model.stop, fields["stop"])
    _check_sums(model, written)
    if task == "segment":
        _check_bmes(model, written)
    if model.context:
        _check_context(model, model.context, fields["context"], _flag(fields, "pruned"))
    return model


def _flag(fields: dict[str, Node], key: str) -> bool:
    return key in fields and fields[key].flag(key)


def _metadata(fields: dict[str, Node]) -> Metadata:
    source, terms = (fields[k].text(k).strip() if k in fields else "" for k in ("source", "terms"))
    meanings = fields["meanings"].mapping("meanings") if "meanings" in fields else {}
    pairs = tuple((tag, node.text("a meaning")) for tag, node in meanings.items())
    universal = fields["universal"].mapping("universal") if "universal" in fields else {}
    for node in universal.values():
        if not are_universal([node.text("a universal tag")]):
            raise node.fault(f"{quoted(node.text('a tag'))} is not a universal tag, such as NOUN")
    listed = fields["abbreviations"].items("abbreviations") if "abbreviations" in fields else []
    metadata = Metadata(
        source,
        terms,
        pairs,
        universal=tuple((tag, node.text("a tag")) for tag, node in universal.items()),
        abbreviations=tuple(word for node in listed for word in node.text("a word").split()),
    )
    if "temperature" not in fields:
        return metadata
    temperature = fields["temperature"].number("temperature")
    if not 0.25 <= temperature <= 100:
        raise fields["temperature"].fault("the temperature must be from 0.25 to 100")
    return metadata._replace(temperature=temperature)


def _cells(name: str, table: Node) -> _Cells:
    keys = ("counts", "probabilities", "unseen")[: 2 + (name == "emission")]
    fields = table.mapping(name, keys)
    counted = "counts" in fields
    if counted == ("probabilities" in fields):
        raise table.fault(f"{name} must hold either `counts` or `probabilities`")
    node, what = fields["counts" if counted else "probabilities"], f"a value in {name}"
    if isinstance(node.value, str):
        shape = {"transition": "tag next", "emission": "tag symbol"}.get(name, "tag")
        with Renumbering(node.line + 1):
            *names, written = rows.read_fields(node.value, shape + " value")
            return _Cells(names[0], names[-1], _numbers(written, what), counted, node)
    by_row = {"": node} if name in ("start", "stop") else node.mapping(name)
    cells = [
        (row, column, _cell(column, cell, what))
        for row, each in by_row.items()
        for column, cell in (each.mapping(f"a row of {name}") if each.value else {}).items()
    ]
    values = np.array([value for _, _, value in cells])
    return _Cells([cell[0] for cell in cells], [cell[1] for cell in cells], values, counted, node)


def _cell(name: str, cell: Node, what: str) -> float:
    if cell.value == "":  # what YAML makes of `{Rainy:0.6}` and of `{Rainy: 0,6}`
        raise cell.fault(
            f"{quoted(name)} has no value; write `name: 0.5`, with a space after the colon "
            "and a point in the number"
        )
    return cell.number(what)


def _numbers(written: list[str], what: str) -> Floats:
    try:
        values = np.fromiter(map(float, written), float, len(written))
        if ((values >= 0) & (values < MAX_COUNT)).all():
            return values
    except ValueError:
        pass
    return np.array([Node(text, line).number(what) for line, text in enumerate(written)])


def _table(cells: _Cells, row_numbers: Ints, column_numbers: Ints) -> Table:
    values = cells.values
    if values.max(initial=0) > MAX_COUNT:
        raise cells.node.fault("a value is over the limit of 2**53")
    if not run_starts(np.sort(column_numbers * MAX_TAGS + row_numbers)).all():
        raise cells.node.fault("a row of this table is given twice; keep one")
    if cells.counted and (values == values.round()).all():
        values = values.astype(np.int64)
    return Table(row_numbers, column_numbers, values, cells.counted)


def _tags(task: Task, fields: dict[str, Node], used: list[str]) -> tuple[str, ...]:
    """In the order of the `tags` list if there is one, and then of first use."""
    listed = (
        [node.text("a tag") for node in fields["tags"].items("tags")] if "tags" in fields else []
    )
    tags = tuple(dict.fromkeys([*listed, *used]))
    place = fields.get("tags", fields["start"])
    if len(tags) > MAX_TAGS:
        raise place.fault(TOO_MANY_TAGS)
    for tag in tags:
        if task == "segment" and tag not in bmes.LABELS:
            raise place.fault(f"a segmenter's tags are B, M, E and S, not {quoted(tag)}")
        if tag.split() != [tag]:
            raise place.fault(f"the tag {quoted(tag)} is empty or has a space in it")
    return bmes.LABELS if task == "segment" else tags


def _unseen(node: Node | None, tags: tuple[str, ...]) -> Floats | None:
    if node is None:
        return None
    given = node.mapping("unseen", tags)
    return np.array([given[tag].number("unseen") if tag in given else 0.0 for tag in tags])


def _words_and_lists(fields: dict[str, Node]) -> tuple[dict[str, int], tuple[Lexicon, ...]]:
    words = _words(fields["words"]) if "words" in fields else {}
    return words, read_lexicons(fields["lexicons"]) if "lexicons" in fields else ()


def _words(node: Node) -> dict[str, int]:
    block = node.text("words")
    with Renumbering(node.line + 1):
        words, counts = rows.read_fields(block, "word count")
        whole = np.minimum(_numbers(counts, "a word's count"), MAX_COUNT).astype(np.int64)
        return dict(zip(words, whole.tolist(), strict=True))


def _context(node: Node) -> Context:
    block = node.text("context")
    with Renumbering(node.line + 1):
        return rows.read_context(block)


def _check_sums(model: Model, written: list[_Cells]) -> None:
    # A hand-written segmenter may leave out a label, such as M, that nothing leads to.
    reached = np.full(len(model.tags), model.task == "tag" or model.transition.counted)
    for moves in (model.start, model.transition):
        reached[moves.columns[moves.values > 0]] = True
    for name, cells in zip(_TABLES, written, strict=True):
        table: Table = getattr(model, name)
        sums: Array = np.bincount(
            table.rows, table.values, 1 if name == "start" else len(model.tags)
        )
        if name == "emission" and model.unseen is not None:
            sums = sums + model.unseen
        stop = model.stop if name == "transition" else None
        if name == "transition" and not table.counted:
            refuse_final_state(model, cells.node)
        if stop:
            sums = sums + np.bincount(stop.columns, stop.values, len(sums))
        excess = sums - 1 if model.partial else abs(sums - 1)
        wrong = (excess > _SUM_TOLERANCE) & (name == "start" or reached)
        if not table.counted and wrong.any():
            tag, node = model.tags[wrong.argmax()], cells.node
            row = name if name == "start" else f"the {name} row of {quoted(tag)}"
            total = sums[wrong.argmax()]
            hint = "; if this is only part of a model, add `partial: true`" * bool(total < 1)
            if name != "start" and tag not in cells.rows and not total:
                fault = f"{row} is missing; add it, or check how that state is spelled"
                raise node.fault(fault + hint)
            node = node.value.get(tag, node) if isinstance(node.value, dict) else node
            raise node.fault(
                f"{row}{', with its stop,' * bool(stop)} sums to {total:.6g}; "
                f"probabilities must sum to {'at most ' * model.partial}1{hint}"
            )


def _check_bmes(model: Model, written: list[_Cells]) -> None:
    start, transition, emission = written
    for label, value in zip(model.start.columns, model.start.values, strict=True):
        if value and not bmes.OPENS_WORD[label]:
            raise start.node.fault(f"a line cannot start with {bmes.LABELS[label]}")
    for label, following, value in zip(*model.transition[:3], strict=True):
        if value and not bmes.MAY_FOLLOW[label, following]:
            raise transition.node.fault(
                f"{bmes.LABELS[following]} cannot follow {bmes.LABELS[label]}"
            )
    for symbol in model.symbols:
        if (len(symbol) != 1 or symbol.isspace()) and symbol not in (URL, EMAIL):
            raise emission.node.fault(f"a segmenter emits single characters, not {quoted(symbol)}")


def _check_context(model: Model, context: Context, node: Node, pruned: bool) -> None:
    """The context table counts the same tokens as the emission table, so each checks the other."""
    before, previous, unit, counts = context
    units = len(model.emission.values)
    if not model.counted or model.alpha < 1e-9 or model.closed_vocabulary:
        raise node.fault("a context table needs counts, an open vocabulary and an alpha above 0")
    mismatch = np.greater if pruned and model.task == "tag" else np.not_equal
    in_range = max(previous.max(), unit.max()) <= units and counts.min() > 0
    if (
        not in_range
        or before.max() > (len(model.tags) if model.task == "tag" else units)
        or (np.diff(pack_events(model.task, before, previous, unit)) <= 0).any()
        or ((previous == EDGE) & ((before != EDGE) | (unit == EDGE))).any()
        or model.emission.values.min() < 1
        or any(mismatch(each, model.emission.values).any() for each in model.context_totals())
    ):
        raise node.fault(
            "the context table does not match the emission table; train the model again"
        )
