"""`hmmtag segment`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import click

from hmmtag.cli import console, models, options

if TYPE_CHECKING:
    from hmmtag.formats.writers import Style
    from hmmtag.segmenting.segmenter import Segmenter


@click.command("segment", epilog=options.example("echo 我爱北京天安门 | hmmtag segment"))
@options.files()
@options.model
@options.dictionaries
@options.output_format("text", "bmes", "tsv", "conllu", "jsonl")
@click.option(
    "-d", "--delimiter", default=" ", help="What goes between words in text.  [default: a space]"
)
@click.option("--search", is_flag=True, help="Also give the known words inside longer ones.")
@options.confidence
@options.nbest
@options.plain
@options.encoding
@options.output()
@options.jobs
@options.quiet
def command(
    files: list[str],
    model: str | None,
    dictionaries: tuple[str, ...],
    format_: str | None,
    delimiter: str,
    search: bool,
    confidence: bool,
    nbest: int | None,
    plain: bool,
    encoding: str,
    output: str | None,
    jobs: int | None,
    quiet: bool,
) -> None:
    """Cut text into words, one output line for each input line."""
    format_ = options.format_for(format_, "text", confidence)
    if search and (confidence or nbest or format_ not in ("text", "jsonl")):
        raise click.UsageError(
            "--search writes -f text or -f jsonl, without --confidence or --nbest"
        )
    from hmmtag.cli import filtering
    from hmmtag.formats.writers import Style

    name = models.choose(model, "segment", quiet)
    console.refuse_overwriting(output, [*files, *dictionaries, models.file_of(name)])
    style = Style(format_, options.as_typed(delimiter), console.wants_colour(output))
    job = partial(
        _segment, models.open_segmenter(name, plain, dictionaries), style, search, confidence, nbest
    )
    filtering.run(
        job, filtering.Streams(files, encoding, output, quiet, jobs, filtering.block_bytes(nbest))
    )


def _segment(
    segmenter: "Segmenter",
    style: "Style",
    search: bool,
    confidence: bool,
    nbest: int | None,
    lines: str,
    first: int,
) -> Iterator[bytes]:
    from hmmtag.formats.writers import write
    from hmmtag.text.text import Text

    analysis = segmenter.analyse(Text(lines), search=search, confidence=confidence, nbest=nbest)
    return write(analysis, style._replace(first_line=first))
