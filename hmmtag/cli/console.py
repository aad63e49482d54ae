"""A command's surroundings: where its output goes, and what it says on stderr."""

import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

from hmmtag.compute.files import naming, replacing

_BAR = 30
_PATIENCE = 0.5  # seconds before a progress bar appears


def note(message: str, quiet: bool) -> None:
    if not quiet:
        click.echo(message, err=True)


def _status(path: str) -> os.stat_result | None:
    with suppress(OSError, ValueError, AttributeError):
        return os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)
    return None


def refuse_overwriting(output: str | None, inputs: Iterable[str | None]) -> None:
    """Stop if the output is one of the inputs, under any name."""
    target = _status(output) if output and output != "-" else None
    if target and stat.S_ISREG(target.st_mode):
        for path in filter(None, inputs):
            if (status := _status(path)) and os.path.samestat(status, target):
                click.echo(f"{output}: it is also an input; name another output with -o", err=True)
                raise click.exceptions.Exit(2)


def total_size(paths: Sequence[str]) -> int | None:
    """The bytes that will be read, where that is known."""
    statuses = [None if path.endswith(".gz") else _status(path) for path in paths]
    sizes = [status.st_size for status in statuses if status and stat.S_ISREG(status.st_mode)]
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
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()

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
    total, done, due, width = total_size(paths), 0, time.monotonic() + _PATIENCE, 0

    def advance(amount: int) -> None:
        nonlocal done, due, width
        done += amount
        if time.monotonic() >= due and done > 1 << 20:
            due, line = time.monotonic() + 0.1, f"{done / 1e6:,.1f} MB"
            if total:
                share = min(done / total, 1)
                line = f"[{'#' * int(share * _BAR):-<{_BAR}}] {share:4.0%}  {line}"
            width = len(line)
            click.echo(f"\r{line}", err=True, nl=False)

    try:
        yield advance
    finally:
        due = float("inf")
        if width:
            click.echo(f"\r{'':{width}}\r", err=True, nl=False)
