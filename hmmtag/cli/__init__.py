"""The command line. Only this folder imports click, prints or exits."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from hmmtag.compute.runtime import tune_process
from hmmtag.errors import HmmtagError
from hmmtag.version import __version__

_COMMANDS = (
    *("train", "tag", "segment", "evaluate", "score"),
    *("explain", "sample", "baum-welch", "merge", "inspect"),
)
# What a shell reports for a program that SIGINT or SIGPIPE ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Commands(click.Group):
    """Imports a command only when it is used, and turns failures into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"hmmtag.cli.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HmmtagError as error:
            click.echo(str(error), err=True)
        except MemoryError:
            click.echo("there is not enough memory; try shorter lines, or -j 1", err=True)
        except BrokenPipeError:
            ctx.exit(_PIPE_CLOSED)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        raise click.exceptions.Exit(1)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog='\b\nExample:\n  echo "The bear is on the move." | hmmtag tag',
)
@click.version_option(__version__, prog_name="hmmtag")
def hmmtag() -> None:
    """Tag parts of speech and segment words, with hidden Markov models."""


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):  # it may be closed
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        hmmtag(prog_name="hmmtag")
    except SystemExit as stop:
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, OSError):
                stream.flush()
        # All is written and closed. An orderly shutdown would wait on threads that are still
        # reading, and takes as long as tagging a page does.
        os._exit(stop.code if isinstance(stop.code, int) else 1)
