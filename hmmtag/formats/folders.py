"""Which files of a folder belong to its corpus."""

import os
import re
from collections.abc import Sequence

from hmmtag.compute.files import StrPath, naming

MODEL_START = re.compile(r"(?:(?:#.*|---)?\n)*format: \d+\n(?:(?:#.*)?\n)*[a-z_]+:\s")

_COMPANION = re.compile(
    r"(readme|licen[cs]e|contents|copying|changelog|(?-i:NOTES|AUTHORS|TODO))(\.\w+)?|cats\.txt"
    r"|.*\.(md|markdown|rst|ya?ml|json|cff)(\.gz)?"  # notes, models and their metadata
    r"|\..*|~\$.*|.*~|.*\.bak|thumbs\.db|desktop\.ini|__MACOSX",  # what other programs leave
    re.IGNORECASE,
)


def list_files(paths: Sequence[StrPath]) -> tuple[list[str], list[str]]:
    """The files to read, with folders opened in order of name, and those that were skipped."""
    files: list[str] = []
    skipped: list[str] = []

    def visit(path: str, above: frozenset[str]) -> None:
        if path == "-" or not os.path.isdir(path):
            files.append(path)
        elif (real := os.path.realpath(path)) not in above:  # a link may lead back up
            with naming(path, "read"):
                names = sorted(os.listdir(path))
            for name in names:
                inner = os.path.join(path, name)
                if _COMPANION.fullmatch(name) or _is_model(inner):
                    skipped.append(inner)
                else:
                    visit(inner, above | {real})

    for path in paths:
        visit(os.fspath(path), frozenset())
    return files, skipped


def _is_model(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with naming(path, "read"), open(path, encoding="latin-1") as file:
        return bool(MODEL_START.match(file.read(1024)))
