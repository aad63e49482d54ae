"""Running a job over every block of some files, in order, on as many cores as pay."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from hmmtag.cli.console import on_terminal, progress, total_size, writing
from hmmtag.errors import HmmtagError
from hmmtag.parallel import ordered_map
from hmmtag.text.lines import BLOCK_BYTES, Block, Reading, read_blocks

# job(text, first) gives the output for some whole lines, the first of them numbered `first`.
Job = Callable[[str, int], Iterable[bytes]]

_LARGE_INPUT = 4 << 20  # a worker takes about as long to start as this many bytes take to decode


class Streams(NamedTuple):
    files: Sequence[str]
    encoding: str
    output: str | None
    quiet: bool
    jobs: int | None = 1
    block_bytes: int = BLOCK_BYTES


def run(
    job: Job, streams: Streams, regroup: Callable[[Iterator[Block]], Iterator[Block]] = iter
) -> None:
    """`regroup` may move the places where one file's blocks are cut."""
    files = streams.files
    with (
        writing(streams.output) as write,
        progress(files, streams.quiet or on_terminal(streams.output)) as bar,
    ):
        reading = Reading(streams.encoding, streams.block_bytes, eager=True, progress=bar)
        blocks = _numbered(block for path in files for block in regroup(read_blocks(path, reading)))
        # A file says at once that it is large. A pipe has to prove it.
        large = 0 if (total_size(files) or 0) > _LARGE_INPUT else _LARGE_INPUT // 4
        for chunks, error in ordered_map(
            partial(_attempt, job), blocks, streams.jobs, _size, large
        ):
            for chunk in chunks:
                write(chunk)
            if error:
                raise error


def _numbered(blocks: Iterator[Block]) -> Iterator[tuple[Block, int]]:
    """Each block with the number of its first line among the lines of all the files."""
    first = 1
    for block in blocks:
        yield block, first
        first += block.text.count("\n")


def _size(item: tuple[Block, int]) -> int:
    return len(item[0].text)


def _attempt(job: Job, item: tuple[Block, int]) -> tuple[list[bytes], HmmtagError | None]:
    """A block's output. If a line fails, the output of those before it, wherever the block began."""
    block, first = item
    try:
        with block.locating():
            return list(job(block.text, first)), None
    except HmmtagError as error:
        good = (error.line or 0) - block.line if error.source == block.source else 0
        if good <= 0:
            return [], error
        before = block._replace(text="\n".join(block.text.split("\n")[:good]) + "\n")
        chunks, earlier = _attempt(job, (before, first))
        return chunks, earlier or error


def block_bytes(nbest: int | None) -> int:
    """The n best of a line take n times the memory, so fewer lines are taken at a time."""
    return max(BLOCK_BYTES // (nbest or 1), 512)
