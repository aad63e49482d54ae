"""From files to annotated documents: the parts that are read, and the job that is done on each."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count

import numpy as np

from hmmtag.annotating.documents import annotate_page, in_pages
from hmmtag.compute.arrays import Ints
from hmmtag.formats.conllu import STANDARD
from hmmtag.formats.delimited import Table
from hmmtag.formats.documents import NUMBER, write_page
from hmmtag.formats.page import Page
from hmmtag.formats.passages import Passage, cut_text
from hmmtag.formats.treebank import fill_treebank, read_treebank
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.division import Annotation, Division, combine
from hmmtag.text.flow import Flow
from hmmtag.text.lines import STDIN, Block, ReadOptions, read_text, source_of
from hmmtag.text.pieces import encode
from hmmtag.text.text import Excerpt, Spans, Text
from hmmtag.tools.routing import Router


def read_pages(
    paths: Sequence[str], reading: ReadOptions, shape: str, watch: Callable[[str], None]
) -> Iterator[list[Passage]]:
    """Small files share a page. What a pipe has completed is not kept waiting."""

    reading = reading._replace(remedy=f"{reading.remedy}, or leave it out if it is not text")

    def parts() -> Iterator[tuple[list[Passage], bool]]:
        for path in paths:
            urgent = path == STDIN or not os.path.isfile(path)
            for part in _read_document(path, reading, shape):
                for passage in part:
                    watch(passage.text)
                yield part, urgent

    return in_pages(parts())


def _read_document(path: str, reading: ReadOptions, shape: str) -> Iterator[list[Passage]]:
    name = source_of(path)
    if shape == "xml":
        from hmmtag.formats.markup import cut_xml, declared_encoding

        return cut_xml(read_text(path, reading, declared_encoding), name)
    if shape == "conllu":
        return _given_passages(read_conllu_blocks(path, reading), name)
    return cut_text(read_text(path, reading), name, shape == "lines")


def read_conllu_blocks(path: str, reading: ReadOptions) -> Iterator[Block]:
    from hmmtag.formats.filling import Filling, read_forms

    return read_forms(Filling("conllu", None, lambda *_: True, True), path, reading)


def _given_passages(blocks: Iterable[Block], name: str) -> Iterator[list[Passage]]:
    """Offsets count the text that the words spell, with a line for each paragraph."""
    offset = 0
    for block in blocks:
        with block.locating():
            treebank = read_treebank(block.text, _names(*block.extra))
        if treebank:
            text, opens = treebank.words.text.string, treebank.marks_paragraph or not offset
            yield [
                Passage(
                    text, name, offset, block.line, not offset, opens, False, given=treebank.words
                )
            ]
            offset += len(text) - treebank.ends_unspaced
    yield [Passage("", name, offset, 0, not offset, False, True)]


def _names(table: object = None) -> Sequence[str]:
    return table.names if isinstance(table, Table) else STANDARD


def annotate_passages(router: Router, whole_lines: bool, passages: list[Passage]) -> list[Page]:
    if not any(each.given for each in passages):
        return [annotate_page(passages, partial(_annotate, router, whole_lines), whole_lines)]
    return [
        _given_page(router, each, each.given)
        if each.given
        else annotate_passages(router, False, [each])[0]
        for each in passages
    ]


def write_passages(
    router: Router, whole_lines: bool, format_: str, passages: list[Passage]
) -> bytes:
    """The output for some passages, with `NUMBER` in place of each sentence's."""
    pages = annotate_passages(router, whole_lines, passages)
    if format_ == "vertical":
        from hmmtag.formats.vertical import write_vertical

        return b"".join(chunk for page in pages for chunk in write_vertical(page))
    return b"".join(chunk for page in pages for chunk in write_page(page, format_))


def finished(outputs: Iterable[bytes], format_: str) -> Iterator[bytes]:
    """What `write_passages` gave, in order, as one file."""
    if format_ == "vertical":
        from hmmtag.formats.vertical import ROOT

        yield ROOT[0]
        yield from outputs
        yield ROOT[1]
    elif format_ == "conllu":
        numbers = count(1)
        for output in outputs:
            first, *rest = output.split(NUMBER)
            yield first + b"".join([b"%d%b" % (next(numbers), part) for part in rest])
    else:
        yield from outputs


def fill_conllu(router: Router, lines: str, _: int, table: Table) -> Iterator[bytes]:
    """Whole sentences of CoNLL-U, with their lemmas, tags and features filled in."""
    treebank = read_treebank(lines, table.names)
    if treebank:
        lines = fill_treebank(lines, table.names, treebank.lines, _describe(router, treebank.words))
    return iter([encode(lines)])


def _annotate(router: Router, whole_lines: bool, text: Text) -> Annotation:
    def share(tagger: Tagger, excerpt: Excerpt, _: Ints) -> Annotation:
        found = tagger.annotator().annotate(excerpt.text, whole_lines)
        words = found.words._replace(text=text, spans=excerpt.to_original(found.words.spans))
        return found._replace(words=words)

    return combine([share(*each) for each in router.divide(text)])


def _describe(router: Router, words: Division) -> Annotation:
    chinese = router.routes(words.spelled()[0])[words.opens_sentence.cumsum() - 1]
    shares = ((choice, (chinese == choice).nonzero()[0]) for choice in (False, True))
    return combine(
        [
            router.tagger(choice).annotator().describe(words.take(own))
            for choice, own in shares
            if len(own)
        ]
    )


def _given_page(router: Router, passage: Passage, words: Division) -> Page:
    whole = np.array([0, len(words.text)])
    flowed = Flow(words.text, Spans(whole[:1], whole[1:]), whole[:1], words.text.line_starts())
    return Page([passage], whole, flowed, _describe(router, words))
