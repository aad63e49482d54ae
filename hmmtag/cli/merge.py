"""`hmmtag merge`."""

import click

from hmmtag.cli import console, models, options


def _weights(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[int]:
    return [click.IntRange(1)(weight) for each in given for weight in each.split(",")]


@click.command(
    "merge",
    epilog=options.example(
        "hmmtag merge part1.yaml part2.yaml -o whole.yaml",
        "hmmtag merge en-penn mine.yaml --weight 1,5 -o both.yaml",
    ),
)
@click.argument(
    "names", metavar="MODEL...", nargs=-1, required=True, shell_complete=options.complete_model
)
@options.output("The merged model's file.", required=True)
@options.overwrite
@click.option(
    "--weight",
    "weights",
    metavar="N",
    multiple=True,
    callback=_weights,
    help="What each model's counts are multiplied by: once for each model, or as 1,5.",
)
@options.quiet
def command(
    names: tuple[str, ...], output: str, overwrite: bool, weights: list[int], quiet: bool
) -> None:
    """Add up models, as if trained on all their corpora."""
    if weights and len(weights) != len(names):
        raise click.UsageError(f"give one --weight for each of the {len(names)} models")
    from hmmtag.model.catalog import open_model
    from hmmtag.model.merging import merge
    from hmmtag.model.reading import load_model
    from hmmtag.model.writing import dump

    def report(name: str, tags: list[str]) -> None:
        console.note(f"{name} brings new tags: {' '.join(tags)}", quiet)

    console.check_model_output(output, map(models.file_of, names), overwrite)
    pairs = zip(names, weights or [1] * len(names), strict=True)
    parts = ((name, load_model(open_model(name).data, name), weight) for name, weight in pairs)
    model = merge(parts, report)
    with console.writing(output) as write:
        write(dump(model))
    console.note(f"merged {models.summary(model)}; wrote {output}", quiet)
