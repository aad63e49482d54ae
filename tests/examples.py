"""The examples in the manual."""

import os
import re
import shutil
import subprocess
import sysconfig

from tests.public import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def commands(block):
    """Each command of a `console` block, with the output that it shows."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)


def copy_samples():
    shutil.copytree(ROOT / "corpora", "corpora", ignore=shutil.ignore_patterns("public"))


def shell(script, **variables):
    """What a script prints, with this environment's programs first on the path."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    return subprocess.run(
        ["bash", "-ec", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PATH": path} | variables,
    )
