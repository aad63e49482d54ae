"""Writing a file so that it is either whole or untouched."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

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
    except OSError as error:
        reason = error.strerror or str(error)
        raise HmmtagError(f"cannot {action}: {reason}", os.fspath(path)) from error


@contextmanager
def replacing(path: StrPath, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error.

    It keeps the permissions of the file that it replaces. A device, a pipe or an open stream such
    as /dev/stdout is written directly.
    """
    with naming(path, "write"):
        existing = os.stat(path).st_mode if os.path.exists(path) else None
        name = os.fspath(path)
        stream = re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,6})", _STANDARD.get(name, name))
        if stream or (existing is not None and not stat.S_ISREG(existing)):
            with open(os.dup(int(stream[1])) if stream else path, "wb") as file:
                yield file
            return
        target = os.path.realpath(path)
        temporary = os.path.join(os.path.dirname(target), f".hmmtag-{os.urandom(6).hex()}.tmp")
        try:
            with open(temporary, "xb") as file:
                if existing is not None:
                    os.chmod(temporary, stat.S_IMODE(existing))
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(temporary, target)
        finally:
            with suppress(OSError):
                os.unlink(temporary)
