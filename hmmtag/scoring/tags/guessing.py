"""Choosing a word's candidate tags, from its counts if it has any, and from how it looks.

The evidence of its looks comes in *chains*, each from general to specific: its suffixes, its
prefixes, its shape, and the usual tag of its stem. Within a chain each level backs off to the one
before. The chains then multiply, as if independent, with weights that make up for their not being.
Every word of the corpus counts once, however common it is, since a new word is a new type.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, offsets_of, ranges, run_starts
from hmmtag.compute.hashing import HashTable, odd_constants
from hmmtag.hmm.packed import PER_NAT, POINTER_BITS, quantise
from hmmtag.options import MAX_TAGS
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


class _Chain(NamedTuple):
    levels: int
    strength: float  # of backing off, for each square root of the number of tags seen
    weight: float


_SUFFIXES, _PREFIXES, _STEMS = 6, 4, 4
# Tuned together on English, Hungarian and Chinese, as are the constants below.
_CHAINS = [
    _Chain(1 + _SUFFIXES, 4.0, 1.15),  # the case alone, then with each suffix
    _Chain(_PREFIXES, 2.4, 0.55),
    _Chain(2, 2.4, 0.65),  # the shape, then with the length
    _Chain(2, 0.3, 0.45),  # the stem's tag, then with what follows the stem
]
_OTHER_CASE_SHARE, _OTHER_CASE_STRENGTH = 0.45, 2.0
_GUESS_STRENGTH = 0.7  # as many tokens as the guess is worth beside a word's own counts
_BEAM = 1 / 145
# The weights of log P(tag | word) and of log P(tag), for an unknown word and for a known one.
_WEIGHTS = (1.0, 0.85), (1.3, 1.15)

# The last column of evidence is no guess: it is the counts of the word in any case.
_CHAIN_OF = np.arange(len(_CHAINS) + 1).repeat([*(chain.levels for chain in _CHAINS), 1])
STRENGTHS = np.array([*(chain.strength for chain in _CHAINS), 0])[_CHAIN_OF]
CHAIN_WEIGHTS = np.array([chain.weight for chain in _CHAINS])
_COLUMNS = len(_CHAIN_OF)
# A level is scaled by what each later level of its chain keeps back, and the prior by them all.
_SCALED_BY = np.hstack(
    [np.tril(_CHAIN_OF[:, None] == _CHAIN_OF, -1), _CHAIN_OF[:, None] == range(len(_CHAINS))]
).astype(float)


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
    prior_factor: Floats  # turns the product of the chains into that of their ratios to the prior
    log_prior: Floats  # log P(tag) over tokens


def describe(words: Words) -> tuple[Ints, Ints]:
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
    entries: Ints, evidence: Ints, tables: GuesserTables, own: Floats | None = None
) -> bool:
    """Fill in the entries' bare tags and scores, and say if the corpus has any in some case.

    `evidence` has the rows of the words' keys, and `own` (n, tags) has known words' counts.
    """
    chains = _evidence(evidence, tables)
    chances = np.exp(CHAIN_WEIGHTS @ np.log(chains[:, :-1])) * tables.prior_factor
    chances /= np.add.reduce(chances, 1, keepdims=True)

    other_case = chains[:, -1] if own is None else np.maximum(chains[:, -1] - own, 0)
    in_corpus = own is not None or np.count_nonzero(other_case) > 0
    if in_corpus:
        seen = np.add.reduce(other_case, 1, keepdims=True)
        share = _OTHER_CASE_SHARE / (seen + _OTHER_CASE_STRENGTH)
        chances = chances * (1 - share * seen) + other_case * share
    if own is not None:
        chances = (own + _GUESS_STRENGTH * chances) / (own.sum(1, keepdims=True) + _GUESS_STRENGTH)

    tags, best = _likeliest(chances)
    word_weight, prior_weight = _WEIGHTS[int(own is not None)]
    logs = word_weight * np.log(best) - prior_weight * tables.log_prior.take(tags)
    entries["roles"][:, : tags.shape[1]] = tags + 1
    entries["scores"][:, : tags.shape[1]] = quantise(logs) >> POINTER_BITS
    entries["size"] = np.add.reduce(best >= best[:, :1] * _BEAM, 1)
    return bool(in_corpus)


def chances_of(tags: Ints, scores: Ints, known: bool, tables: GuesserTables) -> Floats:
    """P(tag | word) for one word's candidates: `choose_candidates` undone, for people to read."""
    word_weight, prior_weight = _WEIGHTS[known]
    logs = (scores << POINTER_BITS) / PER_NAT + prior_weight * tables.log_prior[tags]
    chances: Floats = np.exp(logs / word_weight)
    chances /= max(chances.sum(), 1)
    return chances


def _evidence(rows: Ints, tables: GuesserTables) -> Floats:
    """Each chain's P(tag), and last the word's counts in any case, as (n, chains + 1, tags)."""
    count, tags = len(rows), len(tables.type_prior)
    scales = np.exp(tables.log_keep.take(rows) @ _SCALED_BY)
    starts = tables.offsets.take(rows).ravel()
    sizes = tables.offsets[1:].take(rows).ravel() - starts
    cells = ranges(starts, sizes)
    targets = (np.arange(count)[:, None] * (len(_CHAINS) + 1) + _CHAIN_OF) * tags
    chains = np.bincount(
        targets.repeat(sizes) + tables.cell_tags.take(cells),
        scales[:, :_COLUMNS].repeat(sizes) * tables.shares.take(cells),
        count * (len(_CHAINS) + 1) * tags,
    )
    result: Floats = chains.astype(float, copy=False).reshape(count, -1, tags)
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
