"""`hmmtag baum-welch`."""

import math

import click

from hmmtag.cli import console, models, options
from hmmtag.options import MAX_TAGS


@click.command(
    "baum-welch",
    epilog=options.example(
        "hmmtag baum-welch diary.txt -m weather -o fitted.yaml",
        "hmmtag baum-welch rolls.txt --states 2 --restarts 5 -o dice.yaml",
    ),
)
@options.files("FILE...")
@options.model
@click.option(
    "--states",
    metavar="N",
    type=click.IntRange(1, MAX_TAGS),
    help="Start from a random model with N states.",
)
@options.output("The learned model's file.", required=True)
@options.overwrite
@click.option(
    "--iterations", type=click.IntRange(1), default=20, show_default=True, help="The most to run."
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0),
    default=1e-4,
    show_default=True,
    help="Stop once an iteration gains less log-likelihood than this.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="For random starts."
)
@click.option(
    "--restarts",
    type=click.IntRange(1),
    default=1,
    show_default=True,
    help="How many random starts to try.",
)
@options.tokenized
@options.encoding
@options.quiet
def command(
    files: list[str],
    model: str | None,
    states: int | None,
    output: str,
    overwrite: bool,
    iterations: int,
    tolerance: float,
    seed: int,
    restarts: int,
    tokenized: bool,
    encoding: str,
    quiet: bool,
) -> None:
    """Learn a model from unlabelled sequences, one on each line."""
    if (model is None) == (states is None):
        raise click.UsageError("give either -m MODEL to start from, or --states N")
    if model and restarts > 1:
        raise click.UsageError(
            "--restarts needs --states: from a given model, every run is the same"
        )
    if math.isnan(tolerance):
        raise click.BadParameter("it must be a number", param_hint="--tolerance")
    from hmmtag.loading import load
    from hmmtag.model.writing import dump
    from hmmtag.text.lines import ReadOptions, read_blocks
    from hmmtag.tools import learning

    def report(restart: int, iteration: int, log_likelihood: float) -> None:
        attempt = f"restart {restart}, " * (restarts > 1)
        console.note(f"{attempt}iteration {iteration}: log-likelihood {log_likelihood:.6f}", quiet)

    console.check_model_output(output, [*files, models.file_of(model)], overwrite)
    start = None if model is None else load(model, plain=True)
    with console.writing(output) as write:
        with console.progress(files, quiet) as bar:
            blocks = (
                block
                for path in files
                for block in read_blocks(path, ReadOptions(encoding, progress=bar))
            )
            data = learning.read_unlabelled(blocks, start, tokenized)
        if start:
            learned = learning.refine(start, data, iterations, tolerance, report)
        else:
            learned = learning.discover(
                states or 1, data, iterations, tolerance, restarts, seed, report
            )
        write(dump(learned))
    size = f"{len(learned.tags):,} states and {len(learned.symbols):,} symbols"
    console.note(f"learned {size}; wrote {output}", quiet)
