"""`Segmenter`: cuts text into words."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints
from hmmtag.errors import without_line
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.viterbi import path_scores
from hmmtag.model.catalog import ModelFile
from hmmtag.options import MIN_COUNT
from hmmtag.scoring.analyser import (
    Analyser,
    Origin,
    Reading,
    Token,
    check_nbest,
    in_batches,
    readings_of,
    tokens_of,
)
from hmmtag.scoring.cuts.gaps import Gaps
from hmmtag.scoring.protocol import CutScorer
from hmmtag.segmenting.precut import restore_cut_lines
from hmmtag.text.analysis import Analysis, interleave
from hmmtag.text.text import Spans, Text

if TYPE_CHECKING:
    from hmmtag.segmenting.known import KnownWords
    from hmmtag.text.dictionary import Dictionary, Entry


class Segmenter(Analyser):
    """Made by `hmmtag.load`, `hmmtag.train` or `hmmtag.merge`."""

    def __init__(self, origin: Origin, scorer: CutScorer) -> None:
        super().__init__(origin)
        self.scorer = scorer
        # The words of the model's corpus and lists. Its copies share them.
        self.known_words = cache(partial(_known_words, origin.file, scorer.fallbacks))

    def segment(self, text: str, *, search: bool = False) -> list[str]:
        """The words of a text. With `search`, also the known words inside or across them."""
        with without_line:
            if search:
                return next(self.segment_many([text], search=True))
            # One line needs no rows, and laying them out would take 4% of the call.
            original = Text.of_lines([_checked(text)])
            normal, _ = excerpt = self.scorer.normalised(original)
            _, (_, _, cuts) = self.decode(normal, *self.scorer.read(normal))
        return original.words(excerpt.to_original(normal.between_cuts(cuts)))

    def segment_many(self, texts: Iterable[str], *, search: bool = False) -> Iterator[list[str]]:
        """`segment` for each text, lazily, and far faster than one by one."""

        def words(batch: list[str]) -> list[list[str]]:
            analysis = self.analyse(Text.of_lines(batch), search=search)
            return analysis.by_row(analysis.text.words(analysis.spans))

        return in_batches(_each_checked(texts), words, len)

    def tokenize(self, text: str, *, search: bool = False, confidence: bool = False) -> list[Token]:
        """The words of a text with their offsets, and their posteriors if `confidence` is set."""
        with without_line:
            return next(self.tokenize_many([text], search=search, confidence=confidence))

    def tokenize_many(
        self, texts: Iterable[str], *, search: bool = False, confidence: bool = False
    ) -> Iterator[list[Token]]:
        """`tokenize` for each text, lazily."""
        if search and confidence:
            raise ValueError("search and confidence cannot be combined")

        def tokens(batch: list[str]) -> list[list[Token]]:
            return tokens_of(
                self.analyse(Text.of_lines(batch), confidence=confidence, search=search)
            )

        return in_batches(_each_checked(texts), tokens, len)

    def nbest(self, text: str, count: int) -> list[Reading]:
        """The `count` best ways to cut a text, best first."""
        with without_line:
            return readings_of(self.analyse(Text.of_lines([_checked(text)]), nbest=count))

    def discover(
        self, texts: Iterable[str], *, limit: int | None = None, min_count: int = MIN_COUNT
    ) -> list["Entry"]:
        """The words of these texts that the model lacks, best first, each with its frequency."""
        from hmmtag.segmenting.discovering import discover

        return discover(self, _each_checked(texts), limit, min_count)

    def analyse(
        self,
        original: Text,
        *,
        confidence: bool = False,
        nbest: int | None = None,
        search: bool = False,
    ) -> Analysis:
        """Cut many lines."""
        if nbest is not None:
            check_nbest(original, nbest)
        excerpt = self.scorer.normalised(original)
        text, scorer = excerpt.text, self.scorer
        symbols, gaps = scorer.read(text)
        stream, (symbols, _, cuts) = self.decode(text, symbols, gaps)

        def analysis_of(cuts: Bools) -> Analysis:
            analysis = Analysis.of(text, text.between_cuts(cuts), self.name)
            if confidence:
                posteriors = self._posteriors(stream, scorer.path(symbols, cuts), analysis.spans)
                return analysis._replace(confidence=posteriors)
            return self._with_parts(analysis, gaps.joined) if search else analysis

        if nbest is None:
            return analysis_of(cuts).within(original, excerpt)
        from hmmtag.hmm.nbest import ranked_paths

        ranks = [
            analysis_of(scorer.cuts(path)).rows(lines)._replace(scores=scores)
            for lines, path, scores in ranked_paths(
                stream, text.line_starts(), text.line_ends, nbest
            )
        ]
        return interleave(ranks).within(original, excerpt)

    def words_to_tag(self, text: Text) -> Spans:
        """The words of some normalised lines. A line that is already cut is left as it is."""
        symbols, gaps = self.scorer.read(text)
        _, (symbols, narrowed, cuts) = self.decode(text, symbols, gaps)
        by_dictionary = narrowed.cut & ~gaps.cut
        restore_cut_lines(
            cuts, by_dictionary, text, self.scorer.word_length, partial(self._scores, symbols)
        )
        return text.between_cuts(cuts)

    def decode(
        self, text: Text, symbols: Ints, gaps: Gaps
    ) -> tuple[Stream, tuple[Ints, Gaps, Bools]]:
        """A stream, the symbols and the gaps that the dictionary left it, and its best cuts."""
        if not (dictionary := self._in_effect()):
            stream = self.scorer.stream(symbols, gaps)
            return stream, (symbols, gaps, self.scorer.best_cuts(stream, symbols, text))
        from hmmtag.segmenting.dictionary import Holder

        held = Holder(dictionary, self.scorer, self._knows, text).hold(symbols, gaps)
        return self.scorer.stream(held.symbols, held.gaps), held

    def _in_effect(self) -> "Dictionary | None":
        dictionary = self.dictionary
        if not dictionary or dictionary.words is None or dictionary.force:
            return dictionary
        return self.known_words().lacking(dictionary)

    def _knows(self, text: Text, words: Spans) -> Bools:
        return self.known_words().holds(text, words)

    def _scores(self, symbols: Ints, alternatives: list[Bools]) -> list[Floats]:
        free = np.zeros(len(symbols), bool)
        stream = self.scorer.stream(symbols, Gaps(free, free))
        return [path_scores(stream, self.scorer.path(symbols, cuts)) for cuts in alternatives]

    def _posteriors(self, stream: Stream, path: Ints, words: Spans) -> Floats:
        from hmmtag.hmm.forward_backward import span_posteriors

        firsts = words.starts - self.scorer.lead
        return span_posteriors(stream, path, firsts, words.ends - 1, self.card.temperature)

    def _with_parts(self, analysis: Analysis, unbreakable: Bools) -> Analysis:
        from hmmtag.segmenting.search import add_parts

        return add_parts(analysis, self.known_words(), self._in_effect(), unbreakable)


def _known_words(file: ModelFile, fallbacks: Ints) -> "KnownWords":
    from hmmtag.segmenting.known import KnownWords

    return KnownWords(file, fallbacks)


def _each_checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise TypeError("expected an iterable of strings, not one string")
    return map(_checked, texts)


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a text must be a string, not {type(text).__name__}")
    return text
