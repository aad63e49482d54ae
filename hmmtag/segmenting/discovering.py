"""Finding the words of a text that a segmenter lacks.

A candidate is a run of one to three of the segmenter's words that repeats, with varied neighbours.
One that is cut into pieces is a word with log-odds that are a weighted sum of its `Evidence`.
"""

from collections.abc import Iterable
from itertools import compress
from operator import index
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, offsets_of, run_starts
from hmmtag.hmm.viterbi import path_scores
from hmmtag.options import MIN_COUNT
from hmmtag.scoring.analyser import in_batches
from hmmtag.scoring.protocol import CutScorer
from hmmtag.segmenting.known import KnownWords
from hmmtag.segmenting.runs import BREAK, LONGEST, PASSAGE, Tally, Vocabulary
from hmmtag.text.analysis import Analysis
from hmmtag.text.boundaries import inside
from hmmtag.text.dictionary import Dictionary, Entry
from hmmtag.text.spelling import keys_of
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import build_wordlist, occurrences, values_of

Value = TypeVar("Value")


class Evidence(NamedTuple, Generic[Value]):
    """What speaks for a candidate. A piece's *novelty* is the log of how much commoner the
    candidate is in the text than that piece is in the model's corpus.
    """

    margin: Value  # the model's score for it whole, less its score for the pieces
    least_novelty: Value  # low if any piece is an everyday word
    name_novelty: Value  # the greatest, if it is spelled like a person's name
    bond: Value  # the log of the greatest share of a piece's occurrences that are in it
    whole: Value  # the share of its occurrences that the model leaves whole
    constant: Value


# `python -m tests.benchmarks discovery-weights` fits these.
WEIGHTS = Evidence(0.17, 0.22, 1.44, 0.76, 1.5, 0.26)

_LEAST_ODDS = -0.4  # a chance of 40%; the corpora of that fit cut more finely than most
_MOST_HELD = 0.8  # a run that has one neighbour this often is part of something longer
_MOST_BREAKING = 0.3  # one that cuts through known words this often is an accident: 急[性皮炎]
_LEAST_BOND = 0.01  # looser runs are many, and not worth weighing
_MOST_CHARACTERS = 24
_BY_CHANCE = 2  # occurrences of a run that say nothing of how common it is
_UNCUT_ODDS = 1.0  # the log-odds of an unknown word that the model never cuts


class Cutter(Protocol):
    """What is needed of a `Segmenter`."""

    scorer: CutScorer
    dictionary: Dictionary | None

    def analyse(self, original: Text) -> Analysis: ...

    def known_words(self) -> KnownWords: ...


class Candidates(NamedTuple):
    """Each spelling once, with the run that it most often is, or is cut into if it ever is."""

    text: Text  # a line for each
    bounds: Ints  # (candidates, LONGEST + 1): where the pieces start, and where the last ends
    counts: Ints
    whole: Ints  # how often it is one piece
    passages: Ints
    bonds: Floats

    @property
    def spans(self) -> Spans:
        return Spans(self.bounds[:, 0], self.bounds[:, -1])


class Discovery:
    """Read a text a piece at a time, then ask for its words."""

    def __init__(self, segmenter: Cutter) -> None:
        self._segmenter, self._known = segmenter, segmenter.known_words()
        self._tally = Tally()

    def read(self, text: Text) -> None:
        text = self._segmenter.scorer.normalised(text).text
        self._tally.add(text, self._segmenter.analyse(text).spans)

    def words(self, limit: int | None, min_count: int) -> list[Entry]:
        """Best first: by their counts, times the chance that each is a word."""
        found = self.candidates(min(min_count, MIN_COUNT))
        text, spans, counts = found.text, found.spans, found.counts
        if not len(counts):
            return []
        odds = np.where(found.whole < counts, np.dot(WEIGHTS, self.evidence(found)), _UNCUT_ODDS)
        new = (odds > _LEAST_ODDS) & (self._known.in_corpus(text, spans) == 0)
        new &= (found.whole < counts) | ~self._known.holds(text, spans)
        if dictionary := self._segmenter.dictionary:
            new &= values_of(dictionary.wordlist, text, spans) == 0
        worth = (counts[new] / (1 + np.exp(-odds[new]))).round(6)
        words = text.words(spans.select(new))
        counts, held, breaking = self._occurrences(words)
        kept = (counts >= min_count) & (held < _MOST_HELD * counts)
        kept &= breaking < _MOST_BREAKING * counts
        rows = compress(zip((-worth).tolist(), words, counts.tolist(), strict=True), kept)
        return [Entry(word, None, count) for _, word, count in sorted(rows)[:limit]]

    def _occurrences(self, words: list[str]) -> tuple[Ints, Ints, Ints]:
        """How often the text has each word, however it was cut; the commonest other of these words
        that has it inside; and each word where it would cut through a known one.
        """
        wordlist = build_wordlist(words, np.arange(len(words)) + 1)
        counts, held, breaking = np.zeros((3, len(words)), np.int64)
        for text, cut in self._tally.texts():
            (starts, ends), numbers = occurrences(wordlist, text)
            known, cut = np.zeros(len(text), bool), cut.select(cut.ends - cut.starts > 1)
            known[inside(cut.select(self._known.holds(text, cut)))] = True
            np.add.at(counts, numbers - 1, 1)
            np.add.at(breaking, numbers.compress(known[starts - 1] | known[ends - 1]) - 1, 1)
        spans, numbers = occurrences(wordlist, text := Text.of_lines(words))
        inner, outer = numbers - 1, text.line_ends.searchsorted(spans.starts)
        np.maximum.at(held, inner, counts[outer] * (inner != outer))
        return counts, held, breaking

    def candidates(self, min_count: int) -> Candidates:
        vocabulary = self._tally.vocabulary()
        runs = self._tally.runs(max(min_count, 2))
        rarest = np.where(runs.words == BREAK, np.inf, runs.counts.take(runs.words)).min(axis=1)
        bonds = runs.counts / rarest
        sizes = _sizes(vocabulary, runs.words).sum(axis=1)
        likely = ((bonds >= _LEAST_BOND) & (sizes > 1) & (sizes <= _MOST_CHARACTERS)).nonzero()[0]
        runs, bonds = runs.take(likely), bonds.take(likely)

        text, bounds = _spelled(vocabulary, runs.words)
        keys, uncut = keys_of(text.codes, Spans(*bounds.T[[0, -1]])), runs.words[:, 1] == BREAK
        order = np.lexsort((bounds[:, 1] - bounds[:, 0], -runs.counts, uncut, keys))
        firsts = run_starts(keys.take(order)).nonzero()[0]
        counts, whole, held = (
            np.add.reduceat(each.take(order), firsts)
            for each in (runs.counts, runs.counts * uncut, runs.held)
        )
        kept = (counts >= min_count) & (held < _MOST_HELD * counts)
        rows = order.take(firsts.compress(kept))
        text, bounds = _spelled(vocabulary, runs.words[rows])
        return Candidates(text, bounds, counts[kept], whole[kept], runs.passages[rows], bonds[rows])

    def evidence(self, found: Candidates) -> Evidence[Floats]:
        text, bounds, counts = found.text, found.bounds, found.counts
        pieces = Spans(bounds[:, :-1].ravel(), bounds[:, 1:].ravel())
        usual = (self._known.in_corpus(text, pieces) + 1) / (self._known.corpus_size + 1)
        usual = np.where(pieces.ends > pieces.starts, usual, np.nan).reshape(-1, LONGEST)
        # A name is common in its own chapters, however long the rest of the text is.
        local = (counts - found.passages - 1) / (found.passages * PASSAGE)
        rates = np.maximum(local, np.maximum(counts - _BY_CHANCE, 0.5) / self._tally.size)
        novelty = np.log(rates[:, None] / usual)
        halves = Spans(bounds[:, :2].ravel(), bounds[:, [1, -1]].ravel())
        named = np.isin(bounds[:, 0], self._known.names(text, halves).starts)
        return Evidence(
            _margins(self._segmenter.scorer, text, pieces.ends),
            np.nanmin(novelty, axis=1),
            np.nanmax(novelty, axis=1) * named,
            np.log(found.bonds),
            found.whole / counts,
            np.ones(len(counts)),
        )


def discover(
    segmenter: Cutter, texts: Iterable[str], limit: int | None, min_count: int
) -> list[Entry]:
    if index(min_count) < 1 or (limit is not None and index(limit) < 0):
        raise ValueError("min_count must be at least 1, and limit at least 0")
    discovery = Discovery(segmenter)

    def read(batch: list[str]) -> list[list[None]]:
        discovery.read(Text.of_lines(batch))
        return []

    list(in_batches(texts, read, len))
    return discovery.words(limit, min_count)


def _spelled(vocabulary: Vocabulary, words: Ints) -> tuple[Text, Ints]:
    """A line for each run of words, and the bounds of its pieces."""
    words = np.pad(words, [(0, 0), (0, 1)], constant_values=BREAK)
    sizes = _sizes(vocabulary, words)
    sizes[:, -1] = 1
    text = vocabulary.spell(words.ravel(), sizes.ravel())
    return text, offsets_of(sizes.ravel())[:-1].reshape(sizes.shape)


def _sizes(vocabulary: Vocabulary, words: Ints) -> Ints:
    sizes: Ints = vocabulary.sizes.take(words) * (words != BREAK)
    return sizes


def _margins(scorer: CutScorer, text: Text, ends: Ints) -> Floats:
    """Each line's score as one word, less its score as words with these ends."""
    symbols, gaps = scorer.read(text)
    stream, cuts = scorer.stream(symbols, gaps), gaps.cut.copy()
    cuts[ends - 1] = True
    # An impossible edge gets a finite score here, so that differences are defined.
    whole, cut = (path_scores(stream, scorer.path(symbols, c)).clip(-1e6) for c in (gaps.cut, cuts))
    return np.add.reduceat(whole - cut, text.line_starts())
