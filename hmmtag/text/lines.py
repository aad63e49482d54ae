"""Reading files and pipes as blocks of whole lines, in bounded memory."""

import codecs
import io
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import NamedTuple

from hmmtag.compute.files import StrPath, is_stream, naming
from hmmtag.errors import HmmtagError, Renumbering

STDIN = "-"
MAX_LINE_BYTES = 64 << 20
BLOCK_BYTES = 192 << 10

_PACKED = {  # by their first bytes
    b"\x1f\x8b\x08": "this is gzip, not text; unpack it with zcat, or give a file named *.gz",
    b"PK\x03\x04": "this is a zip file or a workbook, not text; unpack it, or save it as CSV",
}


class Block(NamedTuple):
    """Whole lines, each ending in a line feed, and where the first of them is."""

    text: str
    source: str
    line: int
    extra: tuple[object, ...] = ()  # what else a job must know of the file, as its last arguments

    def locating(self) -> Renumbering:
        """Turn an error's line, counted from 0 in this block, into a place in the file."""
        return Renumbering(self.line, self.source)


class ReadOptions(NamedTuple):
    """How to read. `progress` is told the number of bytes of each read."""

    encoding: str = "utf-8"
    size: int = BLOCK_BYTES
    eager: bool = False  # hand on a pipe's lines as they come, instead of waiting for `size`
    verbatim: bool = False  # keep the CR of each CRLF
    progress: Callable[[int], None] | None = None
    remedy: str = "name its encoding with --encoding, such as gbk, utf-16 or latin-1"


def read_blocks(
    path: StrPath, reading: ReadOptions, carriage_returns: bool = False
) -> Iterator[Block]:
    """The lines of a file, a `.gz` file or `-`. The lines before a fault are given first.

    A line ends at LF or CRLF, and also at a lone CR with `carriage_returns` or in a file without
    any LF. A byte-order mark at the start of a line is dropped, since joining files leaves them
    there.
    """
    source = source_of(path)
    line, unfinished, unfinished_bytes = 1, list[str](), 0
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        with naming(source, "read"):
            for text in _decode(_read(os.fspath(path), reading), reading):
                text = newlines.decode(text) if carriage_returns else text
                end = text.rfind("\n") + 1
                unfinished_bytes += _utf8_size(text[: text.find("\n")] if end else text)
                if unfinished_bytes > MAX_LINE_BYTES:
                    raise HmmtagError("the line is over the limit of 64 MiB; split it")
                if end:
                    block = Block(_tidy("".join([*unfinished, text[:end]]), reading), source, line)
                    unfinished, unfinished_bytes = [], _utf8_size(text[end:])
                    line += block.text.count("\n")
                    yield block
                unfinished.append(text[end:])
    except HmmtagError as error:
        raise error if error.source else HmmtagError(error.message, source, line) from None
    if last := "".join(unfinished).removeprefix("\ufeff"):
        unfinished.clear()
        last = last.replace("\r", "\n") if line == 1 else last
        yield Block(_tidy(last.removesuffix("\n") + "\n", reading), source, line)


def read_text(
    path: str, reading: ReadOptions, declared: Callable[[bytes], str | None] = lambda _: None
) -> Iterator[str]:
    """A file's text as it was saved, in chunks that may end anywhere, so that no line is too long.

    `declared` finds the encoding that a file's first bytes name, which holds in place of UTF-8.
    """
    line, started = 1, False
    try:
        with naming(source_of(path), "read"):
            chunks = _read(path, reading)
            first = next(chunks)
            if reading.encoding == "utf-8":
                reading = reading._replace(encoding=declared(first) or reading.encoding)
            for text in _decode(chain([first], chunks), reading):
                if "\0" in text:
                    line += text.count("\n", 0, text.index("\0"))
                    raise HmmtagError(
                        "this is not text, since it has a NUL character; leave it out"
                    )
                line += text.count("\n")
                yield text if started else text.removeprefix("\ufeff")
                started |= bool(text)
    except HmmtagError as error:
        raise error if error.source else HmmtagError(error.message, source_of(path), line) from None


def source_of(path: StrPath) -> str:
    return "<stdin>" if path == STDIN else os.fspath(path)


def _utf8_size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))


def _tidy(text: str, reading: ReadOptions) -> str:
    if "\r" in text and not reading.verbatim:
        text = text.replace("\r\n", "\n")
    if "\ufeff" in text:
        text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
    return text


def _decode(chunks: Iterator[bytes], reading: ReadOptions) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(reading.encoding)()
    fault = HmmtagError(f"the text is not valid {reading.encoding}; {reading.remedy}")
    for index, chunk in enumerate(chunks):
        if not index and (packed := _PACKED.get(chunk[:3]) or _PACKED.get(chunk[:4])):
            raise HmmtagError(packed)
        state = decoder.getstate()
        try:
            text = decoder.decode(chunk, final=not chunk)
        except UnicodeError:
            decoder.setstate(state)
            text = _valid_start(decoder, chunk)
            if index or "\0" not in text:
                yield text
            raise fault from None
        # ASCII saved as UTF-16 is valid UTF-8, but with a NUL beside every character.
        if not index and text.count("\0", 0, 1000) > max(len(text[:1000]) // 3, 1):
            raise fault
        yield text


def _valid_start(decoder: codecs.IncrementalDecoder, chunk: bytes) -> str:
    pieces = []
    try:
        for index in range(len(chunk)):
            pieces.append(decoder.decode(chunk[index : index + 1]))
    except UnicodeError:
        pass
    return "".join(pieces)


def _read(path: str, reading: ReadOptions) -> Iterator[bytes]:
    """The bytes of a file in chunks, and then an empty one."""
    if path == STDIN and sys.stdin is None:
        raise OSError("it is closed")
    with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as file:
        if path.lower().endswith(".gz"):
            import gzip

            read: Callable[[int], bytes] = gzip.GzipFile(fileobj=file).read
        elif reading.eager and is_stream(file):
            read = _Pipe(file.fileno(), reading.size).read
        else:
            read = file.read
        while True:
            chunk = read(reading.size)
            if reading.progress:
                reading.progress(len(chunk))
            yield chunk
            if not chunk:
                return


class _Pipe:
    """Reads ahead in a thread, so that `read` gives all that has come and waits for no more.

    One typed line is then answered at once, and a busy pipe still fills whole blocks.
    """

    def __init__(self, descriptor: int, size: int) -> None:
        self.chunks: deque[bytes | OSError] = deque()
        self.waiting = 0
        self.changed = threading.Condition()
        threading.Thread(target=self._fill, args=(descriptor, size), daemon=True).start()

    def _fill(self, descriptor: int, size: int) -> None:
        while True:
            try:
                chunk: bytes | OSError = os.read(descriptor, size)
            except OSError as error:
                chunk = error
            with self.changed:
                self.chunks.append(chunk)
                self.changed.notify()
                if not chunk or isinstance(chunk, OSError):
                    return
                self.waiting += len(chunk)
                self.changed.wait_for(lambda: self.waiting < 4 * size)

    def read(self, size: int) -> bytes:
        with self.changed:
            self.changed.wait_for(lambda: self.chunks)
            if isinstance(self.chunks[0], OSError):
                raise self.chunks[0]
            taken = bytearray()
            while self.chunks and len(taken) < size:
                if isinstance(chunk := self.chunks[0], OSError) or not chunk:
                    break
                taken += chunk
                self.chunks.popleft()
            self.waiting -= len(taken)
            self.changed.notify()
            return bytes(taken)
