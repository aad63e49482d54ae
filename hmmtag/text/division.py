"""A text divided into sentences, tokens and words, and the same with each word annotated."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Ints, offsets_of, ranges
from hmmtag.text.characters import MARK, SPACE, has, kinds_of
from hmmtag.text.flow import HINT
from hmmtag.text.text import Spans, Text, codes_of, string_of

NONE = "_"  # as CoNLL-U writes an empty field


class Division(NamedTuple):
    """Each array has an entry for each word. A token is one word, or several: don't, du."""

    text: Text
    spans: Spans  # a word that has a form of its own has the span of its whole token
    opens_token: Bools
    opens_sentence: Bools
    form_ids: Ints  # indices into `forms`; 0 for a word that is spelled as in the text
    forms: Sequence[str] = ("",)

    @classmethod
    def of(cls, text: Text, tokens: Spans) -> "Division":
        """A word for each token, and a sentence for each line."""
        count = len(tokens.starts)
        opens = np.zeros(count + 1, bool)
        opens[text.line_offsets(tokens)] = True
        return cls(text, tokens, np.ones(count, bool), opens[:-1], np.zeros(count, np.int64))

    def offsets(self) -> Ints:
        """Sentence `i` has the words from `offsets[i]` up to `offsets[i + 1]`."""
        return np.append(self.opens_sentence, True).nonzero()[0]

    def stretches(self, opens: Bools) -> Spans:
        """The spans of the tokens or the sentences, as `opens` says."""
        return Spans(self.spans.starts[opens], self.spans.ends[closes(opens)])

    def ending_at(self, words: Ints) -> "Division":
        """With a sentence's end after each of these words too."""
        opens = self.opens_sentence.copy()
        opens[words + 1] = True
        return self._replace(opens_sentence=opens)

    def take(self, words: Ints) -> "Division":
        """These words, in this order."""
        return self._replace(
            spans=Spans(self.spans.starts[words], self.spans.ends[words]),
            opens_token=self.opens_token[words],
            opens_sentence=self.opens_sentence[words],
            form_ids=self.form_ids[words],
        )

    def with_forms(self) -> tuple[Ints, Spans]:
        """The text's code points and then those of the forms, and each word's span in them."""
        if not self.form_ids.any():
            return self.text.codes, self.spans
        bounds = offsets_of(np.array(list(map(len, self.forms)))) + len(self.text)
        own = self.form_ids > 0
        starts = np.where(own, bounds[self.form_ids], self.spans.starts)
        ends = np.where(own, bounds[self.form_ids + 1], self.spans.ends)
        return np.append(self.text.codes, codes_of("".join(self.forms) + "\n")), Spans(starts, ends)

    def spelled(self) -> tuple[Text, Spans]:
        """The words as a tagger reads them: each by its form, normalised, a sentence on a line."""
        codes, (starts, ends) = self.with_forms()
        last = closes(self.opens_sentence)
        spaced = last | has(self.text.kinds.take(self.spans.ends), SPACE)
        spaced |= (self.form_ids > 0) & ~closes(self.opens_token)
        # Normalising would fold a word that starts with a mark into the word before it.
        spaced |= np.roll(has(kinds_of(codes.take(starts)), MARK | SPACE), -1)
        lengths = ends - starts
        bounds = offsets_of(lengths + spaced)
        codes = codes.take(ranges(starts, lengths + spaced))
        codes[codes == ord(HINT)] = codes[bounds[1:][spaced] - 1] = ord(" ")
        codes[bounds[1:][last] - 1] = ord("\n")
        excerpt = Text(string_of(codes)).as_words().normalised()
        return excerpt.text, excerpt.from_original(Spans(bounds[:-1], bounds[:-1] + lengths))


def closes(opens: Bools) -> Bools:
    """The last of each group, from the first of each.

    >>> closes(np.array([True, False, True])).tolist()
    [False, True, True]
    """
    return np.roll(opens, -1)


class Label(NamedTuple):
    """What is said of a word besides its lemma. `tag` is the model's own; `_` stands for none."""

    tag: str
    upos: str
    xpos: str
    features: str
    columns: Sequence[bool]  # whether the model has LEMMA, UPOS, XPOS and FEATS at all

    def as_fields(self) -> dict[str, Any]:
        """As Python and JSON give them."""
        pairs = (each.partition("=") for each in self.features.split("|") if each != NONE)
        return {
            "upos": None if self.upos == NONE else self.upos,
            "xpos": None if self.xpos == NONE else self.xpos,
            "features": {name: value for name, _, value in pairs},
        }


class Annotation(NamedTuple):
    words: Division
    labels: Sequence[Label]
    label_ids: Ints
    lemmas: Sequence[str]  # empty where the model has none
    lemma_ids: Ints


def combine(parts: Sequence[Annotation]) -> Annotation:
    """One annotation of a text, from those of some of its lines each."""
    if len(parts) == 1:
        return parts[0]

    def pooled(tables: list[Sequence[object]], ids: list[Ints]) -> Ints:
        firsts = offsets_of(np.array(list(map(len, tables))))
        return np.concatenate([own + first for own, first in zip(ids, firsts, strict=False)])

    divisions = [part.words for part in parts]
    form_ids = pooled([each.forms for each in divisions], [each.form_ids for each in divisions])
    words = Division(
        divisions[0].text,
        Spans(*np.hstack([each.spans for each in divisions])),
        np.concatenate([each.opens_token for each in divisions]),
        np.concatenate([each.opens_sentence for each in divisions]),
        form_ids * np.concatenate([each.form_ids > 0 for each in divisions]),
        [form for each in divisions for form in each.forms],
    )
    order = words.spans.starts.argsort(kind="stable")
    return Annotation(
        words.take(order),
        [label for part in parts for label in part.labels],
        pooled([part.labels for part in parts], [part.label_ids for part in parts])[order],
        [lemma for part in parts for lemma in part.lemmas],
        pooled([part.lemmas for part in parts], [part.lemma_ids for part in parts])[order],
    )
