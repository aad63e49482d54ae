"""Filling tags into CoNLL-U or column files, and leaving everything else as it is."""

import re
from collections.abc import Callable

from hmmtag.formats import columns
from hmmtag.formats.universal import FORM, MISC

_GAP = "_"
_SPACED_FIELD = re.compile(r"( +)")


class Form:
    """Some sentences of a file, taken apart so that they can be put together again with tags."""

    def __init__(
        self, text: str, shape: str, column: int | None, is_tag: Callable[[str], bool]
    ) -> None:
        """`is_tag` tells `word TAG` from one word that has a space in it."""
        self.lines = text.split("\n")
        self._conllu = shape == "conllu"
        # Each token is its line's number, its fields, and the separators between them.
        self.sentences: list[list[tuple[int, list[str], list[str] | None]]] = [[]]
        if self._conllu:
            for row in columns.conllu_rows(self.lines):
                if row is None or row[1][0] == "1":
                    self.sentences.append([])
                if row:
                    self.sentences[-1].append((*row, None))
        else:
            self._read_columns(column or 2, is_tag)
        self.sentences = [sentence for sentence in self.sentences if sentence]

    def _read_columns(self, column: int, is_tag: Callable[[str], bool]) -> None:
        runs: list[list[int]] = [[]]
        for index, line in enumerate(map(str.strip, self.lines)):
            if columns.is_break(line):
                runs.append([])
            else:
                runs[-1].append(index)
        for run in runs:
            width = columns.spaced_width([self.lines[index].strip() for index in run])
            run = [i for i in run if not columns.is_comment(self.lines[i].strip(), width)]
            lines = [self.lines[index].strip() for index in run]
            tabbed = any("\t" in line for line in lines)
            aligned = len(run) > 1 and len({len(line.split()) for line in lines}) == 1
            self.sentences.append([])
            for index, line in zip(run, lines, strict=True):
                pieces = _SPACED_FIELD.split(line)
                fields = pieces[::2]
                has_tag = len(fields) >= column and (
                    fields[column - 1] == _GAP or is_tag(fields[column - 1])
                )
                if not tabbed and len(fields) > 1 and (aligned or has_tag):
                    self.sentences[-1].append((index, fields, pieces[1::2]))
                else:
                    self.sentences[-1].append((index, line.split("\t"), None))

    def words(self) -> list[list[str]]:
        if self._conllu:
            return [[fields[FORM - 1].strip() for _, fields, _ in each] for each in self.sentences]
        return [[columns.unquoted(row[1][0].strip()) for row in each] for each in self.sentences]

    def tags(self, columns_: list[int]) -> list[str | None]:
        """Each token's present tag, from its sentence's column."""
        found = (
            columns.unquoted(fields[column - 1].strip()) if len(fields) >= column else ""
            for sentence, column in zip(self.sentences, columns_, strict=True)
            for _, fields, _ in sentence
        )
        return [None if tag in ("", _GAP) else tag for tag in found]

    def filled(self, columns_: list[int], tags: list[str], confidence: list[float] | None) -> str:
        """The text with these tags. Confidence goes in MISC, or in a new last column."""
        lines, token = self.lines.copy(), 0
        for sentence, column in zip(self.sentences, columns_, strict=True):
            for index, fields, separators in sentence:
                fields += [_GAP] * (column - len(fields))
                fields[column - 1] = tags[token]
                if confidence is not None:
                    self._add_confidence(fields, f"{confidence[token]:.6f}")
                if separators is None:
                    lines[index] = "\t".join(fields)
                else:
                    after = [*separators, *[" "] * (len(fields) - len(separators) - 1), ""]
                    lines[index] = "".join(map(str.__add__, fields, after))
                token += 1
        return "\n".join(lines)

    def _add_confidence(self, fields: list[str], value: str) -> None:
        if not self._conllu:
            fields.append(value)
            return
        notes = fields[MISC - 1].strip().split("|")
        kept = [note for note in notes if note != _GAP and not note.startswith("Confidence=")]
        fields[MISC - 1] = "|".join([*kept, f"Confidence={value}"])
