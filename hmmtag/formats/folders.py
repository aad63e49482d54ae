"""Which files of a folder belong to its corpus."""

import os
import re
from collections.abc import Callable, Sequence

from hmmtag.compute.files import StrPath, naming

MODEL_START = re.compile(r"(?:(?:#.*|---)?\n)*format: \d+\n(?:(?:#.*)?\n)*[a-z_]+:\s")

_LEFT_BY_PROGRAMS = re.compile(r"\..*|~\$.*|.*~|.*\.bak|thumbs\.db|desktop\.ini|__MACOSX", re.I)
_COMPANION = re.compile(
    r"(readme|licen[cs]e|contents|copying|changelog|(?-i:NOTES|AUTHORS|TODO))(\.\w+)?|cats\.txt"
    r"|.*\.(md|markdown|rst|ya?ml|json|cff)(\.gz)?",  # notes, models and their metadata
    re.IGNORECASE,
)


def list_files(paths: Sequence[StrPath]) -> tuple[list[str], list[str]]:
    """A corpus's files, with folders opened in order of name, and those that were skipped."""
    return _list(
        paths, lambda path: _COMPANION.fullmatch(os.path.basename(path)) or _is_model(path)
    )


def list_documents(paths: Sequence[StrPath]) -> tuple[list[str], list[str]]:
    """The same for raw texts, among which notes are texts too."""
    return _list(paths, lambda path: path.endswith(".yaml") and _is_model(path))


def _list(paths: Sequence[StrPath], skips: Callable[[str], object]) -> tuple[list[str], list[str]]:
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
                if _LEFT_BY_PROGRAMS.fullmatch(name) or skips(inner):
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
