"""`hmmtag inspect`."""

import click

from hmmtag.cli import console, models, options
from hmmtag.errors import printable
from hmmtag.options import BUNDLED_MODELS


@click.command(
    "inspect",
    epilog=options.example("hmmtag inspect en-penn", "hmmtag inspect en-penn --word bear"),
)
@click.argument("name", metavar="[MODEL]", required=False, shell_complete=options.complete_model)
@options.model
@click.option("--word", help="Show what the model knows of this word, or would guess.")
@click.option("--transitions", is_flag=True, help="Show the whole transition table, however large.")
@options.output()
@options.quiet
def command(
    name: str | None,
    model: str | None,
    word: str | None,
    transitions: bool,
    output: str | None,
    quiet: bool,
) -> None:
    """Describe a model, or list the bundled ones."""
    if name and model:
        raise click.UsageError("name the model once")
    if word is not None and not word.strip():
        raise click.BadParameter("it is empty", param_hint="--word")
    if not (name or model or word or transitions):
        console.write_text(
            "".join(f"{n:9}{about}\n" for n, about in BUNDLED_MODELS.items()), output
        )
        return
    from hmmtag.loading import load
    from hmmtag.model.catalog import open_model, sha256
    from hmmtag.model.reading import load_model
    from hmmtag.tools.describing import describe, describe_word

    name = models.choose(name or model, "tag", quiet)
    console.refuse_overwriting(output, [models.file_of(name)])
    if word:
        lines = describe_word(load(name), options.as_typed(word).strip())
    else:
        file = open_model(name)
        lines = describe(name, sha256(file.data), load_model(file.data, name), transitions)
    console.write_text("".join(printable(line) + "\n" for line in lines), output)
