"""A segmenter's scores as tables: for each n-gram, those of its counts and of its listed words."""

import sys

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, distinct, group
from hmmtag.compute.hashing import build_table
from hmmtag.compute.numbering import Numbering, hash_in_order, number_keys
from hmmtag.compute.threads import meanwhile
from hmmtag.model.counts import Model
from hmmtag.scoring.cuts.alphabet import LONGEST, SHORT, Alphabet, as_characters, fold
from hmmtag.scoring.cuts.estimating import Counted, estimate
from hmmtag.scoring.cuts.joins import Joins, learn_joins
from hmmtag.scoring.cuts.listing import Runs, list_words, trust_of
from hmmtag.scoring.cuts.scorer import EDGES, SegmenterTables, compact
from hmmtag.scoring.cuts.settings import SETTINGS, Settings
from hmmtag.text import bmes
from hmmtag.text.boundaries import both_sides
from hmmtag.text.characters import CASED, LETTER, has, kinds_of
from hmmtag.text.simplified import fallbacks
from hmmtag.text.text import codes_of, string_of

_MOST_CHARACTERS = 1 << 14  # rarer ones count as unseen


def compile_segmenter(
    model: Model, settings: Settings = SETTINGS
) -> tuple[Alphabet, SegmenterTables]:
    alphabet = alphabet_of(model)
    size, numbering = alphabet.size, alphabet.numbering()
    estimated = meanwhile(estimate, model, numbering, size, settings)
    (singles, doubles, triples, long), tails = list_words(model, numbering, size)
    joins, trust, counted = _joins(model, alphabet), trust_of(model), estimated()
    paired = meanwhile(_pair_rows, counted, singles, doubles, trust, size)
    trigrams, places, others = _trigram_keys(counted, triples, tails)
    pairs, scores = paired()
    hashed = meanwhile(hash_in_order, trigrams, first := len(scores))
    scores = scores.take(_shorter_rows(trigrams, pairs, size, first), axis=0)
    of_counted, of_triples = np.split(places + first, [len(counted.edges)])
    scores.ravel()[of_counted * EDGES + counted.edges] += counted.bonuses
    _add(scores, of_triples, triples, trust)
    long_words = build_table(long.keys, long.kinds + 1)
    totals = model.tag_totals()
    return alphabet, SegmenterTables(
        joins,
        float(totals.sum() / max(totals[bmes.CLOSES_WORD].sum(), 1)),
        pairs,
        hashed(),
        scores,
        first + others,
        long_words,
        _long_rows(long, trust, scores),
    )


def _pair_rows(
    counted: Counted, singles: Runs, doubles: Runs, trust: Floats, size: int
) -> tuple[Numbering, Ints]:
    """The pairs that were counted or listed, and the rows of the characters and of those."""
    keys = distinct(np.concatenate([counted.pairs, doubles.keys]))
    pairs, listed = number_keys(keys, size), np.zeros((size, EDGES), np.int16)
    _add(listed, singles.keys, singles, trust)
    scores = (counted.scores[:size] + listed).take(np.append(np.arange(size), keys % size), axis=0)
    own = counted.scores[size:] + listed.take(counted.pairs % size, axis=0)
    _put(scores, pairs(counted.pairs), own)
    _add(scores, pairs(doubles.keys), doubles, trust)
    return pairs, scores


def _trigram_keys(counted: Counted, triples: Runs, tails: Ints) -> tuple[Ints, Ints, int]:
    """All the trigrams, with the tails last; the place of each counted and then each listed one
    among them; and how many are no tails.
    """
    keys = np.concatenate([counted.trigrams, triples.keys, tails])
    numbers, firsts = group(keys)
    numbers, of_tails = np.split(numbers, [len(keys) - len(tails)])
    is_tail = np.zeros(len(firsts), bool)
    is_tail[of_tails] = True
    order = is_tail.argsort(kind="stable")
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return keys.take(firsts.take(order)), places.take(numbers), int(np.count_nonzero(~is_tail))


def _shorter_rows(trigrams: Ints, pairs: Numbering, size: int, first: int) -> Ints:
    """The rows before `first`, and then the row of each trigram's last one or two characters."""
    rows = [np.arange(first)]
    for part in np.array_split(trigrams, 16):  # which keeps the peak of memory down
        rows.append(np.maximum(pairs(part % size**2), part % size))
    return np.concatenate(rows)


def _long_rows(long: Runs, trust: Floats, scores: Ints) -> Ints:
    """They are added to `scores` in 16 bits, so all that can meet at a position must fit there."""
    spare = np.iinfo(np.int16).max - max(int(scores.max()), -int(scores.min()))
    limit = spare // sum(range(SHORT + 1, LONGEST + 1))
    return np.insert(compact(long.scores(trust, LONGEST)).clip(-limit, limit), 0, 0, axis=0)


def _put(table: Ints, rows: Ints, values: Ints) -> None:
    """`table[rows] = values`, several times faster: each row is moved as one item."""
    whole = np.dtype((np.void, table.strides[0]))
    table.view(whole).put(rows, values.view(whole))


def _add(table: Ints, rows: Ints, runs: Runs, trust: Floats) -> None:
    """Add the score of each of some short runs to its row."""
    by_kind = compact(runs.scores(trust)[:, 0])
    _put(table, rows, table.take(rows, axis=0) + by_kind.take(runs.kinds, axis=0))


def alphabet_of(model: Model) -> Alphabet:
    """The corpus's characters, from the commonest down, and then the other letters of its lists."""
    _, columns, counts, _ = model.emission
    written = as_characters(model.symbols)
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
    mixed = []
    for words in (each.words for each in model.lexicons if alphabet.spaced_letters):
        for place in has(kinds_of(codes_of(words)), CASED).nonzero()[0].tolist():
            mixed.append(words[words.rfind("\n", 0, place) + 1 : words.find("\n", place)])
    counts = dict.fromkeys(filter(str.isalpha, mixed), 1) | model.words
    return learn_joins(counts, alphabet.folding(), alphabet.spaced_letters)
