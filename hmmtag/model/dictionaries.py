"""Opening user dictionaries, through the cache of compiled arrays."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence

from hmmtag.compute.files import StrPath
from hmmtag.formats.entries import read_entries
from hmmtag.model.cache import Compiled, cached
from hmmtag.text.dictionary import Dictionary, Entry, compile_dictionary, to_entry
from hmmtag.text.lines import ReadOptions, read_blocks


def load_dictionary(
    paths: Sequence[StrPath], entries: Iterable[str | Entry | tuple[str, str]] = ()
) -> Dictionary:
    if isinstance(entries, str):
        raise TypeError("entries must be an iterable of entries, not one string")
    reading = ReadOptions(
        remedy="save the dictionary as UTF-8; --encoding applies only to the input"
    )
    blocks = [
        b for path in paths for b in read_blocks(os.fspath(path), reading, carriage_returns=True)
    ]
    if isinstance(entries, Mapping):
        entries = entries.items()
    extra = list(map(to_entry, entries))
    digest = hashlib.sha256(ascii(extra).encode())
    for block in blocks:
        digest.update(block.text.encode())
    return cached(
        f"{digest.hexdigest()}-dictionary",
        sum(len(block.text) for block in blocks),
        lambda: Compiled.of(compile_dictionary([*read_entries(blocks), *extra])),
    ).fetch(Dictionary)
