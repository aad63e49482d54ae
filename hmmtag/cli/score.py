"""`hmmtag score`."""

import json
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import click

from hmmtag.cli import console, models, options
from hmmtag.cli.filtering import Filter

if TYPE_CHECKING:
    from hmmtag.segmenting.segmenter import Segmenter
    from hmmtag.tagging.tagger import Tagger
    from hmmtag.tools.routing import Router


@click.command(
    "score", epilog=options.example('echo "walk shop clean" | hmmtag score -m weather -f jsonl')
)
@options.files()
@options.model
@options.output_format("text", "jsonl")
@options.tokenized
@options.always_plain
@options.encoding
@options.output()
@options.quiet
def command(
    files: list[str],
    model: str | None,
    format_: str | None,
    tokenized: bool,
    encoding: str,
    output: str | None,
    quiet: bool,
) -> None:
    """Give the natural-log likelihood of each line, under a model's base."""
    from hmmtag.loading import load

    name = models.choose(model, "tag", quiet)
    console.refuse_overwriting(output, [*files, models.file_of(name)])
    scorer = models.open_router(name, True, plain=True) if model is None else load(name, plain=True)
    job = partial(_score, scorer, format_ == "jsonl", tokenized)
    Filter(files, encoding, output, quiet).run(job)


def _score(
    scorer: "Router | Tagger | Segmenter", as_json: bool, tokenized: bool, lines: str, _: int
) -> Iterator[bytes]:
    from hmmtag.formats.writers import format_number
    from hmmtag.text.pieces import encode
    from hmmtag.text.text import Text
    from hmmtag.tools.likelihood import log_likelihoods, reports
    from hmmtag.tools.observations import observe
    from hmmtag.tools.routing import Router

    def rounded(value: object) -> object:
        return float(format_number(value)) if isinstance(value, float) else value

    def score(model: "Tagger | Segmenter", text: Text) -> list[str]:
        observed = observe(model, text, tokenized)
        if not as_json:
            return list(map(format_number, log_likelihoods(observed)))
        return [
            json.dumps(
                {key: rounded(v) for key, v in report.items()} | {"model": model.name},
                ensure_ascii=False,
            )
            for report in reports(observed, model.card.tags)
        ]

    if isinstance(scorer, Router):
        by_line: dict[int, str] = {}
        for tagger, excerpt, numbers in scorer.divide(Text(lines)):
            by_line.update(zip(numbers.tolist(), score(tagger, excerpt.text), strict=True))
        results = [by_line[line] for line in range(len(by_line))]
    else:
        results = score(scorer, Text(lines))
    yield encode("\n".join(results) + "\n")
