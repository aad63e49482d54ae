"""What the writers share: laying rows of tokens out as bytes, and cutting words out of a text."""

import json
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of
from hmmtag.text.pieces import Column, Pieces, encode, join, pieces_of
from hmmtag.text.text import Spans, Text

_SLICE = 1 << 17  # tokens written at a time, which bounds the memory that a huge line takes


class Layout(NamedTuple):
    head: list[Column]
    token: Callable[[slice], list[Column]]
    separator: bytes
    tail: list[Column]


def render(layout: Layout, offsets: Ints) -> Iterator[bytes]:
    """After a row's last token, its tail and the next head stand in for the separator."""
    rows = len(offsets) - 1
    heads = join(layout.head, rows)
    frames = join([heads, *layout.tail], rows)
    filled = np.diff(offsets).nonzero()[0]
    bounds = np.append((frames.starts + heads.lengths)[filled], len(frames.pool))
    yield frames.pool[: bounds[0]].tobytes()
    pool = np.append(frames.pool, np.frombuffer(layout.separator, np.uint8))
    lasts = offsets[filled + 1] - 1
    for start in range(0, offsets[-1], _SLICE):
        count = min(_SLICE, offsets[-1] - start)
        joints = Pieces(
            pool, np.full(count, len(frames.pool)), np.full(count, len(layout.separator))
        )
        first, stop = lasts.searchsorted([start, start + count])
        joints.starts[lasts[first:stop] - start] = bounds[first:stop]
        joints.lengths[lasts[first:stop] - start] = np.diff(bounds[first : stop + 1])
        yield join([*layout.token(slice(start, start + count)), joints]).pool.tobytes()


def composed(chunk: bytes) -> bytes:
    """CoNLL-U must be in NFC. A chunk never ends inside a field."""
    if chunk.isascii():
        return chunk
    return encode(unicodedata.normalize("NFC", chunk.decode("utf-8", "surrogatepass")))


def spelled(text: Text, replacements: dict[str, str]) -> Callable[[Spans, slice], Pieces]:
    """Cuts spans out of a text as UTF-8, with some characters replaced."""
    string, codes = text.string, text.codes
    if string.isascii() and not replacements:
        offsets = None
    else:
        sizes = (codes > 0x7F).view(np.uint8) + (codes > 0x7FF) + (codes > 0xFFFF) + np.uint8(1)
        # These go first, since other replacements bring their own.
        for old in sorted(replacements, key=lambda character: character not in "\\&"):
            string = string.replace(old, replacements[old])
            sizes[codes == ord(old)] = len(encode(replacements[old]))
        offsets = offsets_of(sizes, np.int32)  # a line is at most 64 MiB, or six times that escaped
    pool = np.frombuffer(encode(string), np.uint8)

    def cut(spans: Spans, part: slice) -> Pieces:
        starts, ends = (
            each[part] if offsets is None else offsets.take(each[part]).astype(np.int64)
            for each in spans
        )
        return Pieces(pool, starts, ends - starts)

    return cut


def characters_in(text: Text, marked: Bools) -> list[str]:
    return list(map(chr, np.bincount(text.codes.compress(marked)).nonzero()[0].tolist()))


def either(no: str, yes: str, choices: Bools) -> Pieces:
    return pieces_of([no, yes]).select(choices.astype(np.int64))


def json_escapes(text: Text) -> dict[str, str]:
    codes = text.codes
    special = (codes < 32) & (codes != 10) | (codes == ord('"')) | (codes == ord("\\"))
    return {each: json.dumps(each)[1:-1] for each in characters_in(text, special)}
