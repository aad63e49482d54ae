"""Which model a command uses: the one named, else one trained here, else a bundled one."""

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from hmmtag.cli.console import note
from hmmtag.options import BUNDLED_MODELS, Task

if TYPE_CHECKING:
    from hmmtag.model.counts import Model
    from hmmtag.segmenting.segmenter import Segmenter
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.text.dictionary import Dictionary
    from hmmtag.tools.routing import Router

LOCAL = {
    "tag": os.path.join("models", "tagger.yaml"),
    "segment": os.path.join("models", "segmenter.yaml"),
}
_BUNDLED = {"tag": "en-penn", "segment": "zh-seg"}


def choose(named: str | None, task: Task, quiet: bool, bundled: str | None = None) -> str:
    if named is not None:
        return named
    bundled = bundled or _BUNDLED[task]
    if os.path.exists(LOCAL[task]):
        note(f"using {LOCAL[task]}; -m {bundled} is the bundled model", quiet)
        return LOCAL[task]
    return bundled


def file_of(name: str | None) -> str | None:
    """The file that a model's name stands for."""
    from hmmtag.model.catalog import bundled_path

    return bundled_path(name) if name and name in BUNDLED_MODELS else name


def open_dictionary(paths: Sequence[str], force: bool) -> "Dictionary | None":
    if not paths:
        if force:
            raise click.UsageError("--force is for a dictionary; give one with -u")
        return None
    from hmmtag.model.dictionaries import load_dictionary

    return load_dictionary(paths, force=force)


def open_segmenter(
    name: str, plain: bool, dictionaries: Sequence[str] = (), force: bool = False
) -> "Segmenter":
    from hmmtag.loading import load_segmenter

    dictionary = open_dictionary(dictionaries, force)
    return load_segmenter(name, plain=plain).obeying(dictionary)


def open_router(
    name: str,
    automatic: bool,
    plain: bool,
    dictionaries: Sequence[str] = (),
    segmenter: str | None = None,
    force: bool = False,
) -> "Router":
    """`automatic` says that the user named no model, so that Chinese lines may go to zh-pos."""
    from hmmtag.loading import load_tagger
    from hmmtag.tools.routing import Router

    dictionary = open_dictionary(dictionaries, force)
    cutter = open_segmenter(segmenter, plain) if segmenter else None
    tagger = name if automatic and name in BUNDLED_MODELS else load_tagger(name, plain=plain)
    return Router(tagger, automatic, plain, partial(_equip, dictionary, cutter))


def tagger_for(line: str, default: str, plain: bool) -> "Tagger":
    """The tagger that `tag` would give this line to, with no -m."""
    from hmmtag.text.text import Text

    router = open_router(default, True, plain)
    return router.tagger(bool(router.routes(Text.of_lines([line]))[0]))


def _equip(
    dictionary: "Dictionary | None", segmenter: "Segmenter | None", tagger: "Tagger"
) -> "Tagger":
    tagger = tagger.obeying(dictionary)
    return tagger.with_segmenter(segmenter) if segmenter else tagger


def summary(model: "Model") -> str:
    sentences, tokens = model.start.values.sum(), model.emission.values.sum()
    if model.task == "tag":
        return f"a tagger: {sentences:,} sentences, {tokens:,} tokens, {len(model.tags):,} tags"
    words = sum(model.words.values())
    return f"a segmenter: {sentences:,} sentences, {words:,} words, {tokens:,} characters, 4 tags"
