"""The tags of Universal Dependencies, and the columns of CoNLL-U."""

from collections.abc import Collection
from enum import IntEnum


class Column(IntEnum):
    """Counted from 1, as users count them. In CoNLL-U Plus they are found by name."""

    ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(1, 11)


FORM, UPOS, XPOS, MISC = Column.FORM, Column.UPOS, Column.XPOS, Column.MISC
_NAMED_COLUMNS = {"upos": UPOS, "xpos": XPOS}

_TAGS = {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
_TAGS |= {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}


def column_number(name: str) -> int:
    """The column of tags that a user names."""
    if name.lower() in _NAMED_COLUMNS:
        return _NAMED_COLUMNS[name.lower()]
    if not (name.isascii() and name.isdigit() and len(name) < 4 and int(name) > 1):
        raise ValueError("the column must be upos, xpos, or a number from 2 up")
    return int(name)


def are_universal(tags: Collection[str]) -> bool:
    return _TAGS.issuperset(tags)
