"""Finding a model's file by its name."""

import io
import mmap
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hmmtag.compute.files import StrPath, naming
from hmmtag.errors import HmmtagError, quoted
from hmmtag.options import BUNDLED_MODELS

MAX_FILE_BYTES = 1 << 30
SEAL = "sealed: true  # the file is whole only if its last line is `end: true`"

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class ModelFile(NamedTuple):
    """A model's bytes, held from the start, so that a file replaced in mid-run changes nothing."""

    name: str
    content: bytes | mmap.mmap
    key: str  # for the cache: it changes whenever the content does

    def __reduce__(self) -> tuple[type, tuple[str, bytes, str]]:
        return ModelFile, (self.name, self.data, self.key)

    @classmethod
    def of(cls, name: str, data: bytes) -> "ModelFile":
        return cls(name, data, sha256(data))

    @classmethod
    def bundled(cls, name: str) -> "ModelFile":
        """Known by its size and time, as the code beside it is, and so read only if needed."""
        with naming(path := bundled_path(name), "read"), open(path, "rb") as file:
            status = os.fstat(file.fileno())
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(name, content, f"{name}-{status.st_size}-{status.st_mtime_ns}")

    @property
    def data(self) -> bytes:
        return self.content[:]


def by_name_if_bundled(file: ModelFile) -> tuple[Callable[..., ModelFile], tuple[object, ...]]:
    """A way to pickle it for a process of the same installation, which spares sending megabytes."""
    mapped = isinstance(file.content, mmap.mmap)
    return (ModelFile.bundled, (file.name,)) if mapped else file.__reduce__()


def sha256(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()


def bundled_path(name: str) -> str:
    """In a wheel the models are inside the package, and in a checkout beside it."""
    folder = os.path.join(_PACKAGE, "bundled")
    if not os.path.isdir(folder):
        folder = os.path.join(os.path.dirname(_PACKAGE), "models")
    return os.path.join(folder, f"{name}.yaml")


def open_model(name: StrPath) -> ModelFile:
    """A bundled model by its name, or any model by its path."""
    if name in BUNDLED_MODELS:
        return ModelFile.bundled(str(name))
    path = os.fspath(name)
    if not isinstance(path, str):
        raise TypeError("a model must be a name or a path, not bytes")
    if not os.path.exists(path):
        raise HmmtagError(
            f"there is no model {quoted(path, 200)}; give a file's path, "
            f"or one of {', '.join(BUNDLED_MODELS)}"
        )
    return ModelFile.of(path, read_whole(path))


def is_written_model(path: str) -> bool:
    """Whether the file begins as every model that hmmtag writes does, and no other file."""
    with _unpacked(path) as (file, _):
        head = file.read(200).decode("utf-8-sig", "replace")
    return bool(re.match(rf"format: \d+\r?\n{re.escape(SEAL)}", head))


@contextmanager
def _unpacked(path: str) -> Iterator[tuple[io.BufferedIOBase, int]]:
    """A file's content, and its size or else 0. No YAML begins as gzip does, whatever its name."""
    with naming(path, "read"), open(path, "rb") as file:
        if not file.peek().startswith(b"\x1f\x8b"):
            yield file, os.fstat(file.fileno()).st_size
            return
        import gzip

        yield gzip.GzipFile(fileobj=file), 0


def read_whole(path: str) -> bytes:
    with _unpacked(path) as (file, size):
        # A pipe has no size, so it is read a piece at a time.
        pieces = [file.read(size)] if size <= MAX_FILE_BYTES else []
        while size <= MAX_FILE_BYTES and (piece := file.read(1 << 16)):
            pieces.append(piece)
            size += len(piece)
    if size > MAX_FILE_BYTES:
        raise HmmtagError("the file is over the limit of 1 GiB", path)
    return b"".join(pieces)
