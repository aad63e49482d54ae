"""All that CoNLL-U says about its words: lemmas, features, spacing, ranges and paragraphs."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, offsets_of
from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import conllu, delimited
from hmmtag.formats.sentences import Sentences, of_pairs
from hmmtag.formats.universal import Column
from hmmtag.text.division import NONE, Annotation, Division, closes
from hmmtag.text.text import Spans, Text

_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})\t")
_UNSPACED = "SpaceAfter=No"
_FILLED = (Column.LEMMA, Column.UPOS, Column.XPOS, Column.FEATS)


class Treebank(NamedTuple):
    """Some sentences. The text of `words` has a line for each paragraph."""

    words: Division
    opens_paragraph: Bools  # the first word always does
    marks_paragraph: bool  # whether a comment says so of the first word
    ends_unspaced: bool  # whether the last token touches what comes next
    names: Sequence[str]
    fields: list[Sequence[str]]  # for each name, the field of each word
    lines: list[int]  # each word's, from 0

    def column(self, column: int) -> Sequence[str]:
        """One that CoNLL-U Plus leaves out is blank."""
        if isinstance(column, Column) and column.name not in self.names:
            return [NONE] * len(self.lines)
        return self.fields[conllu.place(column, self.names)]

    def sentences(self, column: int) -> Sentences:
        """As `read_conllu` gives them."""
        pairs = zip(
            self.column(Column.FORM), self.fields[conllu.place(column, self.names)], strict=True
        )
        return conllu.tidied(of_pairs(list(pairs), self.words.offsets().tolist(), self.lines))


def read_treebank(text: str, names: Sequence[str] = conllu.STANDARD) -> Treebank | None:
    """None if there is no word. An error's line is counted from 0."""
    lines = text.split("\n")
    rows = list(conllu.rows(lines, names))
    places = [row[0] for row in rows if row]
    if not places:
        return None
    flat = list(chain.from_iterable([row[1] for row in rows if row]))
    fields: list[Sequence[str]] = [flat[at :: len(names)] for at in range(len(names))]
    named = dict(zip(names, fields, strict=True))
    is_word = np.array([False, *map(bool, rows)])
    opens_sentence = ~is_word[:-1][is_word[1:]]
    typed = list(map(str.strip, named["FORM"]))
    spaced = np.array([_UNSPACED not in misc for misc in named.get("MISC", [""] * len(typed))])
    opens_token, opens_paragraph = np.ones(len(typed), bool), np.zeros(len(typed), bool)
    forms: dict[str, int] = {"": 0}
    form_ids = np.zeros(len(typed), np.int64)

    # Comments and ranges stand on the lines between words.
    for word in (np.diff(places, prepend=-1) > 1).nonzero()[0].tolist():
        for place in range(places[word - 1] + 1 if word else 0, places[word]):
            line = lines[place].strip()
            if line[:1] == "#":
                opens_paragraph[word] |= line[1:].lstrip().startswith(("newpar", "newdoc"))
            elif names[0] == "ID" and (found := _RANGE.match(line)):
                own = dict(zip(names, line.split("\t"), strict=False))
                token, end = own.get("FORM", "").strip(), word + int(found[2]) - int(found[1]) + 1
                if (
                    not token
                    or not word < end <= len(typed)
                    or opens_sentence[word + 1 : end].any()
                ):
                    fault = f"the range {quoted(own['ID'])} needs a form, and its words after it"
                    raise HmmtagError(fault, line=place)
                if not opens_token[word]:
                    raise HmmtagError(f"the range {quoted(own['ID'])} overlaps another", line=place)
                opens_token[word + 1 : end] = spaced[word:end] = False
                spaced[end - 1] = _UNSPACED not in own.get("MISC", "")
                if "".join(parts := typed[word:end]) != token:
                    form_ids[word:end] = [forms.setdefault(part, len(forms)) for part in parts]
                    typed[word:end] = [""] * (len(parts) - 1) + [token]
    marked = bool(opens_paragraph[0])
    opens_paragraph &= opens_sentence
    opens_paragraph[0] = True

    after = np.array(["", " ", "\n"], object)[np.where(closes(opens_paragraph), 2, spaced)].tolist()
    pieces = list(map(str.__add__, typed, after))
    starts = offsets_of(np.fromiter(map(len, pieces), np.int64))[:-1]
    ends = starts + np.fromiter(map(len, typed), np.int64)
    ends = np.where(form_ids > 0, ends[closes(opens_token)][opens_token.cumsum() - 1], ends)
    whole = Text("".join(pieces)).as_words()
    words = Division(whole, Spans(starts, ends), opens_token, opens_sentence, form_ids, list(forms))
    return Treebank(words, opens_paragraph, marked, not spaced[-1], names, fields, places)


def fill_treebank(text: str, names: Sequence[str], places: list[int], found: Annotation) -> str:
    """The text with its words' lemmas, tags and features. A column that the model lacks stays."""
    lines = text.split("\n")
    targets = [names.index(each.name) if each.name in names else None for each in _FILLED]
    rows = zip(places, found.lemma_ids.tolist(), found.label_ids.tolist(), strict=True)
    for place, lemma, number in rows:
        line, label = lines[place].rstrip(" \r"), found.labels[number]
        cells = delimited.as_typed(line, "\t") if '"' in line else line.split("\t")
        values = found.lemmas[lemma] or NONE, label.upos, label.xpos, label.features
        for target, value, known in zip(targets, values, label.columns, strict=True):
            if known and target is not None:
                cells[target] = value
        lines[place] = "\t".join(cells) + lines[place][len(line) :]
    return "\n".join(lines)
