"""Writing a file so that it is either whole or untouched."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from hmmtag.errors import HmmtagError

StrPath = str | os.PathLike[str]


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

    It keeps the permissions of the file that it replaces. A device or a pipe is written directly.
    """
    with naming(path, "write"):
        existing = os.stat(path).st_mode if os.path.exists(path) else None
        if existing is not None and not stat.S_ISREG(existing):
            with open(path, "wb") as file:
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
