"""`hmmtag discover`."""

import click

from hmmtag.cli import console, models, options
from hmmtag.errors import Renumbering
from hmmtag.options import MIN_COUNT


@click.command(
    "discover",
    epilog=options.example(
        "hmmtag discover novel.txt -o words.txt", "hmmtag segment -u words.txt novel.txt"
    ),
)
@options.files()
@options.model
@options.dictionaries
@options.force
@click.option(
    "-n", "--limit", metavar="N", type=click.IntRange(0), help="Give only the N best words."
)
@click.option(
    "--min-count",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=MIN_COUNT,
    show_default=True,
    help="How often a word must occur.",
)
@options.encoding
@options.output()
@options.quiet
def command(
    files: list[str],
    model: str | None,
    dictionaries: tuple[str, ...],
    force: bool,
    limit: int | None,
    min_count: int,
    encoding: str,
    output: str | None,
    quiet: bool,
) -> None:
    """Find a text's new words, as a dictionary for -u."""
    name = models.choose(model, "segment", quiet)
    console.refuse_overwriting(output, [*files, *dictionaries, models.file_of(name)])
    from hmmtag.segmenting.discovering import Discovery
    from hmmtag.text.lines import ReadOptions, read_blocks
    from hmmtag.text.text import Text

    discovery = Discovery(models.open_segmenter(name, False, dictionaries, force))
    with console.writing(output) as write:
        with console.progress(files, quiet) as bar:
            for path in files:
                for block in read_blocks(path, ReadOptions(encoding, progress=bar)):
                    with Renumbering(block.line, block.source):
                        discovery.read(Text(block.text))
            words = discovery.words(limit, min_count)
        write("".join(f"{word} {count}\n" for word, _, count in words).encode())
    if not words and limit != 0:
        console.note("found no new words; try more text, or a lower --min-count", quiet)
