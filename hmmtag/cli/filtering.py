"""Running a job over every block of some files, in order, on as many cores as pay."""

import copyreg
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import click

from hmmtag.cli.console import on_terminal, progress, total_size, writing
from hmmtag.compute.parallel import Cores, Item, Result
from hmmtag.compute.runtime import settle_memory
from hmmtag.errors import HmmtagError
from hmmtag.model.catalog import ModelFile, by_name_if_bundled
from hmmtag.text.lines import BLOCK_BYTES, Block, ReadOptions, read_blocks

# job(text, first, *extra) gives the output for a block's lines, the first numbered `first`.
Job = Callable[..., Iterable[bytes]]

_LARGE_INPUT = 2 << 20  # bytes; less is done by the time that a worker is ready
_BULK = 1 << 15  # characters in a block


class Filter:
    """Make it before loading a model, so that workers can start meanwhile."""

    def __init__(
        self,
        files: Sequence[str],
        encoding: str,
        output: str | None,
        quiet: bool,
        jobs: int | None = 1,
        effort: int = 1,
    ) -> None:
        """`effort` is how many times as much work a byte is as in `tag`."""
        self._files, self._encoding, self._output, self._quiet = files, encoding, output, quiet
        cores = Cores(jobs, _LARGE_INPUT // effort, total_size(files))
        self._cores = click.get_current_context().with_resource(cores)

    def run(
        self,
        job: Job,
        nbest: int | None = None,
        read: Callable[[str, ReadOptions], Iterator[Block]] = read_blocks,
        block_bytes: int = BLOCK_BYTES,
    ) -> None:
        """`read` gives one file's blocks."""
        # The n best of a line take n times the memory, so fewer lines are taken at a time.
        size = max(block_bytes // (nbest or 1), 512)

        def blocks(reading: ReadOptions) -> Iterator[tuple[Block, int]]:
            reading = reading._replace(size=size)
            return _numbered(block for path in self._files for block in read(path, reading))

        self.share_out(partial(_attempt, job), blocks, _size, _until_error)

    def share_out(
        self,
        job: Callable[[Item], Result],
        read: Callable[[ReadOptions], Iterable[Item]],
        size_of: Callable[[Item], int],
        finish: Callable[[Iterable[Result]], Iterable[bytes]],
    ) -> None:
        """Do the job for each item that is read, and write what `finish` makes of the results."""
        copyreg.pickle(ModelFile, by_name_if_bundled)
        hidden = self._quiet or on_terminal(self._output)
        with writing(self._output) as write, progress(self._files, hidden) as bar:
            items = read(ReadOptions(self._encoding, eager=True, progress=bar))
            for chunk in finish(self._cores.map(job, items, size_of)):
                write(chunk)


def _until_error(results: Iterable[tuple[list[bytes], HmmtagError | None]]) -> Iterator[bytes]:
    for chunks, error in results:
        yield from chunks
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
    """A block's output. If a line fails, the output of those before it, and the error."""
    block, first = item
    try:
        with block.locating():
            chunks = list(job(block.text, first, *block.extra))
    except HmmtagError as error:
        good = (error.line or 0) - block.line if error.source == block.source else 0
        if good <= 0:
            return [], error
        before = block._replace(text="\n".join(block.text.split("\n")[:good]) + "\n")
        chunks, earlier = _attempt(job, (before, first))
        return chunks, earlier or error
    if len(block.text) > _BULK:
        settle_memory()
    return chunks, None
