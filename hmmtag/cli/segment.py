"""`hmmtag segment`."""

from functools import partial

import click

from hmmtag.cli import console, models, options
from hmmtag.cli.filtering import Filter

_BLOCK_BYTES = 384 << 10  # twice the usual, as a byte takes less work here


@click.command("segment", epilog=options.example("echo 我爱北京天安门 | hmmtag segment"))
@options.files()
@options.model
@options.dictionaries
@options.force
@options.output_format("text", "bmes", "tsv", "conllu", "jsonl")
@click.option(
    "-d", "--delimiter", default=" ", help="What goes between words in text.  [default: a space]"
)
@click.option(
    "--search",
    is_flag=True,
    help="For an index: also give the known words and names that lie inside or across the words.",
)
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
    force: bool,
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
    name = models.choose(model, "segment", quiet)
    console.refuse_overwriting(output, [*files, *dictionaries, models.file_of(name)])
    lines = Filter(files, encoding, output, quiet, jobs)
    from hmmtag.formats.writers import Style
    from hmmtag.tools.segmenting import segment_lines

    segmenter = models.open_segmenter(name, plain, dictionaries, force)
    style = Style(format_, options.as_typed(delimiter), console.wants_colour(output))
    lines.run(
        partial(segment_lines, segmenter, style, search, confidence, nbest),
        nbest,
        block_bytes=_BLOCK_BYTES,
    )
