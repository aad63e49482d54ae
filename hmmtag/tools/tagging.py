"""From some lines of a file to their tagged output."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints, offsets_of, ranges
from hmmtag.errors import Renumbering
from hmmtag.formats.universal import UPOS, XPOS
from hmmtag.formats.writers import Style, write
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.analysis import Analysis
from hmmtag.text.pieces import encode
from hmmtag.text.text import Excerpt, Spans, Text
from hmmtag.tools.routing import Router

if TYPE_CHECKING:
    from hmmtag.formats.delimited import Table
    from hmmtag.formats.filling import Filling


class Request(NamedTuple):
    router: Router
    style: Style
    confidence: bool
    nbest: int | None


def tag_lines(request: Request, tokenized: bool, lines: str, first: int) -> Iterator[bytes]:
    """Tag running text. `first` is the number of its first line."""

    def tag(tagger: Tagger, excerpt: Excerpt, _: Ints) -> Analysis:
        words = excerpt.text.chunks() if tokenized else None
        return tagger.analyse(
            excerpt.text, words, confidence=request.confidence, nbest=request.nbest
        )

    return write(request.router.analyse(Text(lines), tag), request.style._replace(first_line=first))


def has_tag(router: Router, word: str, tag: str) -> bool:
    """Whether a tag is one of the model's, or of the Chinese model's if the word may go there."""
    return tag in router.tagger().card.tags or (
        max(word, default="") >= "\u2e80" and tag in router.tagger(True).card.tags
    )


def tag_columns(
    request: Request,
    filling: "Filling",
    keep_tags: bool,
    in_place: bool,
    lines: str,
    first: int,
    table: "Table",
) -> Iterator[bytes]:
    """Tag whole sentences of a CoNLL-U or column file, `in_place` or as the style says."""
    from hmmtag.formats.filling import Form

    router, style = request.router, request.style
    form = Form(lines, table, filling)
    if not form.sentences:
        return iter([encode(form.unfilled(request.confidence))] if in_place else [])
    sentences = form.words()
    text, words = Text.of_words(sentences)
    counts = np.array(list(map(len, sentences)))

    def column_for(chinese: bool) -> int:
        return form.place(UPOS if router.tagger(chinese).universal else XPOS)

    columns = list(map(column_for, router.routes(text).tolist())) if in_place or keep_tags else []
    given = form.tags(columns) if keep_tags else None

    def tag(tagger: Tagger, excerpt: Excerpt, chosen: Ints) -> Analysis:
        tokens = ranges(offsets_of(counts)[chosen], counts[chosen])
        return tagger.analyse(
            excerpt.text,
            excerpt.from_original(Spans(words.starts[tokens], words.ends[tokens])),
            given=given and [given[token] for token in tokens.tolist()],
            confidence=request.confidence,
            nbest=request.nbest,
        )

    first_lines = np.array([sentence[0][0] for sentence in form.sentences])
    with Renumbering(first_lines.tolist()):
        analysis = router.analyse(text, tag)
    if not in_place:
        return write(analysis, style._replace(first_line=first, line_numbers=first_lines))
    confidence = None if analysis.confidence is None else analysis.confidence.tolist()
    return iter([encode(form.filled(columns, analysis.tag_names(), confidence))])
