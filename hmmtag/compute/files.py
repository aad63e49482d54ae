"""Writing a file so that it is either whole or untouched."""

import os
import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, BinaryIO, cast

from hmmtag.compute.runtime import tidying
from hmmtag.errors import HmmtagError

StrPath = str | os.PathLike[str]

_STANDARD = {"/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}


@contextmanager
def naming(path: StrPath, action: str) -> Iterator[None]:
    """Report a failed file operation as `path: cannot <action>: <reason>`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (EOFError, zlib.error) as error:
        fault = f"cannot {action}: the gzip file is damaged or cut short"
        raise HmmtagError(fault, os.fspath(path)) from error
    except OSError as error:
        reason = error.strerror or str(error)
        raise HmmtagError(f"cannot {action}: {reason}", os.fspath(path)) from error


def is_stream(file: IO[Any]) -> bool:
    """Whether it is a pipe, a terminal or the like.

    `seekable()` cannot say: it is true of pipes on Windows, and of terminals on macOS.
    """
    try:
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    except (OSError, ValueError):  # it is in memory
        return False


def open_descriptor(path: str) -> int | None:
    """The descriptor that a name such as /dev/stdout or /dev/fd/3 stands for."""
    match = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,6})", _STANDARD.get(path, path))
    return int(match[1]) if match else None


def check_writable(path: StrPath) -> None:
    """Renaming a file over `path` would ask neither of these questions."""
    with naming(path, "write"):
        if os.path.isdir(path) or os.path.basename(path) in ("", ".", ".."):
            raise OSError("it names a folder; add the name of a file")
        if os.path.isfile(path) and not (
            os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)
        ):
            raise OSError("the file is read-only")


@contextmanager
def replacing(path: StrPath, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error.

    It keeps the mode and the owner of the file that it replaces, and is packed if it is named
    `.gz`. A device, a pipe or an open stream such as /dev/stdout is written directly.
    """
    name = os.fspath(path)
    with naming(name, "write"), _opened(name, durable) as file:
        if not name.lower().endswith(".gz"):
            yield file
            return
        import gzip

        # With no name and no time in the header, the same content gives the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            yield cast(BinaryIO, packed)


@contextmanager
def _opened(path: str, durable: bool) -> Iterator[BinaryIO]:
    descriptor = open_descriptor(path)
    if descriptor is None:
        check_writable(path)
    if descriptor is not None or (os.path.exists(path) and not os.path.isfile(path)):
        with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
            yield file
        return
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".hmmtag-{os.urandom(6).hex()}.tmp")
    with tidying(lambda: os.unlink(temporary)):
        with open(temporary, "xb") as file:
            alike = not os.path.exists(target) or _make_alike(temporary, os.stat(target))
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if alike:
            os.replace(temporary, target)
        else:  # the only way to leave another user's file theirs is to write into it
            import shutil

            shutil.copyfile(temporary, target)


def _make_alike(path: str, old: os.stat_result) -> bool:
    """Give a new file the owner and the mode of an old one, if this user may."""
    new = os.stat(path)
    try:
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.chown(path, old.st_uid, old.st_gid)
    except OSError:
        os.chmod(path, 0o600)
        return False
    os.chmod(path, stat.S_IMODE(old.st_mode))
    return True
