"""Choosing a word's candidate tags, from its counts if it has any, and from how it looks.

The evidence of its looks comes in *chains*, each from general to specific: its suffixes, its
prefixes, its shape, and the usual tag of its stem. Within a chain each level backs off to the one
before. The chains then multiply, as if independent, with weights that make up for their not being.
Every word of the corpus counts once, however common it is, since a new word is a new type.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import (
    Floats,
    Ints,
    Records,
    offsets_of,
    ranges,
    run_starts,
)
from hmmtag.compute.hashing import HashTable, odd_constants
from hmmtag.hmm.packed import PER_NAT, POINTER_BITS, quantise
from hmmtag.options import MAX_TAGS
from hmmtag.scoring.tags.settings import Chain, Settings
from hmmtag.scoring.tags.words import CASELESS, CASES, ENTRY, SLOTS, SMALL, Words, caseless_form
from hmmtag.text.characters import (
    DIGIT,
    HAN,
    LOWER,
    SIGN,
    UPPER,
    CharacterTable,
    has,
    kind_of,
    plain,
)
from hmmtag.text.spelling import MAX_LENGTH, Spelling

_SUFFIXES, _PREFIXES, _STEMS = 6, 4, 4
_LEVELS = (1 + _SUFFIXES, _PREFIXES, 2, 2)  # in each of `chains`
_CHAINS = len(_LEVELS)

# The last column of evidence is no guess: it is the counts of the word in any case.
CHAIN_OF = np.arange(_CHAINS + 1).repeat([*_LEVELS, 1])
_COLUMNS = len(CHAIN_OF)
# A level is scaled by what each later level of its chain keeps back, and the prior by them all.
_SCALED_BY = np.hstack(
    [np.tril(CHAIN_OF[:, None] == CHAIN_OF, -1), CHAIN_OF[:, None] == range(_CHAINS)]
).astype(float)


def chains(settings: Settings) -> list[Chain]:
    return [settings.suffixes, settings.prefixes, settings.shape, settings.stem]


def _salts() -> Ints:
    """The factor of each column's key, for each case as written, then for caseless words."""
    salts = odd_constants(3, _COLUMNS - 1) + 2 * np.arange(2 * CASES)[:, None] * 0x2545F491
    salts[:CASES, 1 + _SUFFIXES :] = salts[0, 1 + _SUFFIXES :]  # only suffixes go by case
    salts[CASES:, 1 + _SUFFIXES :] = salts[CASES, 1 + _SUFFIXES :]
    return salts


def _parts() -> Ints:
    """By a word's length, the starts and the ends of: itself, its suffixes, prefixes and stems.

    A part that the word is too short for is empty, and so has the key 0.
    """
    length = np.arange(MAX_LENGTH + 1)[:, None]
    suffix, prefix, cut = (np.arange(1, size + 1) for size in (_SUFFIXES, _PREFIXES, _STEMS))
    ends = np.hstack(
        [length, length * (suffix <= length), prefix * (prefix <= length), (length - cut).clip(0)]
    )
    starts = np.zeros_like(ends)
    starts[:, 1 : 1 + _SUFFIXES] = (length - suffix).clip(0)
    return np.array([starts, ends])


def _shape(character: str) -> int:
    kind = kind_of(character)
    if kind & SIGN:
        return ord(plain(character))
    return ord("X" if kind & UPPER else "x" if kind & LOWER else "d" if kind & DIGIT else "h")


_SALTS = _salts()
_PARTS = _parts()
_AFFIXES = 1 + _SUFFIXES + _PREFIXES
_LONG_STEMS = _PARTS[1, :, _AFFIXES:] >= 3
_STEM_FACTORS = np.append(0, 2 * np.arange(1, MAX_TAGS + 1) + 1)  # by its tag; 0 with no stem
_shape_codes = CharacterTable(_shape, np.int32)


class GuesserTables(NamedTuple):
    stems: HashTable  # a lower-case word -> its commonest tag, from 1
    evidence: HashTable  # a key -> its row, from 1
    log_keep: Floats  # for each row, what it keeps back for the level before
    offsets: Ints  # each row's cells
    cell_tags: Ints
    shares: Floats
    type_prior: Floats  # P(tag) over word types
    chain_weights: Floats
    prior_factor: Floats  # turns the product of the chains into that of their ratios to the prior
    log_prior: Floats  # log P(tag) over tokens


def describe(words: Words) -> tuple[Records, Ints]:
    """Entries for these words, without candidates as yet; and the keys of the words' parts."""
    parts = words.spelling.keys(*_PARTS.take(words.lengths, axis=1) + words.starts[:, None])
    entries = np.zeros(len(parts), ENTRY)
    entries["case"] = words.case
    entries["ending"] = (parts[:, 1] + parts[:, 2] >> 32) + _AS_WRITTEN.take(words.case)
    return entries, parts


_AS_WRITTEN = np.where(np.arange(CASES) == CASELESS, SMALL, np.arange(CASES))


def evidence_keys(words: Words, parts: Ints, stems: HashTable) -> Ints:
    """The key (n, columns) of each piece of evidence about each word, or 0 where it has none."""
    keys = np.empty((len(parts), _COLUMNS), np.int64)
    keys[:, :_AFFIXES] = parts[:, :_AFFIXES]
    keys[:, 0] = 1
    shape = _shape_keys(words)
    keys[:, _AFFIXES] = shape
    keys[:, _AFFIXES + 1] = shape + np.minimum(words.lengths, 6)

    # The longest stem that is a known word. One Han character says as much as three letters.
    long_enough = _LONG_STEMS.take(words.lengths, axis=0)
    tags = stems(parts[:, _AFFIXES:]) * (long_enough | has(words.initials, HAN)[:, None])
    rows, cuts = np.arange(len(parts)), tags.astype(bool).argmax(axis=1)
    tag = tags[rows, cuts]
    keys[:, _AFFIXES + 2] = tag + 1
    keys[:, _AFFIXES + 3] = (parts[:, 1:][rows, cuts] + 1) * _STEM_FACTORS.take(tag)

    keys[:, :-1] *= _SALTS.take(words.case + CASES * words.caseless, axis=0)
    keys[:, -1] = caseless_form(parts[:, 0])
    return keys


def _shape_keys(words: Words) -> Ints:
    """`Anti-lock` has the shape `Xx-x`, and `1,200` has `d,d`."""
    shape = _shape_codes(words.codes)
    if np.count_nonzero(words.caseless):
        shape[(shape == ord("X")) & words.caseless.repeat(words.lengths)] = ord("x")
    kept = run_starts(shape)
    kept[words.starts] = True
    bounds = offsets_of(kept).take(words.offsets)
    return Spelling(shape.compress(kept)).keys(bounds[:-1], bounds[1:])


def choose_candidates(
    entries: Records,
    evidence: Ints,
    tables: GuesserTables,
    settings: Settings,
    own: Floats | None = None,
) -> bool:
    """Fill in the entries' bare tags and scores, and say if the corpus has any in some case.

    `evidence` has the rows of the words' keys, and `own` (n, tags) has known words' counts.
    """
    by_chain = _evidence(evidence, tables)
    chances = np.exp(tables.chain_weights @ np.log(by_chain[:, :-1])) * tables.prior_factor
    chances /= np.add.reduce(chances, 1, keepdims=True)

    other_case = by_chain[:, -1] if own is None else np.maximum(by_chain[:, -1] - own, 0)
    in_corpus = own is not None or np.count_nonzero(other_case) > 0
    if in_corpus:
        seen = np.add.reduce(other_case, 1, keepdims=True)
        share = settings.other_case_share / (seen + settings.other_case_strength)
        chances = chances * (1 - share * seen) + other_case * share
    if own is not None:
        strength = settings.guess_strength
        chances = (own + strength * chances) / (own.sum(1, keepdims=True) + strength)

    tags, best = _likeliest(chances)
    word_weight, prior_weight = _weights(settings, known=own is not None)
    logs = word_weight * np.log(best) - prior_weight * tables.log_prior.take(tags)
    entries["roles"][:, : tags.shape[1]] = tags + 1
    entries["scores"][:, : tags.shape[1]] = quantise(logs) >> POINTER_BITS
    entries["size"] = np.add.reduce(best >= best[:, :1] * settings.beam, 1)
    return bool(in_corpus)


def chances_of(
    tags: Ints, scores: Ints, known: bool, tables: GuesserTables, settings: Settings
) -> Floats:
    """P(tag | word) for one word's candidates: `choose_candidates` undone, for people to read."""
    word_weight, prior_weight = _weights(settings, known)
    logs = (scores << POINTER_BITS) / PER_NAT + prior_weight * tables.log_prior[tags]
    chances: Floats = np.exp(logs / word_weight)
    chances /= max(chances.sum(), 1)
    return chances


def _weights(settings: Settings, known: bool) -> tuple[float, float]:
    if known:
        return settings.known_word_weight, settings.known_prior_weight
    return settings.unknown_word_weight, settings.unknown_prior_weight


def _evidence(rows: Ints, tables: GuesserTables) -> Floats:
    """Each chain's P(tag), and last the word's counts in any case, as (n, chains + 1, tags)."""
    count, tags = len(rows), len(tables.type_prior)
    scales = np.exp(tables.log_keep.take(rows) @ _SCALED_BY)
    starts = tables.offsets.take(rows).ravel()
    sizes = tables.offsets[1:].take(rows).ravel() - starts
    cells = ranges(starts, sizes)
    targets = (np.arange(count)[:, None] * (_CHAINS + 1) + CHAIN_OF) * tags
    sums = np.bincount(
        targets.repeat(sizes) + tables.cell_tags.take(cells),
        scales[:, :_COLUMNS].repeat(sizes) * tables.shares.take(cells),
        count * (_CHAINS + 1) * tags,
    )
    result: Floats = sums.astype(float, copy=False).reshape(count, -1, tags)
    result[:, :-1] += scales[:, _COLUMNS:, None] * tables.type_prior
    return result


def _likeliest(chances: Floats) -> tuple[Ints, Floats]:
    """Each row's likeliest tags and their chances, best first; the lower tag wins a tie.

    Positive floats sort as their bits do, so a tag can ride in the bits that matter least.
    """
    bits = (chances + 1e-30).view(np.int64) | 0xFFFFFF
    bits -= np.arange(chances.shape[1])
    bits.sort()
    best = bits[:, : -SLOTS - 1 : -1]
    return ~best & 0xFFFFFF, best.view(float)
