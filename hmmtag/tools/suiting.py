"""Noticing that a text is not in a tagger's language, from how the input begins."""

import re
from collections.abc import Callable, Iterator

from hmmtag.text.lines import Block
from hmmtag.text.text import Text
from hmmtag.tools.routing import Router, chinese_lines

_SAMPLE = 4_000  # characters
# Fewer unknown words than this may be just a few names, unless they have other letters than Latin.
_LEAST_WORDS, _LEAST_LETTERS = 10, 4
_LETTER = re.compile(r"[^\W\d_]")
_BEYOND_LATIN = re.compile(r"[^\W\d_\0-\u036f\u1e00-\u1eff]")
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han. Compiled if needed, since that is slow.
_UNSPACED = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u4e00-\u9fff]"


class Lookout:
    """Calls `warn`, once at most, if most of the first words are unknown to their tagger."""

    def __init__(self, router: Router, tokenized: bool, warn: Callable[[str], None]) -> None:
        self._router, self._tokenized, self._warn = router, tokenized, warn
        self._room = _SAMPLE
        self._words = 0
        self._unknown: list[str] = []

    def watch(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """The same blocks."""
        for block in blocks:
            self.read(block.text)
            yield block

    def read(self, more: str) -> None:
        if not (sample := more[: max(self._room, 0)]):
            return
        self._room -= len(sample)
        for tagger, (text, _), _ in self._router.divide(Text(sample.removesuffix("\n") + "\n")):
            # A plain model may hold just a textbook's words. Chinese lines have found their tagger.
            if not tagger.card.context or (tagger.card.chinese and chinese_lines(text).any()):
                continue
            analysis, placed, fixed = tagger.prepare(
                text, text.chunks() if self._tokenized else None
            )
            unknown = placed.guessed() if fixed is None else placed.guessed() & (fixed < 0)
            for word, is_unknown in zip(text.words(analysis.spans), unknown.tolist(), strict=True):
                if _LETTER.search(word):
                    self._words += 1
                    self._unknown += [word] * is_unknown
            if self._unsuited():
                self._room = 0
                self._warn(f"most words are unknown to {tagger.name}; {self._remedy()}")
                return

    def _unsuited(self) -> bool:
        letters = len(_BEYOND_LATIN.findall("".join(self._unknown)))
        enough = len(self._unknown) >= _LEAST_WORDS or letters >= _LEAST_LETTERS
        return enough and 2 * len(self._unknown) > self._words

    def _remedy(self) -> str:
        remedy = "name a tagger for this language with -m"
        if self._tokenized or not re.search(_UNSPACED, "".join(self._unknown)):
            return remedy
        return f"cut text without spaces with --segmenter, or {remedy}"
