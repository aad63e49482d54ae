"""`hmmtag train`."""

import os

import click

from hmmtag.cli import console, models, options
from hmmtag.compute.files import naming
from hmmtag.compute.parallel import Cores
from hmmtag.options import Task

_LARGE_CORPUS = 8 << 20  # bytes; less is counted by the time that a worker could help


@click.command(
    "train",
    epilog=options.example(
        "hmmtag train corpus.txt", "hmmtag train --task segment words.txt -o words.yaml"
    ),
)
@options.files("CORPUS...")
@options.output("The model file.  [default: models/tagger.yaml or models/segmenter.yaml]")
@options.overwrite
@options.task
@options.corpus_shape
@options.column
@click.option(
    "--lemma-column",
    metavar="N",
    type=click.IntRange(2, 999),
    help="The column of the lemmas, in a corpus in columns. CoNLL-U needs no option.",
)
@click.option(
    "--lexicon",
    "lexicons",
    type=options.PATH,
    multiple=True,
    help="A word list, written as a user dictionary, to make part of the model. May be repeated.",
)
@click.option("--plain", is_flag=True, help="Write only the textbook first-order model.")
@click.option(
    "--alpha", type=float, default=1.0, help="The amount added to each count.  [default: 1]"
)
@click.option(
    "--metadata", type=options.PATH, help="YAML with source, terms, meanings and temperature."
)
@options.encoding
@options.jobs
@options.quiet
def command(
    files: list[str],
    output: str | None,
    overwrite: bool,
    task: Task | None,
    input_format: str | None,
    column: int | None,
    lemma_column: int | None,
    lexicons: tuple[str, ...],
    plain: bool,
    alpha: float,
    metadata: str | None,
    encoding: str,
    jobs: int | None,
    quiet: bool,
) -> None:
    """Count tagged corpora or BMES-labelled text into a model."""
    if lexicons and plain:
        raise click.UsageError("a plain model has no word lists; leave out --lexicon or --plain")
    if lemma_column and (plain or task == "segment"):
        raise click.UsageError("only a tagger has lemmas, and not a plain one")
    cores = Cores(jobs, _LARGE_CORPUS, console.total_size(files))
    click.get_current_context().with_resource(cores)
    from hmmtag.formats.corpus import Corpus
    from hmmtag.formats.folders import list_files
    from hmmtag.model.counts import Metadata
    from hmmtag.model.dictionaries import load_lexicons
    from hmmtag.model.writing import dump
    from hmmtag.text.lines import ReadOptions
    from hmmtag.tools.training import check_alpha, train_corpus

    try:
        check_alpha(alpha, plain)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--alpha") from None
    paths, skipped = list_files(files)
    if output:
        console.check_model_output(output, [*paths, *lexicons, metadata], overwrite)
    notes = Metadata()
    if metadata:
        from hmmtag.model.catalog import read_whole
        from hmmtag.model.reading import load_metadata

        notes = load_metadata(read_whole(metadata), metadata)
    lists = load_lexicons(lexicons)
    with console.progress(paths, quiet) as bar:
        corpus = Corpus(files, ReadOptions(encoding, progress=bar), input_format, task, column)
        target = output or models.LOCAL[corpus.task]
        console.check_model_output(target, [*paths, *lexicons, metadata], overwrite)
        model = train_corpus(corpus, plain, alpha, notes, cores, lists, lemma_column)
    if output is None:
        with naming(target, "write"):
            os.makedirs(os.path.dirname(target), exist_ok=True)
    with console.writing(target) as write:
        write(dump(model))
    if skipped:
        console.note(f"skipped {', '.join(skipped)}", quiet)
    console.note(f"trained {models.summary(model)}; wrote {target}", quiet)
