"""Falling back from Traditional Chinese characters to Simplified ones at look-up, and so on."""

import os

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.text.characters import CharacterTable, plain_codes
from hmmtag.text.text import codes_of

# Simplified text has a few stray Traditional characters, and the other way round.
_RATIO = 20


def fallbacks(codes: Ints, counts: Ints) -> Ints:
    """The (Traditional, Simplified) pairs (n, 2) that suit a corpus with these characters.

    A character falls back only if the corpus has it far less often than its Simplified form,
    so a model of Traditional text keeps its own characters.
    """
    with open(os.path.join(os.path.dirname(__file__), "simplified.txt"), encoding="utf-8") as file:
        listed = "".join(line.strip().replace(" ", "") for line in file if line[0] != "#")
    pairs = codes_of(listed).reshape(-1, 2)
    seen = np.bincount(codes, counts, minlength=pairs.max() + 1)
    suitable: Ints = pairs[seen[pairs[:, 0]] * _RATIO < seen[pairs[:, 1]]]
    return suitable


def sign_fallbacks(codes: Ints) -> Ints:
    """Pairs as well, for the dashes, ellipsis and brackets that these characters lack."""
    pairs = codes_of("—-–-―-‒-….【(】)〖(〗)〔(〕)").reshape(-1, 2)
    lacking: Ints = pairs[~np.isin(pairs[:, 0], codes)]
    return lacking


def with_fallbacks(pairs: Ints, fold: CharacterTable = plain_codes) -> CharacterTable:
    """`fold`, with these fallbacks added."""
    return fold.overriding(pairs[:, 0], pairs[:, 1]) if len(pairs) else fold
