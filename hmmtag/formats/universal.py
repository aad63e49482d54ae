"""The tags of Universal Dependencies, and the columns of CoNLL-U."""

from collections.abc import Collection

# Columns are counted from 1, as users count them.
FORM, UPOS, XPOS, MISC = 2, 4, 5, 10
NAMED_COLUMNS = {"upos": UPOS, "xpos": XPOS}

_TAGS = {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
_TAGS |= {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}


def are_universal(tags: Collection[str]) -> bool:
    return _TAGS.issuperset(tags)
