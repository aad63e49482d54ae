"""What a sign, a digit or a guest letter may share a word with, as a corpus shows it.

A corpus says little about these beside most characters, so its scores alone would glue them to
anything: 咳嗽，有痰, 共5GB, A和B. The corpus's own letters are *natives*, and join each other
freely. Any other two characters join only if they do so in some word of the corpus: 第5, 卡拉OK.
A sign beside a native needs that very word (道—琼斯), unless it is more often between natives than
alone, as the dot of foreign names is.
"""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np

from hmmtag.compute.arrays import Bools, constants
from hmmtag.scoring.cuts.alphabet import Fold
from hmmtag.text.addresses import EMAIL, URL
from hmmtag.text.characters import CASED, DIGIT, SIGN, SPACE, CharacterTable, kind_of
from hmmtag.text.text import Text

# Two folded characters that may join -> the words that they must then be in, if any.
# One character -> nothing: it is a sign that counts as a native.
Joins = dict[str, list[str]]

_SLIPS = 2  # so few occurrences do not show what is usual
_CUT, _FREE, _IN_WORD = constants(0, 1, 2, kind=np.int8)  # what a gap may be
_NATIVE, _STRANGER, _FIRST_GROUP = 1, 2, 3  # the first two have characters that are in no pair


def _foreign(spaced_letters: bool) -> int:
    return SIGN | DIGIT | CASED * spaced_letters


def learn_joins(words: dict[str, int], fold: Fold, spaced_letters: bool) -> Joins:
    """From the words of a corpus, with their counts."""
    characters, kinds = set("".join(words)), _foreign(spaced_letters)
    foreign = {character for character in characters if kind_of(character) & kinds}
    if not foreign:
        return {}
    holds_foreign = re.compile(f"[{re.escape(''.join(foreign))}]").search
    mixed: Counter[str] = Counter()
    folds = {ord(character): fold(character) for character in characters}
    for word in filter(holds_foreign, words.keys() - {URL, EMAIL}):
        mixed[word.translate(folds)] += words[word]
    foreign = set(map(fold, foreign))
    signs = {character for character in foreign if kind_of(character) & SIGN}

    joins: Joins = {}
    between: Counter[str] = Counter()  # how often each sign stands between two natives of a word
    for word, amount in sorted(mixed.items()):
        for pair in map("".join, pairwise(word)):
            guests = [character for character in pair if character in foreign]
            if len(guests) == 1 and guests[0] in signs:
                joins.setdefault(pair, []).append(word)
            elif guests:
                joins[pair] = []
        for before, sign, after in zip(word, word[1:], word[2:], strict=False):
            between[sign] += amount * (sign in signs and foreign.isdisjoint(before + after))
    usual = {sign for sign, amount in between.items() if amount > mixed[sign] + _SLIPS}
    joins = {pair: within for pair, within in joins.items() if not (within and usual & {*pair})}
    return joins | {sign: [] for sign in sorted(usual)}


class Joiner:
    """`Joins` as a small table. Characters that have the same partners share a row and a column."""

    def __init__(self, joins: Joins, fold: Fold, spaced_letters: bool) -> None:
        self._joins, self._fold = joins, cache(fold)
        kinds = _foreign(spaced_letters)

        def is_native(character: str) -> bool:
            return character in joins or not kind_of(character) & kinds

        pairs = {(p[0], p[1]): bool(joins[p]) for p in joins if len(p) == 2}
        partners: dict[str, list[tuple[str, str, bool]]] = {}
        for (first, second), in_word in pairs.items():
            partners.setdefault(first, []).append(("", second, in_word))
            partners.setdefault(second, []).append((first, "", in_word))
        numbers: dict[object, int] = {}
        groups = {
            character: numbers.setdefault(
                frozenset(others) if is_native(character) else character,
                _FIRST_GROUP + len(numbers),
            )
            for character, others in partners.items()
        }
        natives = np.array([False, True, False, *(not isinstance(key, str) for key in numbers)])
        self._table = np.outer(natives, natives).astype(np.int8)
        for (first, second), in_word in pairs.items():
            self._table[groups[first], groups[second]] = _IN_WORD if in_word else _FREE

        (self._size,) = constants(len(self._table), kind=np.int32)

        def group(character: str) -> int:
            if kind_of(character) & SPACE:
                return _STRANGER
            folded = fold(character)
            return groups.get(folded) or (_NATIVE if is_native(folded) else _STRANGER)

        self._groups = CharacterTable(group, np.int32)

    def parted(self, text: Text) -> Bools:
        """The gaps, after each character, that no word may span: those at whitespace too."""
        groups = self._groups(text.codes)
        cells = groups * self._size
        cells[:-1] += groups[1:]
        verdicts = self._table.take(cells)
        parted: Bools = verdicts == _CUT
        for gap in (verdicts == _IN_WORD).nonzero()[0].tolist():
            parted[gap] = not self._in_known_word(text.string, gap)
        return parted

    def _in_known_word(self, string: str, gap: int) -> bool:
        for word in self._joins[self._fold(string[gap]) + self._fold(string[gap + 1])]:
            around = string[max(gap + 2 - len(word), 0) : gap + len(word)]
            if word in "".join(map(self._fold, around)):
                return True
        return False
