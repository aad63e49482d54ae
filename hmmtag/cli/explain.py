"""`hmmtag explain`."""

import shutil

import click

from hmmtag.cli import console, models, options
from hmmtag.errors import without_line

_PAGE_WIDTH = 100  # where the output is no terminal


@click.command(
    "explain",
    epilog=options.example(
        'hmmtag explain -m weather "walk shop clean"',
        'hmmtag explain -f svg -o trellis.svg "Time flies like an arrow."',
    ),
)
@click.argument("text", nargs=-1, required=True)
@options.model
@options.dictionaries
@options.force
@click.option(
    "--algorithm",
    type=click.Choice(["viterbi", "forward", "backward", "posterior"]),
    default="viterbi",
    show_default=True,
    help="Which table to show.",
)
@options.output_format("text", "svg")
@options.tokenized
@options.plain
@options.output()
@options.quiet
def command(
    text: tuple[str, ...],
    model: str | None,
    dictionaries: tuple[str, ...],
    force: bool,
    algorithm: str,
    format_: str | None,
    tokenized: bool,
    plain: bool,
    output: str | None,
    quiet: bool,
) -> None:
    """Show the trellis of one line, as a table or a picture."""
    from hmmtag.loading import load
    from hmmtag.tools.drawing import as_svg, as_table
    from hmmtag.tools.trellis import trellis

    line = options.as_typed(" ".join(text))
    name = models.choose(model, "tag", quiet)
    console.refuse_overwriting(output, [*dictionaries, models.file_of(name)])
    analyser = load(name, plain=plain) if model else models.tagger_for(line, name, plain)
    analyser = analyser.obeying(models.open_dictionary(dictionaries, force))
    with without_line:
        table = trellis(analyser, line, algorithm, tokenized)
    width = shutil.get_terminal_size().columns if console.on_terminal(output) else _PAGE_WIDTH
    console.write_text(as_svg(table) if format_ == "svg" else as_table(table, width), output)
