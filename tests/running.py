"""Running the command line: in this process, which is quick, or in one of its own."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from hmmtag.cli.commands import hmmtag
from tests.public import ROOT

PROGRAM = [sys.executable, "-m", "hmmtag"]
TAGGED, LABELLED = (ROOT / "corpora" / name for name in ("tagged.txt", "bmes.txt"))


def invoke(command, stdin=""):
    return CliRunner().invoke(hmmtag, shlex.split(command), stdin, catch_exceptions=False)


def run(command, stdin=""):
    """The output of a command that succeeds."""
    result = invoke(command, stdin)
    assert result.exit_code == 0, result.stderr
    return result.stdout_bytes.decode()


def run_json(command, stdin=""):
    return [json.loads(line) for line in run(command, stdin).split("\n")[:-1]]


def error_of(command, stdin="", status=1):
    """The last line that a failing command prints. For bad data it is the only one."""
    result = invoke(command, stdin)
    assert result.exit_code == status, result.output
    lines = result.stderr.splitlines()
    assert status == 2 or len(lines) == 1
    return lines[-1]


def start(command, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*PROGRAM, *shlex.split(command)], **pipes | options)


def finish(command, stdin=b"", **options):
    """The exit status, stdout and stderr of a real process."""
    with start(command, **options) as process:
        out, err = process.communicate(stdin, timeout=120)
    return process.returncode, out, err.decode()


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name
