"""`Tagger`: gives each word a tag."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from hmmtag.compute.arrays import Ints
from hmmtag.errors import without_line
from hmmtag.formats.universal import are_universal
from hmmtag.hmm.viterbi import best_path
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
from hmmtag.scoring.protocol import Placed, TagScorer, Tokens
from hmmtag.tagging.quotes import hold_quotes
from hmmtag.text.analysis import Analysis, Tag, interleave
from hmmtag.text.text import Spans, Text
from hmmtag.text.tokenising import Conventions, tokenise

if TYPE_CHECKING:
    from hmmtag.annotating import documents
    from hmmtag.annotating.annotator import Annotator
    from hmmtag.model.cache import Compiled
    from hmmtag.segmenting.segmenter import Segmenter

Sentence = str | Sequence[str]  # raw text, or its words


class Tagger(Analyser):
    """Made by `hmmtag.load`, `hmmtag.train` or `hmmtag.merge`."""

    def __init__(
        self,
        origin: Origin,
        scorer: TagScorer,
        cutter: "Conventions | Segmenter",
        annotating: Callable[[], "Compiled"],
    ) -> None:
        """`cutter` finds the words of raw text. `annotating` gives the tables of an annotator."""
        super().__init__(origin)
        self.scorer = scorer
        self._cutter, self._annotating = cutter, annotating
        self._segmenter: Segmenter | None = None  # one that the user chose instead
        self.universal = are_universal(self.card.tags)
        self._tag_set = [Tag(name, self.universal) for name in self.card.tags]

    def _additions(self) -> dict[str, Any]:
        return super()._additions() | {"_segmenter": self._segmenter}

    def with_segmenter(self, segmenter: "Segmenter") -> Self:
        """A copy that cuts raw text with this segmenter. A Chinese tagger uses zh-seg otherwise."""
        if not isinstance(segmenter, Analyser) or segmenter.card.task != "segment":
            raise TypeError(f"expected a Segmenter, not {type(segmenter).__name__}")
        other = self._copy()
        other._segmenter = segmenter
        return other

    def tag(self, sentence: Sentence, *, confidence: bool = False) -> list[Token]:
        """Tag raw text, or a list of words, whose offsets are then as if joined by spaces."""
        with without_line:
            analysis = self.analyse(*_as_text([_checked(sentence)]), confidence=confidence)
        return tokens_of(analysis)[0]

    def tag_many(
        self, sentences: Iterable[Sentence], *, confidence: bool = False
    ) -> Iterator[list[Token]]:
        """`tag` for each sentence, lazily, and far faster than one by one."""
        return self._many(sentences, tokens_of, confidence)

    def pairs(self, sentence: Sentence) -> list[tuple[str, str]]:
        """`tag`, as the (word, tag) pairs that NLTK and jieba give."""
        with without_line:
            return _pairs_of(self.analyse(*_as_text([_checked(sentence)])))[0]

    def pairs_many(self, sentences: Iterable[Sentence]) -> Iterator[list[tuple[str, str]]]:
        """`pairs` for each sentence, lazily, and far faster than one by one."""
        return self._many(sentences, _pairs_of)

    def annotate(self, text: str) -> "list[documents.Sentence]":
        """A document's sentences, and their words with lemmas, tags and features."""
        return next(self.annotate_many([text]))

    def annotate_many(self, texts: Iterable[str]) -> "Iterator[list[documents.Sentence]]":
        """`annotate` for each document, lazily, and far faster than one by one."""
        from hmmtag.annotating.documents import annotate_texts

        if isinstance(texts, str):
            raise TypeError("expected an iterable of documents, not one string")
        return annotate_texts(texts, self.annotator().annotate)

    def annotator(self) -> "Annotator":
        from hmmtag.annotating.annotator import Annotator

        return Annotator(self, self._annotating())

    def nbest(self, sentence: Sentence, count: int) -> list[Reading]:
        """The `count` best ways to tag a sentence, best first."""
        with without_line:
            return readings_of(self.analyse(*_as_text([_checked(sentence)]), nbest=count))

    def _many(
        self,
        sentences: Iterable[Sentence],
        rows_of: Callable[[Analysis], list[list[Any]]],
        confidence: bool = False,
    ) -> Iterator[list[Any]]:
        def tag(batch: list[Sentence]) -> list[list[Any]]:
            runs = (_as_text(list(alike)) for _, alike in groupby(batch, key=type))
            return [r for run in runs for r in rows_of(self.analyse(*run, confidence=confidence))]

        if isinstance(sentences, str):
            raise TypeError("expected an iterable of sentences, not one string")
        return in_batches(map(_checked, sentences), tag, _size)

    def analyse(
        self,
        original: Text,
        words: Spans | None = None,
        *,
        given: Sequence[str | None] | None = None,
        confidence: bool = False,
        nbest: int | None = None,
    ) -> Analysis:
        """Tag many lines: their `words`, or else their tokens. A word keeps a `given` tag."""
        if nbest is not None:
            check_nbest(original, nbest)
        analysis, placed, fixed = self.prepare(original, words, given)
        stream = placed.stream.widened() if confidence else placed.stream

        def tagged(path: Ints) -> Analysis:
            tags = placed.tags_of(path.take(placed.positions))
            result = analysis._replace(
                tags=tags if fixed is None else np.where(fixed < 0, tags, fixed)
            )
            if not confidence:
                return result
            from hmmtag.hmm.forward_backward import span_posteriors

            positions, temperature = placed.positions, self.card.temperature
            posteriors = span_posteriors(stream, path, positions, positions, temperature)
            if fixed is not None:
                posteriors[fixed >= 0] = 1
            return result._replace(confidence=posteriors)

        path = best_path(stream)
        self.scorer.check(placed, path, original, analysis.spans)
        if nbest is None:
            return tagged(path)
        from hmmtag.hmm.nbest import ranked_paths

        starts = np.append(0, placed.edges[:-1] + 1)
        ranks = ranked_paths(stream, starts, placed.edges, nbest)
        result = interleave([tagged(p).rows(lines)._replace(scores=s) for lines, p, s in ranks])
        return result if fixed is None else result.without_repeats()

    def prepare(
        self, original: Text, words: Spans | None = None, given: Sequence[str | None] | None = None
    ) -> tuple[Analysis, Placed, Ints | None]:
        """The untagged words, their stream, and each one's tag where it is fixed, or else -1."""
        text, _ = excerpt = original.normalised()
        spans = self.tokens(text) if words is None else excerpt.from_original(words)
        words, offsets = words or excerpt.to_original(spans), text.line_offsets(spans)
        fixed, tag_set = self._fixed_tags(text, spans, given)
        forced = None if fixed is None else np.where(fixed < len(self._tag_set), fixed, -1)
        if isinstance(self._cutter, Conventions) and self.card.context:
            forced = hold_quotes(text, spans, self._cutter.quote_tags, forced)
        placed = self.scorer.place(Tokens(original, words, text, spans, offsets), forced)
        return Analysis.of(original, words, self.name, offsets, tag_set), placed, fixed

    def tokens(self, text: Text) -> Spans:
        """The words of some normalised lines."""
        cutter = self._segmenter or self._cutter
        if isinstance(cutter, Conventions):
            return tokenise(text, cutter, self.dictionary)
        return (cutter.obeying(self.dictionary) if self.dictionary else cutter).words_to_tag(text)

    def _fixed_tags(
        self, text: Text, words: Spans, given: Sequence[str | None] | None
    ) -> tuple[Ints | None, list[Tag]]:
        """Each word's fixed tag or -1, in a tag set that begins with the model's own."""
        listed = self.dictionary.tags if self.dictionary else []
        if given is None and not listed:
            return None, self._tag_set
        names = list(dict.fromkeys([*self.card.tags, *listed, *filter(None, given or ())]))
        number: dict[str | None, int] = {name: index for index, name in enumerate(names)}
        fixed = np.full(len(words.starts), -1)
        if self.dictionary and listed:
            fixed = np.array([*map(number.get, listed), -1])[self.dictionary.tags_of(text, words)]
        if given is not None:
            kept = np.array([number.get(tag, -1) for tag in given], np.int64)
            fixed = np.where(kept < 0, fixed, kept)
        return fixed, [Tag(name, self.universal) for name in names]


def _pairs_of(analysis: Analysis) -> list[list[tuple[str, str]]]:
    words = analysis.text.words(analysis.spans)
    return analysis.by_row(list(zip(words, analysis.tag_names(), strict=True)))


def _checked(sentence: Sentence) -> Sentence:
    if isinstance(sentence, str):
        return sentence
    if isinstance(sentence, bytes | dict | set) or not isinstance(sentence, Iterable):
        raise TypeError(
            f"a sentence must be a string or a list of words, not {type(sentence).__name__}"
        )
    try:
        words = list(map(str.strip, sentence))
    except TypeError:
        raise TypeError("every word of a sentence must be a string") from None
    if not all(words):
        raise ValueError("a word must not be empty or only whitespace")
    return words


def _size(sentence: Sentence) -> int:
    return len(sentence) if isinstance(sentence, str) else 4 * len(sentence)


def _as_text(sentences: list[Any]) -> tuple[Text, Spans | None]:
    if isinstance(sentences[0], str):
        return Text.of_lines(sentences), None
    return Text.of_words(sentences)
