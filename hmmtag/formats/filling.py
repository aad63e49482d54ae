"""Filling tags into CoNLL-U or column files, and leaving everything else as it is."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import columns, conllu, delimited
from hmmtag.formats.corpus import Layout, whole_sentences
from hmmtag.formats.delimited import SPACE, TAB, Table, cell
from hmmtag.formats.universal import FORM, MISC, are_universal
from hmmtag.text.lines import Block, ReadOptions, read_blocks

_GAP = "_"
_HEAD_LINES = 50
# Up to the first token's line, and on to a blank line or a closing tag.
_FIRST_SENTENCE = re.compile(r"(?ms)(?>.*?^[^\w\n#%<]*+\w[^\n]*\n).*?^(?:</\w+>)?[^\S\n]*\n")
_CELL_OR_SPACES = re.compile(r'"[^" ][^"]*"(?= |$)|[^ ]+| +')
_TAG_SHAPED = re.compile(r"[!-/:-`{-~][!-`{-~]*")  # no small letter, and no digit first

_Row = tuple[int, list[str], str]  # a token's line, its cells, and what is between them


class Filling(NamedTuple):
    """What the user asked for."""

    shape: str
    column: int | None
    is_tag: Callable[[str, str], bool]  # whether the model that gets a word has a tag
    replacing: bool  # whether what the column holds will be lost


def read_forms(filling: Filling, path: str, reading: ReadOptions) -> Iterator[Block]:
    """A file in blocks of whole sentences. Each carries the `Table`, counted from its own top.

    Only the first sentence tells the layout, so that an open pipe is not kept waiting.
    """
    blocks = read_blocks(path, reading._replace(verbatim=True))
    head: list[Block] = []
    text = ""
    for block in blocks:
        head.append(block)
        text = "".join((text + block.text).splitlines(keepends=True)[:_HEAD_LINES])
        if text.count("\n") >= _HEAD_LINES or _FIRST_SENTENCE.match(text):
            break
    if filling.shape == "conllu":
        table = Table(names=conllu.declared_columns(text) or conllu.STANDARD)
    else:
        table = _table_of(text, filling)
    for block in whole_sentences(chain(head, blocks), Layout(filling.shape, table=table)):
        yield block._replace(extra=(table._replace(start=table.start - block.line),))


def _table_of(text: str, filling: Filling) -> Table:
    def is_row(line: str, cells: list[str]) -> bool:
        word, second = cells[0].strip(), cells[1].strip()
        if columns.are_ids([word]) and second:
            return second[:1].isalpha() or filling.is_tag(word, second)
        return _is_replaceable(word, second, filling) or (second.isalpha() and second.isascii())

    table = delimited.find_table(text, 1, is_row)
    if table.start:
        return table
    text = first[0] if (first := _FIRST_SENTENCE.match(text)) else text
    table = delimited.find_table(text, 1, is_row)
    lines = [line for line in text.split("\n") if line.strip()[:1] not in "#%<"]
    rows = [delimited.as_typed(line.strip(), table.delimiter) for line in lines]
    rows = [row if len(row) > 1 else row[0].split() for row in rows if any(row)]
    seconds = [cell(row, 1).strip() for row in rows]
    ids = [row[0].strip('" ') for row in rows]
    if (
        all(seconds)
        and columns.are_ids(ids)
        and (len(rows) > 1 or (ids[0] in ("0", "1") and SPACE not in lines[0]))
        and not all(_is_known(word, tag, filling) for word, tag in zip(ids, seconds, strict=True))
    ):
        spaced = table.delimiter == TAB and TAB not in text
        table = table._replace(word=1, delimiter=SPACE if spaced else table.delimiter)
        return delimited.numbered_by(table, 0, rows)
    return table


def _is_known(word: str, tag: str, filling: Filling) -> bool:
    return tag in ("", _GAP) or filling.is_tag(word, tag) or (tag != "X" and are_universal([tag]))


def _is_replaceable(word: str, tag: str, filling: Filling) -> bool:
    return bool(_TAG_SHAPED.fullmatch(tag)) or _is_known(word, tag, filling)


class Form:
    """Some sentences of a file, taken apart so that they can be put together again with tags."""

    def __init__(self, text: str, table: Table, filling: Filling) -> None:
        self.lines = text.split("\n")
        self._table, self._filling = table, filling
        self._conllu = filling.shape == "conllu"
        self.sentences: list[list[_Row]] = [[]]
        if self._conllu:
            self._word = conllu.place(FORM, table.names)
            for row in conllu.rows(self.lines, table.names):
                if row:
                    self.sentences[-1].append((*row, TAB))
                else:
                    self.sentences.append([])
        else:
            self._word = table.word
            usual = max(len(table.names), table.word + 1) if table.tag is None else table.tag
            self._tag = filling.column - 1 if filling.column else usual
            self._read_columns()
        self.sentences = [sentence for sentence in self.sentences if sentence]

    def _read_columns(self) -> None:
        table = self._table
        if self._tag == self._word:
            raise HmmtagError(f"column {self._tag + 1} holds the words; choose another --column")
        runs: list[list[tuple[int, str]]] = [[]]
        for index, line in enumerate(self.lines):
            try:
                bare = columns.bare(line, table)
            except HmmtagError as error:
                raise HmmtagError(error.message, line=index) from None
            if index < table.start or columns.is_break(bare) or line.strip() == table.header:
                runs.append([])
            else:
                runs[-1].append((index, bare))
                if columns.FINAL_TAG in bare and columns.FINAL_TAG in bare.split(TAB)[1:]:
                    runs.append([])
        for run in filter(None, runs):
            width = columns.spaced_width([bare for _, bare in run])
            rows = self._rows([index for index, bare in run if not columns.is_comment(bare, width)])
            starts = []
            if table.sentence is not None:
                starts = table.sentence_starts([cell(row[1], table.sentence) for row in rows])
            for start, end in pairwise([0, *starts, len(rows)]):
                self._check(rows[start:end])
                self.sentences.append(rows[start:end])

    def _rows(self, run: list[int]) -> list[_Row]:
        """Where the file leaves it open, spaces part cells only if they lead to tags."""
        delimiter, lines = self._table.delimiter, [self.lines[index] for index in run]
        if delimiter == TAB and not self._table.header:
            lines = [line.lstrip() for line in lines]
        rows = [
            (index, delimited.split(line, delimiter), delimiter)
            for index, line in zip(run, lines, strict=True)
        ]
        if delimiter != TAB or self._table.header or any(len(row[1]) > 1 for row in rows):
            return rows
        if not any(SPACE in row[1][0] for row in rows):
            return rows
        spaced = [
            (index, delimited.split(self.lines[index].strip(), SPACE), SPACE) for index in run
        ]
        if all(len(cells) == 1 for _, cells, _ in spaced):  # the spaces are within quotes
            return rows
        values = [cell(cells, self._tag) for _, cells, _ in spaced]
        known = [
            bool(value) and _is_known(cells[0], value, self._filling)
            for value, (_, cells, _) in zip(values, spaced, strict=True)
        ]
        if len(run) > 1 and len({len(cells) for _, cells, _ in spaced}) == 1:
            if self._filling.column or not any(values):
                return spaced
            if 2 * sum(known) > len(run) or _GAP in values:
                return [
                    b if self._is_phrase(a[1]) else a for a, b in zip(spaced, rows, strict=True)
                ]
            if any(known) or not all(value.istitle() and len(value) > 1 for value in values):
                raise self._ambiguous(run[0])
        elif self._filling.replacing and 2 * sum(known) <= len(run):
            for index, value, is_tag in zip(run, values, known, strict=True):
                if is_tag and value != _GAP:
                    raise self._ambiguous(index)
        return [a if is_tag else b for a, b, is_tag in zip(spaced, rows, known, strict=True)]

    def _is_phrase(self, cells: list[str]) -> bool:
        """Whether a word goes on where the tag would be: `New York`, but not `猫 nx`."""
        word, value = cells[0], cell(cells, self._tag)
        alike = word.isascii() or not value.isascii()
        return alike and not _is_replaceable(word, value, self._filling)

    def _ambiguous(self, index: int) -> HmmtagError:
        return HmmtagError(
            f"{quoted(self.lines[index].strip())} could be one word, or a word and its tag; "
            "put a tab after each word",
            line=index,
        )

    def _check(self, rows: list[_Row]) -> None:
        """Each row needs a word. Text is replaced only in a column that the user has named."""
        filled, strays = 0, []
        for index, cells, _ in rows:
            word, value = cell(cells, self._word), cell(cells, self._tag)
            if not word:
                fault = f"has no word in column {self._word + 1}; add one, or remove the row"
                raise HmmtagError(f"{quoted(self.lines[index])} {fault}", line=index)
            if value and value != _GAP:
                filled += 1
                if not _is_replaceable(word, value, self._filling):
                    strays.append((index, value))
        named = self._filling.column or self._table.tag is not None
        if strays and 2 * len(strays) >= filled and self._filling.replacing and not named:
            (index, value), free = strays[0], max(len(cells) for _, cells, _ in rows) + 1
            raise HmmtagError(
                f"{quoted(value)} seems to be no tag, and would be lost; pass --column {free} "
                f"to add a column, or --column {self._tag + 1} to replace this one",
                line=index,
            )

    def words(self) -> list[list[str]]:
        return [[row[1][self._word].strip() for row in each] for each in self.sentences]

    def place(self, usual: int) -> int:
        """Which cell takes the tags, if the model's own place in CoNLL-U is `usual`."""
        if self._conllu:
            return conllu.place(self._filling.column or usual, self._table.names)
        return self._tag

    def tags(self, places: list[int]) -> list[str | None]:
        """Each token's present tag, from its sentence's place."""
        found = (
            cell(cells, place).strip()
            for sentence, place in zip(self.sentences, places, strict=True)
            for _, cells, _ in sentence
        )
        return [None if tag in ("", _GAP) else tag for tag in found]

    def filled(self, places: list[int], tags: list[str], confidence: list[float] | None) -> str:
        """The text with these tags. Confidence goes in MISC, or in a new last column."""
        lines, token = self.lines.copy(), 0
        for sentence, place in zip(self.sentences, places, strict=True):
            for index, _, delimiter in sentence:
                note = None if confidence is None else f"{confidence[token]:.6f}"
                lines[index] = self._with(lines[index], delimiter, place, tags[token], note)
                token += 1
        return self._with_headers(lines, confidence is not None)

    def unfilled(self, confidence: bool) -> str:
        return self._with_headers(self.lines.copy(), confidence)

    def _with_headers(self, lines: list[str], confidence: bool) -> str:
        """A header names the columns that are new."""
        header, delimiter = self._table.header, self._table.delimiter
        for index, line in enumerate(lines if header else ()):
            if line.strip() == header:
                name = cell(self._table.names, self._tag) or "tag"
                note = "confidence" if confidence else None
                unnamed = len(self._table.names) - len(delimited.split(line, delimiter))
                lines[index] = self._with(line, delimiter, self._tag - unnamed, name, note)
        return "\n".join(lines)

    def _with(self, line: str, delimiter: str, place: int, tag: str, note: str | None) -> str:
        """One line with a tag, and with its indent, its spacing and its line end as they were."""
        indent = line[: len(line) - len(line.lstrip(SPACE if self._table.header else None))]
        core = line[len(indent) :].rstrip(" \r")
        end = line[len(indent) + len(core) :]
        if delimiter == SPACE:
            pieces = _CELL_OR_SPACES.findall(core)
            cells, gaps = pieces[::2], pieces[1::2]
        else:
            cells, gaps = delimited.as_typed(core, delimiter), []
        if len(cells) <= place:
            cells += [_GAP] * (place + 1 - len(cells))
        cells[place] = delimited.written(tag, delimiter)
        if note and self._conllu:
            misc = conllu.place(MISC, self._table.names)
            notes = cells[misc].strip().split("|")
            kept = [each for each in notes if each != _GAP and not each.startswith("Confidence=")]
            cells[misc] = "|".join([*kept, f"Confidence={note}"])
        elif note:
            cells += [""] * (len(self._table.names) - len(cells)) + [note]
        if gaps:
            gaps += [SPACE] * (len(cells) - len(gaps) - 1) + [""]
            return indent + "".join(map(str.__add__, cells, gaps)) + end
        return indent + delimiter.join(cells) + end
