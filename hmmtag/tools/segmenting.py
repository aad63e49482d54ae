"""From some lines of a file to their segmented output."""

from collections.abc import Iterator

from hmmtag.formats.writers import Style, write
from hmmtag.segmenting.segmenter import Segmenter
from hmmtag.text.text import Text


def segment_lines(
    segmenter: Segmenter,
    style: Style,
    search: bool,
    confidence: bool,
    nbest: int | None,
    lines: str,
    first: int,
) -> Iterator[bytes]:
    """`first` is the number of the first line."""
    analysis = segmenter.analyse(Text(lines), search=search, confidence=confidence, nbest=nbest)
    return write(analysis, style._replace(first_line=first))
