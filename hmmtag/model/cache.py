"""A per-user cache of compiled arrays, mapped into memory. No answer ever depends on it.

A file is a checksum, the length of a JSON header, the header, and the arrays, each on a page of
its own. One that is missing, damaged or unwritable only means compiling again.
"""

import json
import mmap
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.compute.files import replacing
from hmmtag.compute.hashing import HashTable
from hmmtag.compute.numbering import BitTable, Numbering
from hmmtag.compute.runtime import give_back_memory
from hmmtag.errors import HmmtagError

MAX_BYTES = 1 << 30
MAX_FILES = 64
SMALL_SOURCE = 1 << 16  # compiling less than this many bytes is about as quick as a cache

_PATIENCE = 10.0  # seconds
_PAGE = 4096
_SUFFIX = ".compiled"
_WRAPPERS = {kind.__name__: kind for kind in (BitTable, HashTable)}

Tables = TypeVar("Tables", bound=NamedTuple)


class Compiled(dict[str, Any]):
    """Arrays, look-up tables and JSON values, stored and fetched as named tuples."""

    @classmethod
    def of(cls, *groups: NamedTuple) -> "Compiled":
        return cls(
            (f"{type(group).__name__}.{field}", value)
            for group in groups
            for field, value in group._asdict().items()
        )

    def fetch(self, kind: type[Tables]) -> Tables:
        return kind._make(self[f"{kind.__name__}.{field}"] for field in kind._fields)


def cached(key: str, source_size: int, compile_: Callable[[], Compiled]) -> Compiled:
    """What `compile_` returns. `key` must name everything that it depends on, except the code."""
    if source_size < SMALL_SOURCE:
        return compile_()
    key = f"{key}-{_code_version()}"
    path = os.path.join(folder(), key + _SUFFIX)
    with suppress(OSError, ValueError):
        return _read(path, key)
    with _in_turn():
        with suppress(OSError, ValueError):
            return _read(path, key)
        compiled = compile_()
        with suppress(OSError, ValueError, HmmtagError):
            _write(path, key, compiled)
            _evict()
            give_back_memory()
            compiled = _read(path, key)  # so that the rest can be given back too
        give_back_memory()  # before another process has its turn
    return compiled


@contextmanager
def _in_turn() -> Iterator[None]:
    """Make the folder and lock it, so that processes that start together compile only once."""
    with ExitStack() as held:
        with suppress(ImportError, OSError):  # without a lock, each compiles for itself
            os.makedirs(folder(), 0o700, exist_ok=True)
            import fcntl

            held.callback(os.close, lock := os.open(folder(), os.O_RDONLY))
            while os.access(folder(), os.W_OK):  # else no file will come of waiting
                with suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if time.monotonic() > _deadline():
                    break
                time.sleep(0.01)
        yield


@cache
def _deadline() -> float:
    """One for all of a process's waiting, since the lock's holder may be suspended."""
    return time.monotonic() + _PATIENCE


def folder() -> str:
    if chosen := os.environ.get("HMMTAG_CACHE"):
        return chosen
    base = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME", "")
    if not os.path.isabs(base):  # the XDG specification says to ignore a relative path
        base = os.path.expanduser(os.path.join("~", ".cache"))
    return os.path.join(base, "hmmtag")


@cache
def _code_version() -> str:
    """Changes with any source file, since two checkouts can share a version number."""
    stamps: list[object] = [sys.version_info[:2], sys.byteorder, np.__version__]
    for place, folders, names in os.walk(os.path.dirname(os.path.dirname(__file__))):
        folders[:] = sorted(set(folders) - {"__pycache__", "bundled", "cli"})
        for name in sorted(names):
            status = os.stat(os.path.join(place, name))
            stamps.append((status.st_size, status.st_mtime_ns))
    return f"{zlib.crc32(repr(stamps).encode()):08x}"


def _page_sums(data: Ints) -> Ints:
    """The sum of each page's words. A checksum of these is as quick as reading the memory."""
    sums: Ints = data.view(np.uint64).reshape(-1, _PAGE // 8).sum(axis=1)
    return sums


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % _PAGE)


def _write(path: str, key: str, compiled: Compiled) -> None:
    values, layout, bodies, offset = {}, {}, [], 0
    for name, value in compiled.items():
        array = value.array if isinstance(value, Numbering) else value
        if isinstance(array, np.ndarray):
            layout[name] = (array.dtype.str, array.shape, offset, type(value).__name__)
            data = np.ascontiguousarray(array).ravel().view(np.uint8)
            whole = len(data) - len(data) % _PAGE
            bodies += [data[:whole], np.frombuffer(_padded(data[whole:].tobytes()), np.uint8)]
            offset += whole + len(bodies[-1])
        else:
            values[name] = value
    if offset > MAX_BYTES // 2:
        return
    header = json.dumps([key, values, layout]).encode()
    checksum = zlib.crc32(header)
    for body in bodies:
        checksum = zlib.crc32(_page_sums(body).data, checksum)
    with replacing(path, durable=False) as file:
        file.write(_padded(checksum.to_bytes(4) + len(header).to_bytes(4) + header))
        file.writelines(body.data for body in bodies)


def _read(path: str, key: str) -> Compiled:
    with open(path, "rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    end = 8 + int.from_bytes(memory[4:8])
    header, body = memory[8:end], np.frombuffer(memory, np.uint8)[end + -end % _PAGE :]
    if zlib.crc32(_page_sums(body).data, zlib.crc32(header)) != int.from_bytes(memory[:4]):
        raise ValueError("damaged")
    with suppress(AttributeError, OSError):  # the check touched every page, and a run may need few
        memory.madvise(mmap.MADV_DONTNEED)
    stored_key, values, layout = json.loads(header)
    if stored_key != key:
        raise ValueError("renamed")
    with suppress(OSError):
        os.utime(path)  # the least recently used go first
    for name, (kind, shape, offset, wrapper) in layout.items():
        array = np.ndarray(shape, kind, body, offset)
        values[name] = _WRAPPERS[wrapper](array) if wrapper in _WRAPPERS else array
    return Compiled(values)


def _evict() -> None:
    ours = [
        each
        for each in os.scandir(folder())
        if each.name.endswith(_SUFFIX) or each.name.startswith(".hmmtag-")
    ]
    total = 0
    for index, entry in enumerate(sorted(ours, key=lambda each: -each.stat().st_mtime)):
        total += entry.stat().st_size
        if total > MAX_BYTES or index >= MAX_FILES:
            os.unlink(entry.path)
