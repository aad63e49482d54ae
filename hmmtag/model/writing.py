"""A model as YAML. It is written here rather than by PyYAML, whose two dumpers differ in bytes."""

from collections.abc import Iterator, Sequence

import numpy as np

from hmmtag.model import lexicons, rows
from hmmtag.model.catalog import SEAL
from hmmtag.model.counts import FORMAT, Model, Table
from hmmtag.model.tally_rows import write_tally
from hmmtag.text.pieces import encode

_MAPPING_CELLS = 2500  # a larger table is written as rows
_MAPPING_KEY = 100  # characters; YAML limits the length of a key


def dump(model: Model) -> bytes:
    """The model's file. The same model always gives the same bytes."""
    text = encode("".join(line + "\n" for line in _lines(model)))
    context = b"context: |\n" + rows.write_context(model.context) if model.context else b""
    tallies = b"".join(write_tally(*each) for each in model.tallies.items())
    return text + tallies + context + b"end: true\n"


def _lines(model: Model) -> Iterator[str]:
    metadata = model.metadata
    yield f"format: {FORMAT}"
    yield SEAL
    yield f"task: {model.task}"
    if model.counted:
        yield f"alpha: {_number(model.alpha)}"
    if model.closed_vocabulary:
        yield "closed_vocabulary: true"
    if model.pruned:
        yield "pruned: true"
    if model.partial:
        yield "partial: true"
    if model.context:
        yield f"temperature: {_number(metadata.temperature)}"
    for name, text in (("source", metadata.source), ("terms", metadata.terms)):
        if text:
            yield f"{name}: {_quote(text)}"
    yield f"tags: [{', '.join(map(_quote, model.tags))}]"
    if metadata.meanings:
        yield "meanings:"
        yield from (f"  {_quote(tag)}: {_quote(meaning)}" for tag, meaning in metadata.meanings)
    if metadata.universal:
        pairs = (f"{_quote(tag)}: {_quote(universal)}" for tag, universal in metadata.universal)
        yield f"universal: {{{', '.join(pairs)}}}"
    if metadata.abbreviations:
        yield f"abbreviations: [{', '.join(map(_quote, metadata.abbreviations))}]"
    yield from _table("start", model.start, None, model.tags)
    yield from _table("transition", model.transition, model.tags, model.tags)
    if model.stop:
        yield from _table("stop", model.stop, None, model.tags)
    # The context table refers to emission rows by number, so they must keep their order.
    yield from _table("emission", model.emission, model.tags, model.symbols, bool(model.context))
    if model.unseen is not None:
        yield f"  unseen: {_mapping(model.tags, model.unseen.tolist())}"
    if model.words:
        yield "words: |"
        words = zip(rows.escape_all(list(model.words)), model.words.values(), strict=True)
        yield "\n".join([f"  {word} {count}" for word, count in words])
    if model.lexicons:
        yield "lexicons:"
    for lexicon in model.lexicons:
        yield f"- name: {_quote(lexicon.name)}"
        if lexicon.trust is not None:
            yield from _block("trust", lexicons.write_trust(lexicon.trust))
        yield from _block("words", lexicons.write_words(lexicon))
    if model.trust:
        yield "trust:"
    for name, trust in model.trust.items():
        yield from _block(_quote(name), lexicons.write_trust(trust))


def _block(key: str, lines: Iterator[str]) -> list[str]:
    return [f"  {key}: |", *(f"    {line}" for line in lines)]


def _table(
    name: str,
    table: Table,
    row_names: Sequence[str] | None,
    column_names: Sequence[str],
    as_rows: bool = False,
) -> Iterator[str]:
    yield f"{name}:"
    kind = "counts" if table.counted else "probabilities"
    columns, values = table.columns.tolist(), table.values.tolist()
    longest = max(map(len, [*(row_names or ()), *column_names]))
    if values and (as_rows or len(values) > _MAPPING_CELLS or longest > _MAPPING_KEY):
        yield f"  {kind}: |"
        prefixes = [f"    {row} " for row in rows.escape_all(row_names)] if row_names else ["    "]
        names = rows.escape_all(column_names)
        cells = zip(table.rows.tolist(), columns, values, strict=True)
        yield "\n".join([f"{prefixes[row]}{names[column]} {value}" for row, column, value in cells])
    elif row_names is None or not values:
        yield f"  {kind}: {_mapping([column_names[column] for column in columns], values)}"
    else:
        yield f"  {kind}:"
        for row in sorted(set(table.rows.tolist())):
            chosen = np.flatnonzero(table.rows == row).tolist()
            names = [column_names[columns[index]] for index in chosen]
            yield f"    {_quote(row_names[row])}: {_mapping(names, [values[i] for i in chosen])}"


def _mapping(keys: Sequence[str], values: Sequence[float]) -> str:
    pairs = zip(keys, values, strict=True)
    return "{" + ", ".join(f"{_quote(key)}: {_number(value)}" for key, value in pairs) + "}"


def _quote(text: str) -> str:
    """Always quoted, or YAML would take `no`, `010` and `12:30` for other types."""
    return '"' + rows.escape(text).replace("\\u0020", " ").replace('"', '\\"') + '"'


def _number(value: float) -> str:
    """YAML 1.1 takes `1e-05` for a string: it needs the point."""
    text = repr(value).removesuffix(".0")
    return text.replace("e", ".0e") if "e" in text and "." not in text else text
