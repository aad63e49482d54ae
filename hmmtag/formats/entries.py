"""Dictionary files: `word [frequency] [tag]` on each line."""

import re
from collections.abc import Iterable

from hmmtag.errors import HmmtagError, quoted
from hmmtag.text.dictionary import check_word
from hmmtag.text.lines import Block


def read_entries(blocks: Iterable[Block]) -> Iterable[tuple[str, str | None, float | None]]:
    for block in blocks:
        for number, line in enumerate(block.text.split("\n"), block.line):
            if line and not line.isspace():
                try:
                    yield _parse(line.lstrip())
                except HmmtagError as error:
                    raise HmmtagError(error.message, block.source, number) from None


_is_number = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?").fullmatch
# Between spaces, `Fern` in `Blue Fern` is more likely the rest of the word than a tag.
_looks_like_tag = re.compile(r"[!-~]{1,2}|[!-@\[-~]+|[!-`{-~]+").fullmatch
# Other tools' lines, which would pass for one word: `云杉 n 100`, `云杉,100`, `云杉/n`.
_in_another_format = re.compile(
    r"\S*[^\0-\x7f](?:(?: +[a-z]{1,6}\d? +\d+)+|[,，]\d+(?:[,，][A-Za-z]+)?|[,，/][nva][a-z]?)\s*"
).fullmatch


def _parse(line: str) -> tuple[str, str | None, float | None]:
    tabbed = "\t" in line
    if tabbed:
        word, _, rest = line.partition("\t")
        fields = [word, *rest.split()]
    else:
        fields = line.split()
    # The pattern is slow, so the usual `word frequency ...` is let past it.
    if not (tabbed or (len(fields) > 1 and fields[1].isdigit())) and _in_another_format(line):
        raise _malformed(line, "if it is all one word, put a tab after it")
    tag = fields.pop() if len(fields) > 1 and not _is_number(fields[-1]) else None
    frequency = float(fields.pop()) if len(fields) > 1 and _is_number(fields[-1]) else None
    # jieba lets a word hold spaces, which is unambiguous when a frequency follows.
    two_numbers = _is_number(fields[-1]) and not fields[0].isascii()  # but `iPhone 15 100` is fine
    spaced = len(fields) > 1 and (tabbed or frequency is None or two_numbers)
    if spaced or (tag and not tabbed and frequency is None and not _looks_like_tag(tag)):
        raise _malformed(line, "if the word has a space in it, put a tab after the word")
    if frequency is not None and frequency < 0:
        raise _malformed(line, "a frequency cannot be negative")
    return check_word(" ".join(fields)), tag, frequency


def _malformed(line: str, remedy: str) -> HmmtagError:
    return HmmtagError(f"{quoted(line)} is not `word [frequency] [tag]`; {remedy}")
