"""The readings that a word may have, given its tag: each a label, and an edit that gives its lemma.

The chance of a reading is interpolated along a chain: the tag alone, the word's last letter, its
last two, and so on, and lastly the whole word. So known and unknown words take the same steps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Array, Floats, Ints, group, offsets_of, ranges, sum_by_key
from hmmtag.compute.hashing import HashTable, build_table, odd_constants
from hmmtag.compute.numbering import hash_in_order
from hmmtag.formats.sentences import numbered
from hmmtag.model.tally import NONE, Field, Tally
from hmmtag.text.addresses import EMAIL, URL, address_words, without_addresses
from hmmtag.text.characters import DIGIT, UPPER, CharacterTable, has, kinds_of
from hmmtag.text.spelling import Spelling, lower_codes, name_keys
from hmmtag.text.text import Spans, Text, codes_of, string_of, word_list

WIDTH = 8  # readings for each word
IMPOSSIBLE = -100.0

_LEAST_CHANCE = 1e-4
_LONGEST_ENDING = 7
_ENDING_BACKOFF = 2.0  # how much a shorter ending counts, for each reading of a longer one
_WORD_BACKOFF = 1.0  # how many tokens its ending counts for, in a known word
_KNOWN_LEMMA = 6.0  # log odds for a lemma that the corpus has with this tag
_KNOWN_WORD = 4.0  # and for one that is at least some other word of the model
_TYPO = 0.1  # what a word counts for that the corpus marks as mistyped
_TAG, _CASE, _WHOLE = odd_constants(8, 3)
_ADDRESS_KEYS = name_keys([URL, EMAIL]) * _WHOLE

# An edit changes a word's case, strips some letters off its end, and adds an ending.
_SMALL, _KEPT, _CAPITALISED, _NO_LEMMA = range(4)
_Edit = tuple[int, int, str]
_upper_codes = CharacterTable(lambda character: ord(character.upper()[0]) or 1, np.int32)


class LemmaTables(NamedTuple):
    chain: HashTable  # the key of a tag with an ending or a word -> its row below
    choices: Ints  # (rows, WIDTH) readings; row 0 is for a tag that has none
    chances: Floats  # (rows, WIDTH) their logarithms
    labels: Ints  # of each reading, as an index into the tally's labels, from 1
    cases: Ints
    strips: Ints
    endings: list[str]
    ending_keys: Ints
    known: HashTable  # the key of a lemma plus its tag, or of any word alone -> 1


class _Spellings:
    """Some words in each of the three cases, end to end."""

    def __init__(self, text: Text, words: Spans) -> None:
        self.lengths = words.ends - words.starts
        self.starts = offsets_of(self.lengths)[:-1]
        kept = text.codes.take(ranges(words.starts, self.lengths))
        self._capital = has(text.kinds.take(words.starts), UPPER)
        small = lower_codes(kept)
        capitalised = small.copy()
        capitalised[self.starts] = _upper_codes(small[self.starts])
        self.codes, self.size = np.concatenate([small, kept, capitalised]), len(kept)
        self.spelling = Spelling(self.codes)

    def chain_keys(self, tags: Ints) -> Ints:
        """(steps, words): the keys from the tag alone to the whole word.

        An ending goes with the case of its word, and all digits are alike in it.
        """
        ends = self.starts + self.lengths
        sizes = np.minimum(np.arange(_LONGEST_ENDING + 1)[:, None], self.lengths)
        small = self.codes[: self.size]
        endings = Spelling(np.where(has(kinds_of(small), DIGIT), ord("0"), small))
        cased = endings.keys(ends - sizes, ends + 0 * sizes) + (1 + self._capital) * _CASE
        whole = self.spelling.keys(self.starts, ends) * _WHOLE
        keys: Ints = np.vstack([np.zeros_like(whole), cased, whole])
        keys += (tags + 1) * _TAG
        return keys


class Readings:
    """The readings of a text's tagged words. Each distinct word is looked at once."""

    def __init__(self, tables: LemmaTables, text: Text, words: Spans, tags: Ints) -> None:
        self._tables = tables
        keys = Spelling(text.codes).keys(*words) + tags * _TAG
        classes, (addresses, is_email) = np.zeros_like(keys), address_words(text, words)
        classes[addresses] = _ADDRESS_KEYS.take(is_email)
        _, firsts, self.kinds = np.unique(keys + classes, True, True)
        classes, tags = classes[firsts], tags[firsts]
        self._is_address = classes != 0
        self._words = own = _Spellings(text, Spans(words.starts[firsts], words.ends[firsts]))
        chains = own.chain_keys(tags)
        chains[-1] = np.where(self._is_address, classes + (tags + 1) * _TAG, chains[-1])
        rows = tables.chain(chains).max(axis=0)
        self._choices = choices = tables.choices[rows]
        self.labels = tables.labels[choices]  # (kinds, WIDTH), as are the scores
        self.scores = tables.chances[rows].astype(float)
        starts, ends = self._stems(np.arange(len(rows))[:, None], choices)
        lemmas = own.spelling.extended(starts, ends, tables.ending_keys[choices])
        self.scores += np.maximum(
            _KNOWN_LEMMA * tables.known(lemmas + (tags[:, None] + 1) * _TAG),
            _KNOWN_WORD * tables.known(lemmas) * (tables.strips[choices] > 0),
        )

    def lemmas(self, slots: Ints) -> Field:
        """The lemma of each word, from the slot of its reading. It is empty if there is none."""
        tables = self._tables
        cells = self.kinds * WIDTH + slots
        ids, firsts = group(cells)
        chosen = cells[firsts]
        kinds, choices = chosen // WIDTH, self._choices.take(chosen)
        starts, ends = self._stems(kinds, choices)
        string, endings = string_of(self._words.codes), tables.endings
        edits = zip(starts.tolist(), ends.tolist(), choices.tolist(), strict=True)
        lemmas = [string[start:end] + endings[choice] for start, end, choice in edits]
        lacking = tables.cases[choices] == _NO_LEMMA
        for index in (self._is_address[kinds] | (starts == ends)).nonzero()[0].tolist():
            if not lacking[index] and (self._is_address[kinds[index]] or not lemmas[index]):
                start = self._words.starts[kinds[index]] + _KEPT * self._words.size
                lemmas[index] = string[start : start + self._words.lengths[kinds[index]]]
        return list(map(str.strip, lemmas)), ids

    def _stems(self, kinds: Ints, choices: Ints) -> Spans:
        words, cases = self._words, self._tables.cases[choices]
        starts = words.starts[kinds] + cases % _NO_LEMMA * words.size
        kept = np.maximum(words.lengths[kinds] - self._tables.strips[choices], 0)
        return Spans(starts, starts + kept * (cases != _NO_LEMMA))


def count_lemmas(words: Field, lemmas: Field, tags: Field, labels: Field) -> Tally:
    safe = without_addresses(list(words[0]))
    hidden = np.array([a is not b for a, b in zip(safe, words[0], strict=True)])[words[1]]
    names = [*without_addresses(list(lemmas[0])), *safe]
    lemma_ids = np.where(
        hidden & (lemmas[1] != _index(lemmas[0], NONE)), words[1] + len(lemmas[0]), lemmas[1]
    )
    return Tally.of(tags, labels, (names, lemma_ids), (safe, words[1]))


def _index(names: Sequence[str], name: str) -> int:
    return names.index(name) if name in names else -1


def compile_lemmas(
    tally: Tally, tags: Sequence[str], labels: Sequence[str], vocabulary: list[str]
) -> LemmaTables:
    """`vocabulary` has other words that the model knows, any of which may be a lemma."""
    text, names = word_list(tally.names)
    tag_ids, label_ids = tally.numbers(0, tags) - 1, tally.numbers(1, labels)
    lemmas, forms = (Spans(names.starts[row], names.ends[row]) for row in tally.rows[2:])
    words = _Spellings(text, forms)
    # A word that has no lemma among others that do is its own. Reading 0 is for an unknown tag.
    blank = (_NO_LEMMA if tally.numbers(2, [NONE]).all() else _KEPT, 0, "")
    edits = _edits(words, text.words(lemmas), blank)
    readings, ids = numbered([(0, blank), *zip(label_ids.tolist(), edits, strict=True)])
    cases, strips, endings = zip(*(edit for _, edit in readings), strict=True)
    stripped = np.array(strips)[ids[1:]]
    mistyped = np.array([False, *("Typo=Yes" in label for label in labels)])[label_ids]
    keys, choices, chances = _interpolate(
        words.chain_keys(tag_ids),
        ids[1:],
        np.where(mistyped | (stripped == words.lengths), _LONGEST_ENDING + 1, stripped),
        tally.counts * np.where(mistyped, _TYPO, 1),
    )
    tagged = Spelling(text.codes).keys(*lemmas) + (tag_ids + 1) * _TAG
    others = _written_keys(vocabulary if blank[0] == _KEPT else [])
    known = np.unique(np.append(tagged[~mistyped], others))
    return LemmaTables(
        hash_in_order(keys),
        choices.astype(np.int32),
        np.where(chances > 0, np.log(chances + 1e-30), IMPOSSIBLE).astype(np.float32),
        np.array([label for label, _ in readings]),
        np.array(cases),
        np.array(strips),
        list(endings),
        _written_keys(list(endings)),
        build_table(known, np.ones(len(known), np.int64)),
    )


def _written_keys(words: list[str]) -> Ints:
    lengths = np.array(list(map(len, words)), np.int64)
    ends = lengths.cumsum()
    return Spelling(codes_of("".join(words))).keys(ends - lengths, ends)


def _edits(words: _Spellings, lemmas: list[str], blank: _Edit) -> list[_Edit]:
    """Each word's shortest edit: its case, the number of letters to strip, and the ending."""
    string, size = string_of(words.codes), words.size
    edits = []
    for start, length, lemma in zip(
        words.starts.tolist(), words.lengths.tolist(), lemmas, strict=True
    ):
        small = string[start : start + length]
        if lemma == small:
            edits.append((_SMALL, 0, ""))
        elif lemma == NONE:
            edits.append(blank)
        else:
            spellings = [string[at : at + length] for at in range(start, 3 * size, size)]
            shared = [_shared(each, lemma) for each in spellings]
            most = max(shared)
            edits.append((shared.index(most), length - most, lemma[most:]))
    return edits


def _shared(word: str, lemma: str) -> int:
    """How many letters they have in common at their starts."""
    length = min(len(word), len(lemma))
    while word[:length] != lemma[:length]:
        length -= 1
    return length


def _interpolate(
    chains: Ints, readings: Ints, strips: Ints, counts: Array
) -> tuple[Ints, Ints, Floats]:
    """The keys of the rows, from row 1 on, and each row's likeliest readings and their chances.

    Endings count each word once, and only if they hold all that its edit strips. A chain stops
    at an ending that only one word has.
    """
    words = np.unique(chains[-1], return_inverse=True)[1]
    shares = counts / np.bincount(words, counts)[words]
    keys: list[Ints] = []
    choices, chances = np.zeros((1, WIDTH), np.int64), np.eye(1, WIDTH)
    parents, going = np.zeros(len(counts), np.int64), np.ones(len(counts), bool)
    size = int(readings.max(initial=0)) + 1
    for step, chain in enumerate(chains):
        whole = step == len(chains) - 1
        going = np.ones_like(going) if whole else going & (chain != chains[step - 1])
        active = going.nonzero()[0]
        if not len(active):
            continue
        found, firsts, rows = np.unique(chain[active], True, True)
        amounts = (counts if whole else shares * np.where(strips < step, 1, step == 0))[active]
        cells, sums = sum_by_key(rows * size + readings[active], amounts)
        variety = np.maximum(np.bincount(cells // size, sums > 0), 1)
        backoff = np.where(whole, _WORD_BACKOFF, _ENDING_BACKOFF * variety * (step > 0))
        above = parents[active[firsts]]
        inherited = np.arange(len(found))[:, None] * size + choices[above]
        cells, sums = sum_by_key(
            np.append(cells, inherited), np.append(sums, chances[above] * backoff[:, None])
        )
        new_choices, new_chances = _likeliest(*np.divmod(cells, size), sums)
        parents[active] = len(choices) + rows
        going[active] = np.bincount(rows, shares[active])[rows] > 1.5
        keys.append(found)
        choices, chances = np.vstack([choices, new_choices]), np.vstack([chances, new_chances])
    return np.concatenate([np.zeros(0, np.int64), *keys]), choices, chances


def _likeliest(rows: Ints, readings: Ints, amounts: Array) -> tuple[Ints, Floats]:
    """(rows, WIDTH): the readings with the greatest amounts in each row, and their shares of it."""
    shares = amounts / np.bincount(rows, amounts)[rows]
    order = np.argsort(rows - shares / 2, kind="stable")
    ranks = np.arange(len(order)) - rows.searchsorted(rows[order])
    kept = (ranks < WIDTH) & (shares[order] > _LEAST_CHANCE)
    order, ranks = order[kept], ranks[kept]
    choices, chances = np.zeros((rows[-1] + 1, WIDTH), np.int64), np.zeros((rows[-1] + 1, WIDTH))
    choices[rows[order], ranks], chances[rows[order], ranks] = readings[order], shares[order]
    return choices, chances
