"""Opening user dictionaries and word lists, which are written alike."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from hmmtag.compute.files import StrPath
from hmmtag.errors import HmmtagError
from hmmtag.formats.entries import read_entries
from hmmtag.model.cache import Compiled, cached
from hmmtag.text.dictionary import Dictionary, Entry, compile_dictionary, to_entry
from hmmtag.text.lines import Block, ReadOptions, read_blocks

if TYPE_CHECKING:
    from hmmtag.model.counts import Lexicon

Entries = Iterable[str | Entry | tuple[str, str]]


def load_dictionary(
    paths: Sequence[StrPath], entries: Entries = (), force: bool = False
) -> Dictionary:
    """Compiled, through the cache."""
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError("a dictionary must be a path; give a list of words as entries=")
    extra = _checked(entries)
    files = list(map(_blocks, paths))
    digest = hashlib.sha256(ascii(extra).encode())
    for block in (blocks := [block for blocks in files for block in blocks]):
        digest.update(f"{block.line} {len(block.text)} {block.text}".encode())
    compiled = cached(
        key := f"{digest.hexdigest()}-dictionary",
        sum(len(block.text) for block in blocks),
        lambda: Compiled.of(compile_dictionary([[*read_entries(each)] for each in files], extra)),
    )
    return compiled.fetch(Dictionary)._replace(force=force, key=key)


def load_lexicons(lists: Iterable[StrPath | Entries]) -> "tuple[Lexicon, ...]":
    """Each list is a file, or its entries."""
    from hmmtag.model.lexicons import MAX_LEXICONS, lexicon_of

    if isinstance(lists, str | os.PathLike):
        raise TypeError("lexicons must be a list of paths, not one path")
    if len(lists := list(lists)) > MAX_LEXICONS:
        raise HmmtagError(f"there are more than {MAX_LEXICONS} word lists, which is the limit")
    return tuple(
        lexicon_of(os.path.basename(each), read_entries(_blocks(each)))
        if isinstance(each, str | os.PathLike)
        else lexicon_of(f"list {number}", _checked(each))
        for number, each in enumerate(lists, 1)
    )


def _blocks(path: StrPath) -> list[Block]:
    remedy = "save the dictionary as UTF-8; --encoding applies only to the input"
    return list(read_blocks(os.fspath(path), ReadOptions(remedy=remedy), carriage_returns=True))


def _checked(entries: Entries) -> list[Entry]:
    if isinstance(entries, str):
        raise TypeError("entries must be an iterable of entries, not one string")
    return list(map(to_entry, entries.items() if isinstance(entries, Mapping) else entries))
