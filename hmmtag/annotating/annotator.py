"""`Annotator`: the steps from a flowed text to its annotated words."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from hmmtag.annotating import agreement, multiwords
from hmmtag.annotating.lemmas import LemmaTables, Readings
from hmmtag.annotating.sentences import EndTables, Gaps, find_ends
from hmmtag.annotating.short_words import short_keys
from hmmtag.compute.arrays import Ints, group
from hmmtag.formats.universal import are_universal
from hmmtag.model.cache import Compiled
from hmmtag.model.tally import NONE
from hmmtag.text.analysis import Analysis, Tag
from hmmtag.text.division import Annotation, Division, Label, closes
from hmmtag.text.flow import HINT
from hmmtag.text.text import Spans, Text


class Tagging(Protocol):
    """What an annotator asks of a tagger."""

    def tokens(self, text: Text) -> Spans: ...

    def analyse(self, original: Text, words: Spans | None = None) -> Analysis: ...


class LabelTables(NamedTuple):
    labels: list[list[str]]  # the UPOS, XPOS and FEATS of each label but 0, which has none
    universal: dict[str, str]  # a tag -> its universal tag, where the labels do not say
    columns: list[bool]  # whether any word has a LEMMA, a UPOS, an XPOS and FEATS


class Annotator:
    def __init__(self, tagger: Tagging, compiled: Compiled) -> None:
        self._tagger = tagger
        self._labels = compiled.fetch(LabelTables)
        self._multiwords = compiled.fetch(multiwords.MultiwordTables)
        self._ends = compiled.fetch(EndTables)
        self._lemmas = compiled.fetch(LemmaTables)
        self._agreement = compiled.fetch(agreement.AgreementTables)

    def annotate(self, text: Text, whole_lines: bool = False) -> Annotation:
        """Annotate a flowed text that has words. With `whole_lines`, each line is one sentence.

        A draft is tagged first, since tags tell where sentences end and whether des is de les.
        Only the sentences that then turn out otherwise are tagged again.
        """
        excerpt = text.normalised()
        spans = self._tagger.tokens(excerpt.text)
        tokens = Division.of(text, excerpt.to_original(spans))
        entries = multiwords.find_entries(self._multiwords, excerpt.text, spans)
        lines = draft = multiwords.expand(self._multiwords, tokens, entries, -1)
        if not whole_lines:
            spelled = lines.spelled()
            hinted = text.codes.take(lines.spans.ends) == ord(HINT)
            gaps = Gaps.of(lines, *spelled, hinted)
            draft = lines.ending_at(find_ends(self._ends, gaps))
        tags, tag_set = self._tags(draft.spelled())
        ended = draft
        if self._ends.learned and not whole_lines:
            ended = lines.ending_at(find_ends(self._ends, gaps, (tags, short_keys(*spelled))))
        tokens = tokens._replace(opens_sentence=ended.opens_sentence[draft.opens_token])
        before = np.roll(tags[closes(draft.opens_token)] + 1, 1) * ~tokens.opens_sentence
        words = multiwords.expand(self._multiwords, tokens, entries, before)
        return self._described(words, self._retagged(words, draft, tags), tag_set, attach=True)

    def describe(self, words: Division) -> Annotation:
        """Give these words their tags, labels and lemmas."""
        return self._described(words, *self._tags(words.spelled()))

    def _retagged(self, words: Division, draft: Division, tags: Ints) -> Ints:
        """The tags of `words`: those of the draft, in each sentence that it has just so."""
        firsts, old_firsts = (each.opens_token.nonzero()[0] for each in (words, draft))
        opens = words.opens_sentence[firsts]
        moved = opens != draft.opens_sentence[old_firsts]
        changed = (
            moved | np.roll(moved, -1) | (words.form_ids[firsts] != draft.form_ids[old_firsts])
        )
        sentences = opens.cumsum() - 1
        stale = (np.bincount(sentences, changed) > 0)[sentences]
        again = stale[words.opens_token.cumsum() - 1]
        found = np.empty(len(again), np.int64)
        found[~again] = tags[~stale[draft.opens_token.cumsum() - 1]]
        if again.any():
            found[again] = self._tags(words.take(again.nonzero()[0]).spelled())[0]
        return found

    def _described(
        self, words: Division, tags: Ints, tag_set: Sequence[Tag], attach: bool = False
    ) -> Annotation:
        """With `attach`, clitics are made one token with their hosts."""
        spelled = words.spelled()
        readings = Readings(self._lemmas, *spelled, tags)
        slots = agreement.choose(self._agreement, readings, words, spelled)
        width = len(self._labels.labels) + 1
        pairs = tags * width + readings.labels[readings.kinds, slots]
        label_ids, firsts = group(pairs)
        labels = [
            self._label(tag_set[each // width], each % width) for each in pairs[firsts].tolist()
        ]
        if attach:
            words = multiwords.attach_clitics(self._multiwords, words, spelled, tags)
        return Annotation(words, labels, label_ids, *readings.lemmas(slots))

    def _tags(self, spelled: tuple[Text, Spans]) -> tuple[Ints, Sequence[Tag]]:
        analysis = self._tagger.analyse(*spelled)
        assert analysis.tags is not None
        return analysis.tags.astype(np.int64), analysis.tag_set

    def _label(self, tag: Tag, number: int) -> Label:
        upos, xpos, features = self._labels.labels[number - 1] if number else [NONE] * 3
        if upos == xpos == NONE:
            universal = tag.universal and are_universal([tag.name])
            upos, xpos = (tag.name, NONE) if universal else (NONE, tag.name)
        if upos == NONE:
            upos = self._labels.universal.get(tag.name, NONE)
        values = NONE, upos, xpos, features
        columns = [
            known or value != NONE
            for known, value in zip(self._labels.columns, values, strict=True)
        ]
        return Label(tag.name, upos, xpos, features, columns)
