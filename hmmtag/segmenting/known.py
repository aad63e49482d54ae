"""The words that a segmenter knows, from its corpus and its lists. Compiled only on demand."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints
from hmmtag.compute.hashing import HashTable
from hmmtag.model.cache import Compiled, cached
from hmmtag.model.catalog import ModelFile
from hmmtag.segmenting.names import NAME_TAG, NameTables, compile_names, name_chances
from hmmtag.text.characters import CharacterTable
from hmmtag.text.dictionary import Dictionary
from hmmtag.text.simplified import with_fallbacks
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import count_words, occurrences, values_of

if TYPE_CHECKING:
    from hmmtag.model.counts import Lexicon


class _Tables(NamedTuple):
    counts: HashTable  # a word list: each word's count in the corpus and the lists together
    total: float

    def chances(self, fold: CharacterTable, text: Text, spans: Spans) -> Floats:
        chances: Floats = (values_of(self.counts, text, spans, fold) + 1) / (self.total + 1)
        return chances


class _Corpus(NamedTuple):
    counts: HashTable  # likewise, in the corpus alone
    size: float


class KnownWords:
    """Words match whatever their width, and Traditional characters fall back as the model's do."""

    def __init__(self, file: ModelFile, fallbacks: Ints) -> None:
        def compile_words() -> Compiled:
            from hmmtag.model.reading import load_words

            return _compile(*load_words(file.data, file.name), self._fold)

        self._fold = with_fallbacks(fallbacks)
        self._key = f"{file.key}-words-{len(fallbacks)}"
        self._lacking: dict[str, Dictionary] = {}
        compiled = cached(self._key, len(file.content), compile_words)
        self._words, self._names = compiled.fetch(_Tables), compiled.fetch(NameTables)
        self._corpus, self.corpus_size = compiled.fetch(_Corpus)

    def in_corpus(self, text: Text, words: Spans) -> Ints:
        """How often the model's corpus has each as a word."""
        return values_of(self._corpus, text, words, self._fold)

    def occurrences(self, text: Text) -> Spans:
        """Every known word of two or more characters, overlapping or not."""
        return occurrences(self._words.counts, text, self._fold).spans

    def holds(self, text: Text, words: Spans) -> Bools:
        return values_of(self._words.counts, text, words, self._fold) > 0

    def lacking(self, dictionary: Dictionary) -> Dictionary:
        """A dictionary less the known words of its general lists, which spares finding them."""
        assert dictionary.words is not None
        if dictionary.key not in self._lacking:
            self._lacking[dictionary.key] = cached(
                f"{self._key}-{dictionary.key}",
                len(dictionary.words),
                lambda: Compiled.of(dictionary.without(self.holds)),
            ).fetch(Dictionary)
        return self._lacking[dictionary.key]

    def names(self, text: Text, words: Spans) -> Spans:
        """The pairs of adjacent words that are more likely a surname and a given name."""
        firsts, limits = name_chances(self._names, text, words, self._fold)
        chances = self._words.chances(self._fold, text, words.take(firsts + 1))
        firsts = firsts.compress(chances < limits)
        return Spans(words.starts.take(firsts), words.ends.take(firsts + 1))


def _compile(own: dict[str, int], lexicons: "Sequence[Lexicon]", fold: CharacterTable) -> Compiled:
    """A listed word with no frequency counts once, and one of frequency 0 is no word."""
    spellings = ["\n".join([*own, ""])]
    frequencies, named = [np.array([*own.values()], float)], [np.zeros(len(own), bool)]
    for lexicon in lexicons:
        spellings.append(lexicon.words)
        frequencies.append(np.where(lexicon.frequencies < 0, 1, lexicon.frequencies))
        named.append((np.array([*lexicon.tags, ""]) == NAME_TAG)[lexicon.word_tags])
    text, counts = Text("".join(spellings) or "\n").normalised().text, np.concatenate(frequencies)
    kept = counts.nonzero()[0]
    words, counts = Spans(text.line_starts(), text.line_ends).take(kept), counts.take(kept)
    tables = _Tables(count_words(text, words, counts, fold), float(counts.sum()))
    in_corpus = kept < len(own)
    corpus = count_words(text, words.select(in_corpus), counts[in_corpus], fold)
    names = words.select(np.concatenate(named).take(kept))
    name_tables = compile_names(text, names, partial(tables.chances, fold, text), fold)
    return Compiled.of(tables, _Corpus(corpus, float(sum(own.values()))), name_tables)
