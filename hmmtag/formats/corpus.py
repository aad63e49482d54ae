"""A corpus: files and folders, cut into sections that can be read independently."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from hmmtag.compute.files import StrPath
from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import columns, conllu, delimited, inline, labels, shapes
from hmmtag.formats.delimited import Table
from hmmtag.formats.folders import MODEL_START, list_files
from hmmtag.formats.known_tags import is_failed_formula, is_open_tag
from hmmtag.formats.sentences import Sentences
from hmmtag.formats.universal import FORM, UPOS, XPOS
from hmmtag.options import Task
from hmmtag.text.lines import MAX_LINE_BYTES, Block, ReadOptions, read_blocks

SECTION_BYTES = 1 << 20

_SAMPLE_CHARACTERS = 1 << 15
_SEPARATORS = {"slash": "/", "underscore": "_"}
# Each finds the last place in some text where a sentence certainly ends.
_LAST_BREAK = r'(?s:.*)(?:\n(?:[^\S\n]|{0}|"")*+|\n[^\S\n]*</\w+>[^\S\n]*|{0}SENT(?:[\r{0}].*)?)\n'
_LAST_FINAL_WORD = re.compile(rf"(?s:.*)\n(?:[^\S\n]*|[{''.join(inline.FINAL_WORDS)}][/_].*)\n")
_LAST_PENN_STOP = re.compile(r"(?s:.*)(?:\n====+|/\.(?=\s+[\[\w]))[^\S\n]*\n")


class Layout(NamedTuple):
    """How to read one file."""

    shape: str
    column: int = 2
    vertical: bool = False
    labelled: bool = False  # its tokens are characters with BMES labels
    b_and_i: bool = False
    task: Task = "tag"
    table: Table = Table()


class Section(NamedTuple):
    """Whole sentences of one file."""

    block: Block
    layout: Layout

    def tokens(self) -> Sentences:
        """The tokens as they are written."""
        shape, column, vertical, *_, table = self.layout
        text = table.body(self.block.text, self.block.line)
        if shape == "conllu":
            return conllu.read_conllu(text, column, table.names)
        if shape == "columns":
            return columns.read_columns(text, column, table)
        text = table.plain(text)
        if shape in _SEPARATORS:
            return inline.read_joined(text, _SEPARATORS[shape], vertical)
        readers = {"penn": inline.read_penn, "labels": labels.read_label_lines}
        return readers.get(shape, inline.read_words)(text)

    def read(self, tokens: Sentences | None = None) -> Sentences:
        """The words, checked, and with a tag each if the task needs them. `tokens` saves time."""
        with self.block.locating():
            sentences = tokens or self.tokens()
            if self.layout.shape != "words" and not (
                self.layout.shape == "conllu" and self.layout.task == "segment"
            ):
                self._require_tags(sentences)
                _refuse_mistyped(sentences)
            if self.layout.labelled:
                return labels.join_words(sentences, self.layout.b_and_i)
            return sentences

    def _require_tags(self, sentences: Sentences) -> None:
        token = sentences.first_token(len(tag.split()) != 1 for tag in sentences.tags)
        if token is None:
            return
        word, tag = (each[sentences.ids[token]] for each in (sentences.words, sentences.tags))
        shape, column = self.layout.shape, self.layout.column
        separator = _SEPARATORS.get(shape, "/")
        if tag:
            fault = f"the tag {quoted(tag)} has a space in it; put a tab between fields"
        elif shape in ("conllu", "columns"):
            place = f"column {column}" if column else "its last column"
            fault = f"{quoted(word)} has no tag in {place}; add one, or choose another --column"
        elif word[0] == separator and word.strip(separator):
            fault = f"{quoted(word)} has a tag but no word; add the word, or remove the token"
        else:
            example = quoted(word.rstrip(separator) or word)[1:-1] + separator
            label = "S" if self.layout.labelled else "NN"
            fault = f"{quoted(word)} has no tag; write it as {example}{label}"
        raise HmmtagError(fault, line=int(sentences.lines[token]))


class Corpus:
    """The sections of some files, to be read once.

    The first file settles the task if none is given. `conllu_column` may be changed
    until the sections are read.
    """

    def __init__(
        self,
        paths: Sequence[StrPath],
        reading: ReadOptions,
        shape: str | None = None,
        task: Task | None = None,
        column: int | None = None,
        untagged_is_segmented: bool = False,
    ) -> None:
        self.files, self.skipped = list_files(paths)
        self.shape, self.column, self.asked = shape, column, task
        self.conllu_column: int | None = None  # what CoNLL-U falls back on if `column` is None
        self._untagged_is_segmented = untagged_is_segmented
        self._files = self._open_files(reading._replace(size=SECTION_BYTES))
        first = next(self._files, None)
        if first is None:
            source = os.fspath(paths[0]) if len(paths) == 1 else None
            raise HmmtagError("the corpus is empty", "<stdin>" if source == "-" else source)
        self._files = chain([first], self._files)
        self.first = Section(_sample(first[0]), self._layout(first[0], task))
        self.task = self.first.layout.task

    def __iter__(self) -> Iterator[Section]:
        for first, rest in self._files:
            layout = self._layout(first, self.task)
            held = next(blocks := whole_sentences(chain([first], rest), layout))
            for block in blocks:
                # A file's last sentence is checked with those before it, not as a section alone.
                if len(block.text) < _SAMPLE_CHARACTERS and len(held.text) < 2 * SECTION_BYTES:
                    held = _joined([held, block])
                else:
                    yield Section(held, layout)
                    held = block
            yield Section(held, layout)

    def _open_files(self, reading: ReadOptions) -> Iterator[tuple[Block, Iterator[Block]]]:
        for path in self.files:
            blocks = read_blocks(path, reading, carriage_returns=True)
            first = next((block for block in blocks if shapes.sample_lines(block.text)), None)
            if first:  # a last line with no line end comes as a block of its own
                short = len(first.text) < _SAMPLE_CHARACTERS
                yield _joined([first, *islice(blocks, short)]), blocks

    def _layout(self, block: Block, task: Task | None) -> Layout:
        with block.locating():
            sample = _sample(block)
            layout = self._shape_of(sample)
            for column in self._columns_to_try(layout):
                layout = layout._replace(column=column)
                tokens = _telling_tokens(Section(sample, layout))
                if _labelled_share(tokens) > 0.9 if column == columns.LAST else any(tokens.tags):
                    break
            if layout.shape == "columns":
                body = layout.table.body(sample.text, sample.line)
                columns.check_roles(body, column, layout.table, bool(self.shape or self.column))
            return self._with_task(layout, tokens, task)

    def _shape_of(self, sample: Block) -> Layout:
        if MODEL_START.match(sample.text):
            raise HmmtagError("this is a model, not a corpus; `hmmtag merge` adds models up")
        names = conllu.declared_columns(sample.text)
        if self.shape == "conllu" or (names and not self.shape):
            return Layout("conllu", table=Table(names=names or conllu.STANDARD))
        table = delimited.find_table(sample.text, sample.line, shapes.is_row)
        if table.header and self.column:
            table = table._replace(tag=self.column - 1)
        body = table.body(sample.text, sample.line)
        plain = table.plain(body)
        lines = shapes.sample_lines(plain)
        shape = self.shape or (shapes.recognise(lines) if lines else "columns")
        if shape == "conllu" and table.delimiter == delimited.TAB:
            return Layout(shape, table=table._replace(names=conllu.STANDARD))
        if shape in ("columns", "conllu"):
            return Layout("columns", table=columns.measured(body, table))
        vertical = shape in _SEPARATORS and shapes.is_vertical(plain, _SEPARATORS[shape])
        return Layout(shape, vertical=vertical, table=table)

    def _columns_to_try(self, layout: Layout) -> list[int]:
        table = layout.table
        if layout.shape == "conllu":
            chosen = self.column or self.conllu_column
            present = [each for each in (UPOS, XPOS) if each.name in table.names]
            return [chosen] if chosen else [*present] or [FORM if self.asked == "segment" else UPOS]
        if table.header:
            return [(len(table.names) if table.tag is None else table.tag) + 1]
        return [self.column] if self.column else [columns.LAST, 2][layout.shape != "columns" :]

    def _with_task(self, layout: Layout, tokens: Sentences, task: Task | None) -> Layout:
        if not any(tokens.tags) and layout.shape in ("words", "conllu"):
            unspaced = not "".join(tokens.words).isascii()
            sure = self.asked or self.shape == "words" or (self._untagged_is_segmented and unspaced)
            if task == "tag" and layout.shape == "conllu":
                return layout  # reading it names the first word without a tag
            if task == "tag" or not (task or sure or layout.shape == "conllu"):
                raise HmmtagError(
                    "the text has no tags; write each word as word/TAG, name its shape with "
                    "--input-format, or pass --task segment if it is words between spaces",
                    line=int(tokens.lines[0]) if len(tokens.lines) else 0,
                )
            return layout._replace(task="segment")
        pairs = list(zip(tokens.words, tokens.tags, strict=True))
        joint = bool(pairs) and all(labels.is_joint(*pair) for pair in pairs)
        if joint and not self.asked:
            raise HmmtagError(
                f"labels such as {quoted(tokens.tags[0])} give both the words and their tags; "
                "pass --task segment or --task tag"
            )
        # A few strays among labels are mistakes to report, where many make it a tagged corpus.
        labelled = layout.shape == "labels" or _labelled_share(tokens) > 0.9
        if labelled and task == "tag" and not joint:
            if not self.asked and {"B", "E"} <= {tag.upper() for tag in tokens.tags}:
                raise HmmtagError(
                    "this is BMES text, but the files before it are tagged; pass --task"
                )
            labelled = False
        if not labelled and task == "segment" and not self.asked:
            raise HmmtagError("this is tagged text, but the files before it are not; pass --task")
        return layout._replace(
            labelled=labelled or joint,
            b_and_i=labels.only_b_and_i(tokens.tags),
            task=task or ("segment" if labelled else "tag"),
        )


def _refuse_mistyped(sentences: Sentences) -> None:
    """`NN.` beside `NN`, or the same in full-width letters, would be counted as another tag."""
    tags = set(sentences.tags)
    meant = {tag: unicodedata.normalize("NFKC", tag).rstrip(".,;、\u200b") for tag in tags}
    lower = [tag for tag in tags if tag != tag.upper()]
    if len(lower) == 1 and len(lower[0]) > 1 and len(tags) > 3:  # and so would a lone `nn`
        meant[lower[0]] = meant[lower[0]].upper()
    slips = {tag for tag, to in meant.items() if to != tag and to in tags and to.isalpha()}
    # A list's commas may follow every tag, and a spreadsheet's error is never one.
    strays = {tag for tag in tags if tag != tag.rstrip(",;，；、") and is_open_tag(meant[tag])}
    strays |= set(filter(is_failed_formula, tags))
    slips |= strays
    if (
        slips
        and (token := sentences.first_token(tag in slips for tag in sentences.tags)) is not None
    ):
        tag = sentences.tags[sentences.ids[token]]
        fault = f"the tag {quoted(tag)} is {quoted(meant[tag])} elsewhere; write it in one way"
        if tag in strays:
            fault = f"{quoted(tag)} is no tag; write the tag alone, with only spaces between tokens"
        raise HmmtagError(fault, line=int(sentences.lines[token]))


def _sample(block: Block, size: int = _SAMPLE_CHARACTERS) -> Block:
    return block._replace(text=block.text[: block.text.find("\n", size) + 1 or None])


def _telling_tokens(sample: Section) -> Sentences:
    """A sample's tokens, or only the first if those are plainly words with tags.

    In a folder of small files, the whole sample would be each file read twice.
    """
    first = sample._replace(block=_sample(sample.block, 1 << 10)).tokens()
    return first if any(first.tags) and _labelled_share(first) < 0.5 else sample.tokens()


def _labelled_share(tokens: Sentences) -> float:
    pairs = zip(tokens.words, tokens.tags, strict=True)
    marks = [labels.is_labelled(*pair) or labels.is_joint(*pair) for pair in pairs]
    return sum(marks[entry] for entry in tokens.ids.tolist()) / max(len(tokens.ids), 1)


def whole_sentences(blocks: Iterable[Block], layout: Layout) -> Iterator[Block]:
    """The same lines, in blocks that end where sentences do."""
    if layout.shape in ("conllu", "columns"):
        last_end = re.compile(_LAST_BREAK.format(re.escape(layout.table.delimiter.strip() or "\t")))
    elif layout.shape == "penn" or layout.vertical:
        last_end = _LAST_FINAL_WORD if layout.vertical else _LAST_PENN_STOP
    else:
        yield from blocks
        return
    held: list[Block] = []
    for block in blocks:
        found = last_end.match("\n" + block.text)
        end = found.end() - 1 if found else 0
        if end:
            yield _joined([*held, block._replace(text=block.text[:end])])
            held = []
        if end < len(block.text):
            line = block.line + block.text.count("\n", 0, end)
            held.append(Block(block.text[end:], block.source, line))
        if sum(len(each.text) for each in held) > MAX_LINE_BYTES:
            fault = "the sentence is over the limit of 64 MiB; put blank lines between sentences"
            raise HmmtagError(fault, block.source, held[0].line)
    if held:
        yield _joined(held)


def _joined(blocks: list[Block]) -> Block:
    return blocks[0]._replace(text="".join(block.text for block in blocks))
