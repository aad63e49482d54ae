"""From a treebank to its tallies, and from a model's tallies to an annotator's tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.annotating.agreement import compile_agreement, count_neighbours
from hmmtag.annotating.annotator import LabelTables
from hmmtag.annotating.lemmas import compile_lemmas, count_lemmas
from hmmtag.annotating.multiwords import compile_multiwords, count_multiwords
from hmmtag.annotating.sentences import compile_ends, count_ends
from hmmtag.formats.sentences import numbered
from hmmtag.formats.treebank import Treebank
from hmmtag.formats.universal import FORM, UPOS, XPOS, Column
from hmmtag.model.counts import Model
from hmmtag.model.tally import NONE, Field, Tally, tally_of


def count_treebank(treebank: Treebank, column: int) -> dict[str, Tally]:
    """`column` has the tagger's tags."""
    words, forms = treebank.words, treebank.column(FORM)
    # A label ends with the tagger's tag, so that it belongs to one tag whatever the column.
    fields = map(treebank.column, (UPOS, XPOS, Column.FEATS, column))
    parts, label_ids = numbered(list(zip(*fields, strict=True)))
    labels = ["\t".join(map(_tidy, each)) for each in parts], label_ids
    tags = [_tidy(each[-1]) for each in parts], label_ids
    return {
        "multiwords": count_multiwords(words, forms, treebank.column(column)),
        "ends": count_ends(words, treebank.opens_paragraph, tags),
        "lemmas": count_lemmas(_field(forms), _field(treebank.column(Column.LEMMA)), tags, labels),
        "neighbours": count_neighbours(words, labels),
    }


def count_treebank_ends(treebank: Treebank, column: int) -> Tally:
    return count_ends(treebank.words, treebank.opens_paragraph, _field(treebank.column(column)))


def count_column_lemmas(words: Field, lemmas: Sequence[str], tags: Field) -> Tally:
    """For a corpus that has lemmas, but no label besides its tags."""
    labels = [f"{NONE}\t{NONE}\t{NONE}\t{tag}" for tag in tags[0]], tags[1]
    return count_lemmas(words, _field(lemmas), tags, labels)


def _field(values: Sequence[str]) -> Field:
    names, ids = numbered(values)
    return list(map(_tidy, names)), ids


def _tidy(value: str) -> str:
    return " ".join(value.split()) or NONE


def compile_annotator(model: Model) -> list[NamedTuple]:
    lemmas = tally_of(model.tallies, "lemmas")
    labels = sorted(set(lemmas.field(1)))
    tags = np.zeros(len(labels) + 1, np.int64)
    tags[lemmas.numbers(1, labels)] = lemmas.numbers(0, model.tags)
    parts = [[*label.split("\t"), NONE, NONE][:3] for label in labels]
    columns = [not lemmas.numbers(2, [NONE]).all()]
    columns += [any(each[index] != NONE for each in parts) for index in range(3)]
    # A user's dictionary may be in the treebank's other tag set.
    uses = np.bincount(lemmas.numbers(1, labels), lemmas.counts)[1:]
    universal = {parts[at][1]: parts[at][0] for at in uses.argsort(kind="stable").tolist()}
    universal.pop(NONE, None)
    listed = "".join(lexicon.words for lexicon in model.lexicons) if columns[0] else ""
    vocabulary = model.symbols + listed.splitlines()
    return [
        LabelTables(parts, universal | dict(model.metadata.universal), columns),
        compile_multiwords(model),
        compile_ends(tally_of(model.tallies, "ends"), model.tags),
        compile_lemmas(lemmas, model.tags, labels, vocabulary),
        compile_agreement(tally_of(model.tallies, "neighbours"), labels, tags),
    ]
