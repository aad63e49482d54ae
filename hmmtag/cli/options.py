"""The options that several commands share, so that each means the same everywhere."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from hmmtag.formats.universal import column_number
from hmmtag.options import BUNDLED_MODELS, CORPUS_SHAPES, MAX_NBEST, TASKS

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Files are checked when they are opened, so that every such error has the same form and status.
PATH = click.Path(readable=False, allow_dash=True)


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in lines)


def complete_model(_: click.Context, __: click.Parameter, start: str) -> "list[CompletionItem]":
    from click.shell_completion import CompletionItem

    names = [
        CompletionItem(name, help=about)
        for name, about in BUNDLED_MODELS.items()
        if name.startswith(start)
    ]
    return names or [CompletionItem(start, type="file")]


def as_typed(text: str) -> str:
    """An argument as UTF-8 text, whatever the locale made of its bytes."""
    try:
        return text.encode("utf-8", "surrogateescape").decode()
    except UnicodeError:
        raise click.BadParameter("it is not valid UTF-8") from None


def _encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(
            f"{name!r} is not a known text encoding; try gbk or utf-16"
        ) from None
    return name


def _column(_: click.Context, __: click.Parameter, name: str | None) -> int | None:
    try:
        return None if name is None else column_number(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def files(name: str = "[FILE]...", required: bool = False) -> Decorator:
    def or_stdin(_: click.Context, __: click.Parameter, paths: tuple[str, ...]) -> list[str]:
        return list(map(os.fspath, paths)) or ["-"]

    return click.argument(
        "files", metavar=name, nargs=-1, type=PATH, required=required, callback=or_stdin
    )


def output_format(*names: str, default: str | None = None) -> Decorator:
    about = f"The output format.  [default: {names[0]}]"
    return click.option(
        "-f", "--format", "format_", type=click.Choice(names), default=default, help=about
    )


def output(
    about: str = "Write to this file instead of standard output.", required: bool = False
) -> Decorator:
    return click.option("-o", "--output", type=PATH, required=required, help=about)


model = click.option(
    "-m",
    "--model",
    metavar="NAME_OR_PATH",
    shell_complete=complete_model,
    help="A bundled model's name, or a model file.",
)
segmenter = click.option(
    "--segmenter",
    metavar="NAME_OR_PATH",
    shell_complete=complete_model,
    help="Cut raw text into words with this model first.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    callback=_encoding,
    show_default=True,
    help="The input's encoding.",
)
dictionaries = click.option(
    "-u",
    "--dict",
    "dictionaries",
    type=PATH,
    multiple=True,
    help="A user dictionary: `word [frequency] [tag]` on each line. May be repeated.",
)
force = click.option(
    "--force", is_flag=True, help="With -u, make every occurrence of an entry a word."
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 64),
    help="How many processes work on a large input.  [default: the cores, up to 4]",
)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace the output even if it is no model that hmmtag wrote."
)
quiet = click.option("-q", "--quiet", is_flag=True, help="Print nothing but errors on stderr.")
plain = click.option("--plain", is_flag=True, help="Use only the model's first-order base.")
always_plain = click.option(
    "--plain",
    is_flag=True,
    expose_value=False,
    help="Always so: only the base gives probabilities.",
)
tokenized = click.option(
    "--tokenized", is_flag=True, help="Take the words between spaces as they are."
)
column = click.option(
    "--column", metavar="upos|xpos|N", callback=_column, help="The column of the tags."
)
task = click.option(
    "--task", type=click.Choice(TASKS), help="What the corpus is for, if it could be either."
)
corpus_shape = click.option(
    "--input-format",
    type=click.Choice(CORPUS_SHAPES),
    help="The corpus's shape, if it is ambiguous.",
)
confidence = click.option(
    "--confidence",
    is_flag=True,
    help="Add each token's posterior probability, in tsv, jsonl or conllu.",
)
nbest = click.option(
    "--nbest",
    metavar="N",
    type=click.IntRange(1, MAX_NBEST),
    help="Give the N best analyses, with their scores.",
)


def format_for(chosen: str | None, usual: str, confidence: bool) -> str:
    """Confidence needs a format with room for it."""
    if confidence and chosen not in (None, "tsv", "jsonl", "conllu"):
        raise click.UsageError("--confidence needs -f tsv, -f jsonl or -f conllu")
    return chosen or ("tsv" if confidence else usual)
