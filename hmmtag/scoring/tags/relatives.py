"""The known words that a word is spelled like: those of the corpus, and those of the word lists.

One table says what is known of a string, on each of a few *shelves*. A *probe* looks on one shelf
for a word less its last few characters, and each chain of evidence takes its first that answers.

    an answer's bits:  | detail: 13 | tag, from 1: 13 |

On the shelves of the corpus the tag is a word's usual one. Under `phosphorylate`, the detail of
`phosphorylated` is a hash of `d`. For a listed word, the tag is that of its commonest entry, and
the detail is a hash of all its entries' tags.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints, constants, distinct, offsets_of, run_numbers, run_starts
from hmmtag.compute.hashing import HashTable, odd_constants
from hmmtag.scoring.tags.words import Words
from hmmtag.text.characters import HAN, UPPER, CharacterTable, has
from hmmtag.text.spelling import MAX_LENGTH, keys_of
from hmmtag.text.text import word_list

if TYPE_CHECKING:
    from hmmtag.model.counts import Model

CUTS = 5  # a word is looked for with up to four characters cut off
LEAST_STEM = 3  # letters; one Han character says as much

# The shelves: the corpus's words; the commonest two that go on from a string; the listed words.
NOWHERE, WORDS, LONGER, NEXT_LONGER, LISTED = range(5)
SHELVES = odd_constants(4, 5) * (np.arange(5) != NOWHERE)  # a factor for the keys of each

_PROBES = np.array(  # (chain, probe) -> shelf, cut
    [
        [(WORDS, 1), (WORDS, 2), (WORDS, 3), (WORDS, 4), (NOWHERE, 0)],
        [(LONGER, 0), (LONGER, 1), (NEXT_LONGER, 1), (LONGER, 2), (NEXT_LONGER, 2)],
        [(LISTED, 0), (LISTED, 1), (LISTED, 2), (LISTED, 3), (LISTED, 4)],
    ]
)
_SHELF, _CUT = _PROBES.transpose(2, 0, 1)
_GOES_ON = np.isin(_SHELF, [LONGER, NEXT_LONGER])
# Each probe's factor by the word's length, then the same for Han. It is 0 where too little is left.
_LEFT = np.arange(MAX_LENGTH + 1)[:, None, None] - _CUT
_FACTORS = SHELVES[_SHELF] * np.vstack([(_LEFT >= LEAST_STEM) | (_CUT == 0), _LEFT > 0])

TAG_BITS = 13
_TAG_BITS, _TAG, _DETAIL_SHIFT = constants(TAG_BITS, (1 << TAG_BITS) - 1, 64 - TAG_BITS)
(_MIX,) = constants(*odd_constants(5, 1))


class Found(NamedTuple):
    """What each chain's first answer says, as keys (n, chains)."""

    general: Ints  # its tag, or that there is none
    specific: Ints  # all of it, with what was cut off; 0 with no answer


def detail_of(keys: Ints) -> Ints:
    detail: Ints = keys * _MIX >> _DETAIL_SHIFT & _TAG
    return detail


def found(answers: Ints, cut_off: Ints) -> Found:
    general = (answers & _TAG) * 2 + (cut_off == 0) + 1
    return Found(general, (cut_off * _MIX + answers) * answers.astype(bool))


def look_up(table: HashTable, chains: int, words: Words, stems: Ints, suffixes: Ints) -> Found:
    """`stems` and `suffixes` are the keys (n, CUTS) of the two parts at each cut."""
    kinds = words.lengths + has(words.initials, HAN) * (MAX_LENGTH + 1)
    keys = stems.take(_CUT[:chains], axis=1) * _FACTORS[:, :chains].take(kinds, axis=0)
    answers, cut_off = table(keys), suffixes.take(_CUT[:chains], axis=1)
    # A word is no relative of itself, or it would look surer in training than a new word can.
    answers[(answers >> _TAG_BITS == detail_of(cut_off)) & _GOES_ON[:chains]] = 0
    firsts = answers.astype(bool).argmax(axis=2)
    firsts += np.arange(0, answers.size, answers.shape[2]).reshape(firsts.shape)
    chosen = answers.take(firsts)
    return found(chosen, cut_off.take(firsts) * chosen.astype(bool))


def corpus_shelves(
    lengths: Ints, stems: Ints, suffixes: Ints, tags: Ints
) -> list[tuple[Ints, Ints]]:
    """The keys and answers for these distinct words, which come commonest first."""
    words, cuts = (lengths[:, None] - np.arange(1, 3) >= LEAST_STEM).nonzero()
    order = (keys := stems[words, cuts + 1]).argsort(kind="stable")
    words, cuts, keys = words[order], cuts[order] + 1, keys[order]
    answers = detail_of(suffixes[words, cuts]) << _TAG_BITS | tags[words] + 1
    first = run_starts(keys)
    second = np.roll(first, 1) & ~first
    return [
        (stems[:, 0] * SHELVES[WORDS], tags + 1),
        (keys[first] * SHELVES[LONGER], answers[first]),
        (keys[second] * SHELVES[NEXT_LONGER], answers[second]),
    ]


class Listed(NamedTuple):
    """The shelf of listed words, and the answers that name one of the model's own tags."""

    keys: Ints
    answers: Ints
    naming: Ints
    named_tags: Ints


def listed_shelf(model: "Model", lower: CharacterTable) -> Listed:
    """A list's tags are only labels: the guesser learns from the corpus what each one means."""
    text, spans = word_list("".join(each.words for each in model.lexicons))
    keys = keys_of(text.codes, spans, lower)
    names = [name for each in model.lexicons for name in ("", *each.tags)]
    firsts = offsets_of(np.array([len(each.tags) + 1 for each in model.lexicons]))
    labels = np.concatenate(
        [each.word_tags + 1 + first for each, first in zip(model.lexicons, firsts, strict=False)]
    )
    frequencies = np.concatenate([each.frequencies for each in model.lexicons])
    # In a list, a capital marks a name.
    kinds = (labels * 2 + has(text.kinds.take(spans.starts), UPPER)) % _TAG + 1

    order = (packed := keys & ~_TAG | kinds).argsort()
    packed, keys, kinds, labels = (each.take(order) for each in (packed, keys, kinds, labels))
    starts = (first := run_starts(packed >> _TAG_BITS)).nonzero()[0]
    tags = np.maximum.reduceat(
        frequencies.take(order).clip(0, 1 << 40) << _TAG_BITS | kinds, starts
    )
    sums = np.add.reduceat(odd_constants(6, 1 << TAG_BITS).take(kinds) * run_starts(packed), starts)
    answers = detail_of(sums) << _TAG_BITS | tags & _TAG

    number = {tag: index for index, tag in enumerate(model.tags)}
    own = np.array([number.get(name, -1) for name in names]).take(labels)
    pairs = distinct((answers.take(run_numbers(first)) << _TAG_BITS | own).compress(own >= 0))
    return Listed(keys.take(starts) * SHELVES[LISTED], answers, pairs >> _TAG_BITS, pairs & _TAG)
