"""Giving each line to the tagger for its language, when the user has named none."""

from collections.abc import Callable, Iterator

import numpy as np

from hmmtag.compute.arrays import Bools, Ints
from hmmtag.errors import Renumbering
from hmmtag.loading import load_tagger
from hmmtag.tagging.tagger import Tagger
from hmmtag.text.addresses import find_addresses
from hmmtag.text.analysis import Analysis, interleave
from hmmtag.text.boundaries import inside
from hmmtag.text.characters import HAN, KANA_OR_HANGUL, LETTER, MARK, UPPER, has
from hmmtag.text.text import Excerpt, Text, runs

_HAN_FOR_EACH_KANA = 3  # Chinese borrows a few, as in 我の小店; Japanese has more kana than Han


def chinese_lines(text: Text) -> Bools:
    """The lines with few kana or hangul, and more Han characters than foreign words.

    Chinese uses foreign words as its own. So one that touches a Han character does not count, and
    neither does a capitalised one in a line that begins with Han.
    """
    lines = len(text.line_ends)
    if not text.present & HAN:
        return np.zeros(lines, bool)
    kinds, line_starts = text.kinds, text.line_starts()
    han = has(kinds, HAN)
    other = has(kinds, LETTER | MARK) & ~han
    other[inside(find_addresses(text))] = True  # an address is one word
    starts, ends = runs(other)
    owners, initials = text.line_ends.searchsorted(starts), kinds.take(starts)
    borrowed = han.take(starts - 1) | han.take(ends)
    borrowed |= has(initials, UPPER) & han.take(line_starts.take(owners))
    foreign = np.bincount(owners.compress(has(initials, LETTER) & ~borrowed), minlength=lines)
    characters = np.add.reduceat(han, line_starts, dtype=np.int64)
    chinese: Bools = characters > foreign
    if text.present & KANA_OR_HANGUL:
        kana = np.add.reduceat(has(kinds, KANA_OR_HANGUL), line_starts, dtype=np.int64)
        chinese &= characters >= _HAN_FOR_EACH_KANA * kana
    return chinese


class Router:
    """A tagger and, if `automatic`, zh-pos beside it. Bundled models load when first needed."""

    def __init__(
        self, tagger: Tagger | str, automatic: bool, plain: bool, equip: Callable[[Tagger], Tagger]
    ) -> None:
        self._plain, self._equip = plain, equip
        self._automatic = automatic and (isinstance(tagger, str) or not tagger.card.chinese)
        self._choices = tagger, "zh-pos"
        self._ready: dict[bool, Tagger] = {}

    def __getstate__(self) -> dict[str, object]:
        """A worker loads the bundled models for itself, and only those that it needs."""
        return vars(self) | {"_ready": {}}

    def tagger(self, chinese: bool = False) -> Tagger:
        index = chinese and self._automatic
        if index not in self._ready:
            tagger = self._choices[index]
            loaded = load_tagger(tagger, plain=self._plain) if isinstance(tagger, str) else tagger
            self._ready[index] = self._equip(loaded)
        return self._ready[index]

    def routes(self, text: Text) -> Bools:
        """For each line, the argument to `tagger`."""
        return chinese_lines(text) if self._automatic else np.zeros(len(text.line_ends), bool)

    def divide(self, text: Text) -> Iterator[tuple[Tagger, Excerpt, Ints]]:
        """Each tagger that is needed, with the excerpt that it gets and the lines in that."""
        routes = self.routes(text)
        chinese = int(np.count_nonzero(routes))
        if chinese in (0, len(routes)):
            yield self.tagger(chinese > 0), Excerpt(text, None), np.arange(len(routes))
            return
        for choice in (False, True):
            lines = (routes == choice).nonzero()[0]
            yield self.tagger(choice), text.some_lines(lines), lines

    def analyse(self, text: Text, tag: Callable[[Tagger, Excerpt, Ints], Analysis]) -> Analysis:
        """One analysis of a text, from what `tag` makes of each share."""
        parts = []
        for tagger, excerpt, lines in self.divide(text):
            with Renumbering(lines.tolist()):
                parts.append(tag(tagger, excerpt, lines).within(text, excerpt, lines))
        return parts[0] if len(parts) == 1 else interleave(parts)
