"""The tags of Universal Dependencies, and the columns of CoNLL-U."""

from collections.abc import Collection
from enum import IntEnum
from functools import cache


class Column(IntEnum):
    """Counted from 1, as users count them. In CoNLL-U Plus they are found by name."""

    ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(1, 11)


FORM, UPOS, XPOS, MISC = Column.FORM, Column.UPOS, Column.XPOS, Column.MISC
_NAMED_COLUMNS = {"upos": UPOS, "xpos": XPOS}

_TAGS = {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
_TAGS |= {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
_FEATURES = {"PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy"}
_FEATURES |= {"Number", "Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect"}
_FEATURES |= {"Voice", "Evident", "Polarity", "Person", "Polite"}


def column_number(name: str) -> int:
    """The column of tags that a user names."""
    if name.lower() in _NAMED_COLUMNS:
        return _NAMED_COLUMNS[name.lower()]
    if not (name.isascii() and name.isdigit() and len(name) < 4 and int(name) > 1):
        raise ValueError("the column must be upos, xpos, or a number from 2 up")
    return int(name)


def are_universal(tags: Collection[str]) -> bool:
    return _TAGS.issuperset(tags)


@cache
def universal_features(features: str) -> str:
    """Those that the CoNLL 2018 measures compare, in order.

    >>> universal_features("Tense=Past|Typo=Yes|Case=Nom")
    'Case=Nom|Tense=Past'
    """
    return "|".join(
        sorted(each for each in features.split("|") if each.partition("=")[0] in _FEATURES)
    )
