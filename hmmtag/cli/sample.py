"""`hmmtag sample`."""

import click

from hmmtag.cli import console, models, options
from hmmtag.options import MAX_SAMPLE_LENGTH


@click.command(
    "sample", epilog=options.example("hmmtag sample -m weather -n 3 --length 5 --seed 1")
)
@options.model
@click.option(
    "-n",
    "--count",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="How many sequences.",
)
@click.option(
    "--length",
    type=click.IntRange(1, MAX_SAMPLE_LENGTH),
    help="The symbols in each.  [default: 10, or as a model's stop table decides]",
)
@click.option("--seed", type=click.IntRange(0), help="Makes the draw repeatable.")
@options.output_format("slash", "tsv", "conllu", "jsonl")
@options.always_plain
@options.output()
@options.quiet
def command(
    model: str | None,
    count: int,
    length: int | None,
    seed: int | None,
    format_: str | None,
    output: str | None,
    quiet: bool,
) -> None:
    """Draw labelled sequences from a model's base."""
    from hmmtag.formats import writers
    from hmmtag.loading import load
    from hmmtag.tools.sampling import sample_text

    name = models.choose(model, "tag", quiet)
    console.refuse_overwriting(output, [models.file_of(name)])
    style = writers.Style(format_ or "slash", colour=console.wants_colour(output))
    with console.writing(output) as write:
        for analysis in sample_text(load(name, plain=True), count, length, seed):
            for chunk in writers.write(analysis, style):
                write(chunk)
            style = style._replace(first_line=style.first_line + len(analysis.lines))
