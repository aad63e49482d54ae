"""Opening models and dictionaries, through the cache of compiled arrays."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hmmtag.compute.files import StrPath
from hmmtag.errors import HmmtagError
from hmmtag.model.cache import Compiled, cached
from hmmtag.model.card import Card
from hmmtag.model.catalog import ModelFile, open_model

if TYPE_CHECKING:
    from hmmtag.model.counts import Model
    from hmmtag.segmenting.segmenter import Segmenter
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.text.dictionary import Dictionary, Entry


def load(model: StrPath, *, plain: bool = False) -> "Tagger | Segmenter":
    """A bundled model by its name, or any model by its path. With `plain`, only its base."""
    return from_file(open_model(model), plain)


def load_tagger(model: StrPath = "en-penn", *, plain: bool = False) -> "Tagger":
    """`load`, for a model that must be a tagger."""
    from hmmtag.tagging.tagger import Tagger

    loaded = load(model, plain=plain)
    if not isinstance(loaded, Tagger):
        raise HmmtagError("this model is a segmenter, and a tagger is needed", loaded.name)
    return loaded


def load_segmenter(model: StrPath = "zh-seg", *, plain: bool = False) -> "Segmenter":
    """`load`, for a model that must be a segmenter."""
    from hmmtag.segmenting.segmenter import Segmenter

    loaded = load(model, plain=plain)
    if not isinstance(loaded, Segmenter):
        raise HmmtagError("this model is a tagger, and a segmenter is needed", loaded.name)
    return loaded


def from_file(file: ModelFile, plain: bool, counts: "Model | None" = None) -> "Tagger | Segmenter":
    """`counts`, if given, is what the file holds."""
    key = f"{file.digest}-{'plain' if plain else 'full'}"
    compiled = cached(key, len(file.data), lambda: _compile(file, plain, counts))
    if compiled.fetch(Card).task == "tag":
        from hmmtag.tagging.tagger import Tagger

        return Tagger(file, compiled, plain)
    from hmmtag.segmenting.segmenter import Segmenter

    return Segmenter(file, compiled, plain)


def _compile(file: ModelFile, plain: bool, model: "Model | None") -> Compiled:
    from hmmtag.model.base import smooth
    from hmmtag.model.reading import load_model

    model = model or load_model(file.data, file.name)
    card = Card.of(model, plain)
    groups: list[NamedTuple] = [card]
    if model.task == "tag" and not card.chinese:
        from hmmtag.tagging.conventions import learn_conventions

        groups.append(learn_conventions(model))
    if not card.context:
        groups.append(smooth(model))
    elif model.task == "tag":
        from hmmtag.scoring.tags.estimating import compile_tagger

        groups += compile_tagger(model)
    else:
        from hmmtag.scoring.cuts.estimating import compile_segmenter

        groups.append(compile_segmenter(model))
    return Compiled.of(*groups)


def load_dictionary(
    paths: Sequence[StrPath], entries: "Iterable[str | Entry | tuple[str, str]]" = ()
) -> "Dictionary":
    from hmmtag.formats.entries import read_entries
    from hmmtag.text.dictionary import Dictionary, compile_dictionary, to_entry
    from hmmtag.text.lines import ReadOptions, read_blocks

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
