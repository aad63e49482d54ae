"""`hmmtag tag`."""

from functools import partial

import click

from hmmtag.cli import console, models, options
from hmmtag.cli.filtering import Filter
from hmmtag.formats.universal import FORM, MISC


@click.command(
    "tag",
    epilog=options.example(
        'echo "The bear is on the move." | hmmtag tag',
        "hmmtag tag -m en-upos --input-format conllu untagged.conllu",
    ),
)
@options.files()
@options.model
@options.dictionaries
@options.force
@options.output_format("slash", "tsv", "conllu", "jsonl")
@options.tokenized
@options.segmenter
@click.option(
    "--input-format",
    type=click.Choice(["text", "conllu", "columns"]),
    default="text",
    help="With conllu or columns, fill in the tags and leave the rest alone.",
)
@click.option(
    "--keep-tags", is_flag=True, help="Keep the tags that the input has, and fill the gaps."
)
@options.column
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
    tokenized: bool,
    segmenter: str | None,
    input_format: str,
    keep_tags: bool,
    column: int | None,
    confidence: bool,
    nbest: int | None,
    plain: bool,
    encoding: str,
    output: str | None,
    jobs: int | None,
    quiet: bool,
) -> None:
    """Tag text, one output line for each input line."""
    in_place = input_format != "text" and (format_ is None or format_ == input_format)
    format_ = options.format_for(format_, "slash", confidence)
    if keep_tags and input_format == "text":
        raise click.UsageError("--keep-tags needs --input-format conllu or --input-format columns")
    if nbest and in_place:
        raise click.UsageError("--nbest cannot fill in a file; choose another format with -f")
    if segmenter and (tokenized or input_format != "text"):
        raise click.UsageError(
            "--segmenter is for raw text, and this input is already cut into words"
        )
    if column and "conllu" in (input_format, format_) and not FORM < column < MISC:
        raise click.UsageError("in CoNLL-U, --column is upos, xpos, or a number from 3 to 9")
    name = models.choose(model, "tag", quiet)
    console.refuse_overwriting(
        output, [*files, *dictionaries, *map(models.file_of, (name, segmenter))]
    )
    lines = Filter(files, encoding, output, quiet, jobs)
    from hmmtag.formats.writers import Style
    from hmmtag.tools import tagging as pipeline

    router = models.open_router(
        name, model is None and segmenter is None, plain, dictionaries, segmenter, force
    )
    style = Style(format_, colour=console.wants_colour(output), column=column)
    request = pipeline.Request(router, style, confidence, nbest)
    if input_format == "text":
        from hmmtag.text.lines import read_blocks
        from hmmtag.tools.suiting import Lookout

        lookout = Lookout(router, tokenized, partial(console.note, quiet=quiet))
        job = partial(pipeline.tag_lines, request, tokenized)
        lines.run(job, nbest, lambda path, reading: lookout.watch(read_blocks(path, reading)))
        return
    from hmmtag.formats.filling import Filling, read_forms

    has_tag = partial(pipeline.has_tag, router)
    filling = Filling(input_format, column, has_tag, replacing=in_place and not keep_tags)
    job = partial(pipeline.tag_columns, request, filling, keep_tags, in_place)
    lines.run(job, nbest, partial(read_forms, filling))
