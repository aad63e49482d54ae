"""The command line. Only this folder imports click, prints or exits."""

import os
import sys
from contextlib import suppress

from hmmtag.compute.runtime import exit_on_signals, tune_process


def main() -> None:
    exit_on_signals()  # before the slow imports, so that Ctrl-C is quiet in them too
    tune_process()
    from hmmtag.cli.commands import hmmtag

    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):  # it may be closed
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    status = 1
    try:
        hmmtag(prog_name="hmmtag")
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 1
    except OSError as error:  # click itself writes --help and --version
        with suppress(OSError):
            print(f"{error.filename or '<stdout>'}: {error.strerror or error}", file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError):
            stream.flush()
    # All is written and closed. An orderly shutdown would wait on threads that are still reading,
    # and takes as long as tagging a page does.
    os._exit(status)
