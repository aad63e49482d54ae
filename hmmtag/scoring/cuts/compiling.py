"""A segmenter's scores as tables: for each n-gram, those of its counts and of its listed words."""

import re
import sys

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, distinct, group, offsets_of
from hmmtag.compute.hashing import build_table
from hmmtag.compute.numbering import number_keys
from hmmtag.hmm.packed import PER_NAT, POINTER_BITS, quantise
from hmmtag.model.counts import Model
from hmmtag.scoring.cuts.alphabet import LONGEST, Alphabet, fold
from hmmtag.scoring.cuts.estimating import estimate
from hmmtag.scoring.cuts.joins import Joins, learn_joins
from hmmtag.scoring.cuts.listing import list_words, trust_of
from hmmtag.scoring.cuts.scorer import EDGES, SegmenterTables
from hmmtag.scoring.cuts.settings import SETTINGS, Settings
from hmmtag.text import bmes
from hmmtag.text.boundaries import both_sides
from hmmtag.text.characters import CASED, LETTER, has, kinds_of
from hmmtag.text.simplified import fallbacks
from hmmtag.text.text import codes_of, string_of

_MOST_CHARACTERS = 1 << 14  # rarer ones count as unseen
_SCORE_LIMIT = 100  # nats; 16 bits hold the five scores that make up a trigram's


def compile_segmenter(
    model: Model, settings: Settings = SETTINGS
) -> tuple[Alphabet, SegmenterTables]:
    alphabet = alphabet_of(model)
    size, numbering = alphabet.size, alphabet.numbering()
    counted = estimate(model, numbering, size, settings)
    (singles, doubles, triples, long), tails = list_words(model, numbering, size)
    trust = trust_of(model)

    pairs = distinct(np.concatenate([counted.pairs, doubles.keys]))
    pair_table, lasts = number_keys(pairs, size), pairs % size
    keys = np.concatenate([counted.trigrams, triples.keys, tails])
    numbers, firsts = group(keys)
    keys = keys.take(firsts)
    of_counted, of_triples, of_tails = np.split(
        numbers, offsets_of(np.array([len(counted.trigrams), len(triples.keys)]))[1:]
    )
    is_tail = np.zeros(len(keys), bool)
    is_tail[of_tails] = True
    order = is_tail.argsort(kind="stable")
    rows = np.empty_like(order)
    rows[order] = np.arange(len(order)) + (first_trigram := size + len(pairs))

    # Each row begins as that of its n-gram without the first character.
    scores = np.zeros((first_trigram + len(keys), EDGES), np.int16)
    listed = np.zeros((size, EDGES), np.int16)
    listed[singles.keys] = _compact(singles.scores(trust)[:, 0])[singles.kinds]
    scores[:size] = _compact(counted.scores[:size]) + listed
    scores[size:first_trigram] = scores.take(lasts, axis=0)
    own = _compact(counted.scores[size:]) + listed.take(counted.pairs % size, axis=0)
    _put(scores, pair_table(counted.pairs), own)
    _add(scores, pair_table(doubles.keys), _compact(doubles.scores(trust)[:, 0]), doubles.kinds)
    endings = keys.take(order) % size**2
    scores[first_trigram:] = scores.take(np.maximum(pair_table(endings), endings % size), axis=0)
    scores.ravel()[rows.take(of_counted) * EDGES + counted.edges] += _compact(counted.bonuses)
    _add(scores, rows.take(of_triples), _compact(triples.scores(trust)[:, 0]), triples.kinds)
    del counted, numbers, own, endings, order  # building a hash table takes as much memory again

    long_scores = np.zeros((len(long.lengths) + 1, LONGEST, EDGES), np.int32)
    long_scores[1:] = quantise(long.scores(trust))
    totals = model.tag_totals()
    return alphabet, SegmenterTables(
        _joins(model, alphabet),
        float(totals.sum() / max(totals[bmes.CLOSES_WORD].sum(), 1)),
        pair_table,
        build_table(keys, rows),
        scores,
        len(scores) - int(np.count_nonzero(is_tail)),
        build_table(long.keys, long.kinds + 1),
        long_scores,
    )


def _compact(logs: Floats) -> Ints:
    """In 64ths of a nat."""
    scaled = logs.clip(-_SCORE_LIMIT, _SCORE_LIMIT) * (PER_NAT >> POINTER_BITS)
    return np.rint(scaled, out=scaled).astype(np.int16)


def _put(table: Ints, rows: Ints, values: Ints) -> None:
    """`table[rows] = values`, several times faster: each row is moved as one item."""
    whole = np.dtype((np.void, table.strides[0]))
    table.view(whole).put(rows, values.view(whole))


def _add(table: Ints, rows: Ints, by_kind: Ints, kinds: Ints) -> None:
    _put(table, rows, table.take(rows, axis=0) + by_kind.take(kinds, axis=0))


def alphabet_of(model: Model) -> Alphabet:
    """The corpus's characters, from the commonest down, and then the other letters of its lists."""
    _, columns, counts, _ = model.emission
    written = "".join("a" if len(symbol) > 1 else symbol for symbol in model.symbols)  # addresses
    kinds = kinds_of(codes_of(written))[columns]
    spaced_letters = bool(counts @ has(kinds, CASED) * 2 < counts @ has(kinds, LETTER))
    folded = codes_of("".join(fold(character, spaced_letters) for character in written))
    alphabet = Alphabet("", fallbacks(folded[columns], counts), spaced_letters)
    listed = np.zeros(sys.maxunicode + 1, bool)
    for codes in (codes_of(lexicon.words) for lexicon in model.lexicons):
        inner = both_sides(codes != ord("\n"))  # a word of one character needs no letter of its own
        listed[codes.compress(inner | np.roll(inner, 1))] = True
    letters = listed.nonzero()[0]
    written += string_of(letters.compress(has(kinds_of(letters), LETTER)))
    characters = "".join(dict.fromkeys(map(alphabet.folding(), written)))
    return alphabet._replace(characters=characters[:_MOST_CHARACTERS])


def _joins(model: Model, alphabet: Alphabet) -> Joins:
    """Listed words such as T恤 count as the corpus's do, unless they have a digit or a sign."""
    mixed = [
        words[words.rfind("\n", 0, letter.start()) + 1 : words.find("\n", letter.end())]
        for words in (each.words for each in model.lexicons if alphabet.spaced_letters)
        for letter in re.finditer("[A-Za-z]+", words)
    ]
    counts = dict.fromkeys(filter(str.isalpha, mixed), 1) | model.words
    return learn_joins(counts, alphabet.folding(), alphabet.spaced_letters)
