"""`hmmtag annotate`."""

from functools import partial

import click

from hmmtag.cli import console, models, options
from hmmtag.cli.filtering import Filter
from hmmtag.errors import HmmtagError


@click.command(
    "annotate",
    epilog=options.example(
        "hmmtag annotate texts/ -o corpus.conllu",
        "hmmtag annotate -m french.yaml --input-format xml -f vertical novel.xml",
    ),
)
@options.files("[FILE or FOLDER]...")
@options.model
@options.dictionaries
@options.force
@options.output_format("conllu", "vertical", "jsonl", "text", "slash", default="conllu")
@click.option(
    "--input-format",
    type=click.Choice(["text", "lines", "xml", "conllu"]),
    help="Running text, a sentence on each line, XML, or CoNLL-U to fill in.  [default: text]",
)
@options.segmenter
@options.encoding
@options.output()
@options.jobs
@options.quiet
def command(
    files: list[str],
    model: str | None,
    dictionaries: tuple[str, ...],
    force: bool,
    format_: str,
    input_format: str | None,
    segmenter: str | None,
    encoding: str,
    output: str | None,
    jobs: int | None,
    quiet: bool,
) -> None:
    """Turn documents into sentences, lemmas, tags and features.

    Each file is a document. The formats text and slash have a sentence on each line.
    """
    from hmmtag.formats.folders import list_documents

    if segmenter and input_format == "conllu":
        raise click.UsageError("--segmenter is for raw text, and CoNLL-U is already cut into words")
    name = models.choose(model, "tag", quiet, bundled="en-upos")
    paths, skipped = list_documents(files)
    console.refuse_overwriting(
        output, [*paths, *dictionaries, *map(models.file_of, (name, segmenter))]
    )
    if not paths:
        raise HmmtagError("the folder has no file to annotate", files[0])
    if skipped:
        console.note(f"skipped {', '.join(skipped[:5])}{', ...' * (len(skipped) > 5)}", quiet)
    for shape in ("xml", "conllu") if input_format is None else ():
        if found := next((path for path in paths if path.lower().endswith(f".{shape}")), None):
            raise click.UsageError(
                f"{found} seems not to be plain text; pass --input-format {shape}, "
                "or --input-format text to annotate all of it"
            )
    documents = Filter(paths, encoding, output, quiet, jobs, effort=3)
    from hmmtag.tools import annotating
    from hmmtag.tools.suiting import Lookout

    automatic = model is None and segmenter is None
    router = models.open_router(name, automatic, False, dictionaries, segmenter, force)
    if input_format == format_ == "conllu":
        documents.run(partial(annotating.fill_conllu, router), read=annotating.read_conllu_blocks)
        return
    lookout = Lookout(router, False, partial(console.note, quiet=quiet))
    documents.share_out(
        partial(annotating.write_passages, router, input_format == "lines", format_),
        lambda reading: annotating.read_pages(paths, reading, input_format or "text", lookout.read),
        lambda passages: sum(len(each.text) for each in passages),
        partial(annotating.finished, format_=format_),
    )
