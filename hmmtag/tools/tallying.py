"""Counting what a corpus shows besides its tags: its tokens, sentences, lemmas and features."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from hmmtag.annotating.learning import count_column_lemmas, count_treebank, count_treebank_ends
from hmmtag.errors import HmmtagError, quoted
from hmmtag.formats import columns
from hmmtag.formats.corpus import Layout, Section
from hmmtag.formats.delimited import cell
from hmmtag.formats.sentences import Sentences
from hmmtag.formats.treebank import read_treebank
from hmmtag.formats.universal import Column
from hmmtag.model.tally import NONE, Tally
from hmmtag.tagging.spacing import count_spacing

Linked = tuple[Section, str]  # with the last sentences of the section before it in its file

_LEAD_IN = 3  # sentences; they have at least the words that a gap's pattern looks at
_NO_LEMMA = ("<unknown>", "@card@", "@ord@")  # as TreeTagger writes it


def with_lead_ins(sections: Iterable[Section]) -> Iterator[Linked]:
    """Sentences end between sections too, and counts must not depend on where those were cut."""
    lead_in, source, line = "", "", 0
    for section in sections:
        block = section.block
        if (block.source, block.line) != (source, line):
            lead_in = ""
        yield section, lead_in
        if section.layout.shape == "conllu":
            source, line = block.source, block.line + block.text.count("\n")
            text = lead_in + block.text
            start = len(text)
            for _ in range(_LEAD_IN):
                start = max(text.rfind("\n\n", 0, max(text.rfind("\n1\t", 0, start) + 1, 0)), 0)
            lead_in = text[start:]


def tally_sections(
    sections: list[Linked], lemma_column: int | None
) -> tuple[list[Sentences], dict[str, Tally]]:
    """The sentences of each section of a tagger's corpus, and the tallies of them all."""
    runs, parts = [], defaultdict(list)
    for section, lead_in in sections:
        shape, column, *_, table = section.layout
        text = table.body(section.block.text, section.block.line)
        with section.block.locating():
            treebank = read_treebank(text, table.names) if shape == "conllu" else None
            runs.append(run := section.read(treebank.sentences(column) if treebank else None))
            if treebank:
                if lemma_column not in (None, Column.LEMMA):
                    raise HmmtagError(
                        "CoNLL-U has its lemmas in column 3; leave out --lemma-column"
                    )
                found = count_treebank(treebank, column) | count_spacing(treebank.words)
                for name, tally in found.items():
                    parts[name].append(tally)
                if lead_in and not treebank.marks_paragraph:
                    parts["ends"] += _seam(lead_in, _first_sentences(text), section.layout)
            elif lemma_column and len(run.ids):
                parts["lemmas"].append(_column_lemmas(run, text, section.layout, lemma_column))
    return runs, {name: Tally.total(own) if own[1:] else own[0] for name, own in parts.items()}


def _seam(before: str, after: str, layout: Layout) -> Iterator[Tally]:
    """What joining two texts adds to their sentence ends: both together, less each alone."""
    for text, sign in ((before + after, 1), (before, -1), (after, -1)):
        if treebank := read_treebank(text, layout.table.names):
            yield count_treebank_ends(treebank, layout.column).times(sign)


def _first_sentences(text: str) -> str:
    end = 0
    for _ in range(_LEAD_IN):
        end = text.find("\n\n", text.find("\n1\t", end) + 1) + 1 or len(text)
    return text[:end]


def _column_lemmas(run: Sentences, text: str, layout: Layout, column: int) -> Tally:
    """Where a tagger's output has no lemma, the word stands for itself."""
    if layout.shape != "columns" or column == layout.column:
        fault = "holds the tags" if layout.shape == "columns" else "needs a word on each line"
        raise HmmtagError(f"--lemma-column {column} {fault}; check it, or leave it out")
    lines, lemmas = text.split("\n"), []
    for line, word in zip(run.lines.tolist(), run.spelled_out(), strict=True):
        if not (lemma := cell(columns.cells_of(lines[line], layout.table), column - 1)):
            raise HmmtagError(
                f"{quoted(word)} has no lemma in column {column}; add one, or {NONE}", line=line
            )
        lemmas.append(word if lemma in _NO_LEMMA else lemma)
    return count_column_lemmas((run.words, run.ids), lemmas, (run.tags, run.ids))
