"""A command's surroundings: where its output goes, and what it says on stderr."""

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import NoReturn, TextIO

import click

from hmmtag.compute.files import check_writable, is_stream, naming, open_descriptor, replacing
from hmmtag.compute.runtime import tidying
from hmmtag.errors import printable

_PATIENCE = 0.5  # seconds before a progress bar appears


def note(message: str, quiet: bool) -> None:
    if not quiet:
        click.echo(printable(message), err=True)


def _status(path: str, dash: TextIO) -> os.stat_result | None:
    """Of a regular file. `dash` is what `-` stands for."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(dash.fileno()) if path == "-" else os.stat(path)
        return status if stat.S_ISREG(status.st_mode) else None
    return None


def _refuse(name: str, reason: str) -> NoReturn:
    note(f"{name}: {reason}", quiet=False)
    raise click.exceptions.Exit(2)


def refuse_overwriting(output: str | None, inputs: Iterable[str | None]) -> None:
    """Stop if the output, or the file behind stdout, is one of the inputs under any name."""
    if target := _status(output := output or "-", sys.stdout):
        for path in filter(None, inputs):
            if (status := _status(path, sys.stdin)) and os.path.samestat(status, target):
                name = output if output != "-" else path if path != "-" else "<stdout>"
                role = "where the output goes" if output == "-" != path else "an input"
                _refuse(name, f"it is also {role}; name another output with -o")


def check_model_output(output: str, inputs: Iterable[str | None], overwrite: bool) -> None:
    """Stop before the work if a model would replace what hmmtag cannot make again.

    In `train -o part?.txt`, for one, the shell makes the first corpus the output.
    """
    from hmmtag.model.catalog import is_written_model

    refuse_overwriting(output, inputs)
    if output in ("", "-") or open_descriptor(output) is not None:
        return
    check_writable(output)
    old = _status(output, sys.stdout)
    if old and old.st_size and not overwrite and not is_written_model(output):
        _refuse(
            output, "it is no model that hmmtag wrote; name another with -o, or add --overwrite"
        )


def total_size(paths: Sequence[str]) -> int | None:
    """The bytes that will be read, where that is known."""
    statuses = [_status(path, sys.stdin) for path in paths if not path.lower().endswith(".gz")]
    sizes = [status.st_size for status in statuses if status]
    return sum(sizes) if len(sizes) == len(paths) else None


def on_terminal(output: str | None) -> bool:
    return output in (None, "-") and sys.stdout is not None and sys.stdout.isatty()


def wants_colour(output: str | None) -> bool:
    return (
        on_terminal(output) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


@contextmanager
def writing(output: str | None) -> Iterator[Callable[[bytes], object]]:
    """A function that writes to stdout at once, or to a file that is replaced only at the end."""
    if output and output != "-":
        with replacing(output) as file:
            yield file.write
        return

    def write(data: bytes) -> None:
        with naming("<stdout>", "write"):
            if sys.stdout is None:
                raise OSError("it is closed")
            try:
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()
            except OSError as error:
                if error.errno == errno.EINVAL and is_stream(sys.stdout):
                    raise BrokenPipeError from error  # as Windows reports one
                raise

    yield write


def write_text(text: str, output: str | None = None) -> None:
    with writing(output) as write:
        write(text.encode("utf-8", "backslashreplace"))


@contextmanager
def progress(paths: Sequence[str], hidden: bool) -> Iterator[Callable[[int], None] | None]:
    """A function to tell of bytes read. It draws a bar on a terminal, once the work proves long."""
    if hidden or sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _PATIENCE
    bar = click.progressbar(
        count(),  # never drawn from; click wants it where the length is unknown
        total_size(paths) or None,
        hidden=True,
        item_show_func=lambda done: f"{(done or 0) / 1e6:,.1f} MB",
        file=sys.stderr,
    )

    def advance(amount: int) -> None:
        bar.hidden = time.monotonic() < due or bar.pos + amount < 1 << 20
        bar.update(amount, bar.pos + amount)

    with tidying(bar.render_finish):  # which gives the cursor back
        try:
            yield advance
        finally:
            due = float("inf")  # a thread may still be reading
