"""The group of commands."""

from importlib import import_module
from typing import Any

import click

from hmmtag.errors import HmmtagError, printable
from hmmtag.version import __version__

_COMMANDS = (
    *("train", "tag", "segment", "discover", "annotate", "evaluate", "score"),
    *("explain", "sample", "baum-welch", "merge", "inspect"),
)
_PIPE_CLOSED = 141  # what a shell reports for a program that SIGPIPE ended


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
            click.echo(printable(str(error)), err=True)
        except MemoryError:
            click.echo("there is not enough memory; try shorter lines, or -j 1", err=True)
        except BrokenPipeError:
            ctx.exit(_PIPE_CLOSED)
        raise click.exceptions.Exit(1)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog='\b\nExample:\n  echo "The bear is on the move." | hmmtag tag',
)
@click.version_option(__version__, prog_name="hmmtag")
def hmmtag() -> None:
    """Tag parts of speech and segment words, with hidden Markov models."""
