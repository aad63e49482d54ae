"""Tokens that are several words: those that the tokeniser cuts (don't) and the rest (du)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, offsets_of, ranges
from hmmtag.compute.hashing import HashTable, build_table
from hmmtag.compute.numbering import hash_in_order
from hmmtag.model.counts import Model
from hmmtag.model.tally import NONE, Tally, tally_of
from hmmtag.text.addresses import without_addresses
from hmmtag.text.characters import DIGIT, LETTER, MARK, UPPER, has
from hmmtag.text.division import Division, closes
from hmmtag.text.spelling import keys_of, lower_codes, name_keys
from hmmtag.text.text import Spans, Text, codes_of, string_of

_SMOOTHING = 1.0  # tokens' worth of a spelling's usual reading, after each tag


class MultiwordTables(NamedTuple):
    tokens: HashTable  # a token's key in lower case -> its entry, from 1
    words: list[list[str]]  # each entry's
    expands: Bools  # (entries, tags + 2): at a sentence's start, after each tag, and as a rule
    clitics: HashTable  # the key of a word plus its tag -> 1, if it ends tokens that are cut


def find_entries(tables: MultiwordTables, text: Text, tokens: Spans) -> Ints:
    if len(tables.words) == 1:
        return np.zeros(len(tokens.starts), np.int64)
    return tables.tokens(keys_of(text.codes, tokens, lower_codes))


def expand(
    tables: MultiwordTables, tokens: Division, entries: Ints, before: Ints | int
) -> Division:
    """Put their words in place of tokens. `before` gives each token's column in `expands`."""
    entries = entries * tables.expands[entries, np.minimum(before, tables.expands.shape[1] - 1)]
    if not entries.any():
        return tokens
    sizes = np.array([max(len(words), 1) for words in tables.words])
    owners = np.arange(len(entries)).repeat(sizes[entries])
    opens = np.diff(owners, prepend=-1) > 0
    # Each form is listed in small letters, with a capital, and in capitals.
    listed = [word for words in tables.words for word in words or [""]]
    forms = [*listed, *map(str.capitalize, listed), *map(str.upper, listed)]
    starts, kinds = tokens.spans.starts[owners], tokens.text.kinds
    capital = has(kinds.take(starts), UPPER) & (entries[owners] > 0)
    case = np.where(capital & has(kinds.take(starts + 1), UPPER), 2, capital & opens)
    return tokens.take(owners)._replace(
        opens_token=opens,
        opens_sentence=tokens.opens_sentence[owners] & opens,
        form_ids=ranges(offsets_of(sizes)[entries], sizes[entries]) + case * len(listed),
        forms=forms,
    )


def attach_clitics(
    tables: MultiwordTables, words: Division, spelled: tuple[Text, Spans], tags: Ints
) -> Division:
    """Make one token of a word and the clitics that the tokeniser cut off it."""
    text, (starts, ends) = spelled
    after = np.append(False, starts[1:] == ends[:-1]) & (words.form_ids == 0)
    after &= np.roll(words.form_ids == 0, 1)
    chosen = after.nonzero()[0]
    last = starts[chosen] - 1
    last -= (text.codes.take(last) == ord(".")) & has(text.kinds.take(starts[chosen - 1]), LETTER)
    chosen = chosen[has(text.kinds.take(last), LETTER | DIGIT | MARK)]
    keys = keys_of(text.codes, Spans(starts[chosen], ends[chosen]), lower_codes)
    attached = tables.clitics(keys + tags[chosen] + 1) > 0
    # Letters on both sides of a cut were one token, whatever tag the word has here.
    attached |= (
        has(text.kinds.take(starts[chosen] - 1), LETTER)
        & (tables.clitics(keys) > 0)
        & has(text.kinds.take(starts[chosen]), LETTER)
    )
    opens = words.opens_token.copy()
    opens[chosen[attached]] = False
    return words._replace(opens_token=opens)


def count_multiwords(words: Division, forms: Sequence[str], tags: Sequence[str]) -> Tally:
    firsts, lasts = words.opens_token.nonzero()[0], closes(words.opens_token).nonzero()[0]
    several = lasts > firsts
    tokens = words.text.words(words.stretches(words.opens_token).select(several))
    rows: Counter[tuple[str, ...]] = Counter()
    found = zip(tokens, without_addresses(tokens), firsts[several], lasts[several], strict=True)
    for token, safe, first, last in found:
        if token is safe:
            parts = "\t".join(form.strip() for form in forms[first : last + 1])
            before = NONE if words.opens_sentence[first] else tags[first - 1]
            rows[token.lower(), parts.lower(), tags[last], before] += 1
    return Tally.of_counter("multiwords", rows)


def compile_multiwords(model: Model) -> MultiwordTables:
    number = {tag: index for index, tag in enumerate(model.tags, 1)}
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    expanded: dict[str, Floats] = defaultdict(lambda: np.zeros(len(number) + 1))
    clitics: list[tuple[str, int]] = []
    for (token, parts, last, before), count in tally_of(model.tallies, "multiwords").items():
        if parts.replace("\t", "") == token:
            for part in parts.split("\t")[1:]:
                clitics += [(part, 0), (part, number.get(last, 0))]
        elif parts.strip():
            readings[_folded(token)][parts] += count
            expanded[_folded(token)][number.get(before, 0)] += count
    yes = np.array([np.zeros(len(number) + 1), *expanded.values()])
    tokens = hash_in_order(name_keys(list(readings)))
    no = _as_one_word(model, tokens, yes.shape)
    usual = (yes.sum(axis=1) - no.sum(axis=1)) / np.maximum((yes + no).sum(axis=1), 1)
    expands = np.column_stack([yes - no + _SMOOTHING * usual[:, None], usual]) > 0
    words = [max(sorted(each), key=each.__getitem__) for each in readings.values()]
    keys = name_keys([word for word, _ in clitics]) + np.array([tag for _, tag in clitics], int)
    keys = np.unique(keys)
    return MultiwordTables(
        tokens,
        [[], *([word for word in each.split("\t") if word] for each in words)],
        expands,
        build_table(keys, np.ones(len(keys), np.int64)),
    )


def _folded(word: str) -> str:
    return string_of(lower_codes(codes_of(word)))


def _as_one_word(model: Model, tokens: HashTable, shape: tuple[int, ...]) -> Floats:
    """How often the tagger's corpus has each token as one word, after each tag."""
    counts = np.zeros(shape)
    if model.context and shape[0] > 1:
        entries = np.append(0, tokens(name_keys(model.symbols))[model.emission.columns])
        tags = np.append(0, model.emission.rows + 1)
        _, previous, unit, amounts = model.context
        np.add.at(counts, (entries[unit], tags[previous]), amounts)
    return counts
