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
    from hmmtag.tools.evaluating import SegmentationReport, TaggingReport


@click.command("evaluate", epilog=options.example("hmmtag evaluate -m en-upos gold.conllu"))
@options.files("GOLD...")
@options.model
@options.dictionaries
@options.force
@options.output_format("text", "json")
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
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.text.lines import ReadOptions
    from hmmtag.tools.evaluating import evaluate_segmenter, evaluate_tagger

    paths, _ = list_files(files)
    console.refuse_overwriting(output, [*paths, *dictionaries, models.file_of(model)])
    with console.progress(paths, quiet) as bar:
        reading = ReadOptions(encoding, progress=bar)
        if model is not None:
            analyser = load(model, plain=plain)
            if task not in (None, analyser.card.task):
                raise click.UsageError(f"the task of {model} is {analyser.card.task}, not {task}")
            corpus = Corpus(files, reading, input_format, analyser.card.task, column)
        else:
            corpus = Corpus(files, reading, input_format, task, column, untagged_is_segmented=True)
            name = models.choose(None, corpus.task, quiet)
            console.refuse_overwriting(output, [models.file_of(name)])
            if corpus.task == "segment":
                analyser = models.open_segmenter(name, plain)
            else:
                analyser = models.tagger_for(
                    " ".join(corpus.first.tokens().spelled_out()), name, plain
                )
        analyser = analyser.obeying(models.open_dictionary(dictionaries, force))
        gold = (section.read() for section in corpus)
        report: TaggingReport | SegmentationReport
        if isinstance(analyser, Tagger):
            corpus.conllu_column = UPOS if analyser.universal else XPOS
            report = evaluate_tagger(analyser, gold)
        else:
            report = evaluate_segmenter(analyser, gold)

    facts = {
        "model": analyser.name,
        "sha256": analyser.file.digest,
        "plain": analyser.scorer.exact,
    }
    facts |= {"version": __version__, "task": analyser.card.task, **_as_json(report)}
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

    name, digest, plain, version, _, *_ = facts.values()
    figures = list(facts.items())[5:]
    rows = [["model", f"{name}{' (plain)' * plain}, sha256 {digest[:12]}, hmmtag {version}"]]
    rows += [[key.replace("_", " "), shown(v)] for key, v in figures if not isinstance(v, list)]
    yield from aligned(rows)
    for _, table in figures:
        if isinstance(table, list) and table:
            yield ""
            yield from aligned([list(table[0]), *([*map(shown, row.values())] for row in table)])
