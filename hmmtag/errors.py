"""The one exception that hmmtag raises for bad data, and users' text made safe to show."""

import re
from collections.abc import Sequence

# What would act on a terminal, break a line, reorder the text around it, or be refused by XML.
_UNPRINTABLE = r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


class HmmtagError(Exception):
    """Bad input, a bad model or a failed file operation, as one line for the user.

    >>> print(HmmtagError('"dog" has no tag; write it as dog/NN', "train.txt", 41))
    train.txt:41: "dog" has no tag; write it as dog/NN
    """

    def __init__(self, message: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(message, source, line)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.message if self.line is None else f"line {self.line}: {self.message}"
        place = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{place}: {self.message}"


class Renumbering:
    """Around work on a part of some input: moves an error from its line in the part, counted from
    0, to its place in the whole. An error that already names a file is left alone.

    `lines` is the number of the part's first line, or of each of its lines; None drops the number.
    """

    def __init__(self, lines: int | Sequence[int] | None, source: str | None = None) -> None:
        self.lines, self.source = lines, source

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, HmmtagError) and not error.source:
            if isinstance(self.lines, int):
                line = self.lines + (error.line or 0) or None  # no file has a line 0
            else:
                line = self.lines[error.line] if self.lines and error.line is not None else None
            raise HmmtagError(error.message, self.source, line) from None


without_line = Renumbering(None)  # around work on one text, where a number would say nothing


def printable(text: str) -> str:
    r"""The text with its control characters escaped.

    >>> print(printable("\x1b[31m红"))
    \x1b[31m红
    """
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def quoted(text: str, limit: int = 40) -> str:
    """Quote a user's text for a message: short, on one line, and with no control characters."""
    shown = text if len(text) <= limit else text[:limit] + "..."
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in shown) + '"'
