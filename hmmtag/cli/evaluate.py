"""`hmmtag evaluate`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from hmmtag.cli import console, models, options
from hmmtag.formats.universal import UPOS, XPOS
from hmmtag.options import Task
from hmmtag.version import __version__

if TYPE_CHECKING:
    from hmmtag.formats.corpus import Corpus
    from hmmtag.text.dictionary import Dictionary


@click.command(
    "evaluate",
    epilog=options.example(
        "hmmtag evaluate -m en-upos gold.conllu",
        "hmmtag evaluate --raw gold.conllu",
        "hmmtag evaluate --folds 10 corpus.txt",
    ),
)
@options.files("GOLD...")
@options.model
@options.dictionaries
@options.force
@options.output_format("text", "json")
@click.option(
    "--raw", is_flag=True, help="Annotate the text of CoNLL-U, and give the CoNLL 2018 measures."
)
@click.option(
    "--folds",
    metavar="N",
    type=click.IntRange(2, 100),
    help="Cross-validate: measure each of N parts with a model of the others.",
)
@options.task
@options.corpus_shape
@options.column
@options.plain
@options.encoding
@options.output()
@options.quiet
def command(
    files: list[str],
    model: str | None,
    dictionaries: tuple[str, ...],
    force: bool,
    format_: str | None,
    raw: bool,
    folds: int | None,
    task: Task | None,
    input_format: str | None,
    column: int | None,
    plain: bool,
    encoding: str,
    output: str | None,
    quiet: bool,
) -> None:
    """Measure a model against a gold corpus."""
    from hmmtag.formats.corpus import Corpus
    from hmmtag.formats.folders import list_files
    from hmmtag.loading import load
    from hmmtag.model.catalog import sha256
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.text.lines import ReadOptions
    from hmmtag.tools.evaluating import evaluate_segmenter, evaluate_tagger

    if folds and model:
        raise click.UsageError("--folds trains its own models; leave out -m")
    if raw and task == "segment":
        raise click.UsageError("--raw measures a tagger; leave out --task")
    task = "tag" if raw else task
    paths, _ = list_files(files)
    console.refuse_overwriting(output, [*paths, *dictionaries, models.file_of(model)])
    with console.progress(paths, quiet) as bar:
        reading = ReadOptions(encoding, progress=bar)
        if folds:
            corpus = Corpus(files, reading, input_format, task, column)
            facts = _folded(corpus, folds, plain, raw, models.open_dictionary(dictionaries, force))
            _write(facts, format_, output)
            return
        if model is not None:
            analyser = load(model, plain=plain)
            if task not in (None, analyser.card.task):
                raise click.UsageError(f"the task of {model} is {analyser.card.task}, not {task}")
            corpus = Corpus(files, reading, input_format, analyser.card.task, column)
        else:
            corpus = Corpus(files, reading, input_format, task, column, untagged_is_segmented=True)
            name = models.choose(None, corpus.task, quiet, "en-upos" if raw else None)
            console.refuse_overwriting(output, [models.file_of(name)])
            if corpus.task == "segment":
                analyser = models.open_segmenter(name, plain)
            else:
                analyser = models.tagger_for(
                    " ".join(corpus.first.tokens().spelled_out()), name, plain
                )
        analyser = analyser.obeying(models.open_dictionary(dictionaries, force))
        gold = (section.read() for section in corpus)
        report: object
        if raw and isinstance(analyser, Tagger):
            from hmmtag.tools.comparing import evaluate_raw, read_treebanks

            report = evaluate_raw(analyser, list(read_treebanks(corpus)))
        elif isinstance(analyser, Tagger):
            corpus.conllu_column = UPOS if analyser.universal else XPOS
            report = evaluate_tagger(analyser, gold)
        else:
            report = evaluate_segmenter(analyser, gold)

    facts = {
        "model": analyser.name,
        "sha256": sha256(analyser.file.data),
        "plain": analyser.scorer.exact,
    }
    facts |= {"version": __version__, "task": analyser.card.task, **_as_json(report)}
    _write(facts, format_, output)


def _folded(
    corpus: "Corpus", folds: int, plain: bool, raw: bool, dictionary: "Dictionary | None"
) -> dict[str, Any]:
    from hmmtag.tools.folding import cross_validate, spreads

    rates = cross_validate(corpus, folds, plain, raw, dictionary)
    facts = {"plain": plain, "version": __version__, "task": corpus.task, "folds": folds}
    facts |= {name: spread._asdict() for name, spread in spreads(rates).items()}
    return facts | {"by_fold": [{"fold": number, **each} for number, each in enumerate(rates, 1)]}


def _write(facts: dict[str, Any], format_: str | None, output: str | None) -> None:
    text = (
        json.dumps(facts, ensure_ascii=False) if format_ == "json" else "\n".join(_as_text(facts))
    )
    console.write_text(text + "\n", output)


def _as_json(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_json, value))
    return (
        {k: _as_json(v) for k, v in value._asdict().items()} if hasattr(value, "_asdict") else value
    )


def _as_text(facts: dict[str, Any]) -> Iterator[str]:
    from hmmtag.tools.drawing import aligned

    def shown(value: object) -> str:
        if isinstance(value, float):
            return f"{100 * value:.2f}%"
        return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)

    def rows_of(table: list[dict[str, Any]]) -> list[list[str]]:
        header = [key.replace("_", " ") for key in table[0]]
        return [header, *([*map(shown, row.values())] for row in table)]

    figures = list(facts.items())[list(facts).index("task") + 1 :]
    model = facts.get("model", "one for each fold") + " (plain)" * facts["plain"]
    digest = f", sha256 {facts['sha256'][:12]}" if "sha256" in facts else ""
    rows = [["model", f"{model}{digest}, hmmtag {facts['version']}"]]
    rows += [
        [key.replace("_", " "), shown(v)] for key, v in figures if not isinstance(v, list | dict)
    ]
    yield from aligned(rows)
    measures = [
        {"measure": key.replace("_", " "), **v} for key, v in figures if isinstance(v, dict)
    ]
    for table in (measures, *(v for _, v in figures if isinstance(v, list))):
        if table:
            yield ""
            yield from aligned(rows_of(table))
