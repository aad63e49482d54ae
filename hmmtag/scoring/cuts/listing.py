"""What word lists say of a run of characters, and what that adds to its scores.

Each *source* gives a run a level, which is 0 where it has nothing to say. A source is a word list,
or one of `SOURCES`. Runs that have the same length and levels are of one *kind*, and a weight
belongs to no word: only to a source, a place in a word, a level and a pair of labels.
"""

from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, group, offsets_of, run_starts
from hmmtag.compute.numbering import number_keys
from hmmtag.model.counts import TRUST_SHAPE, Model
from hmmtag.scoring.cuts.alphabet import (
    FIRST_CHARACTER,
    LONGEST,
    SHORT,
    keys_ending,
)
from hmmtag.text.characters import CharacterTable
from hmmtag.text.text import codes_of

SOURCES = (
    "corpus",  # the corpus's own words, as one more list
    "agreement",  # how many lists have the word
    "openings",  # how many longer listed words begin with these one or two characters
    "endings",  # and how many end with them
)
PLACES, LEVELS, EDGES = TRUST_SHAPE

# For each length, the place of the last character, the one before, and so on; or -1 where nothing
# is paid. A short word is paid for at its last character, so that it is part of an n-gram's score.
PLACE_OF = np.array(
    [
        [-1, -1, -1, -1, -1, -1, -1, -1],
        [0, -1, -1, -1, -1, -1, -1, -1],
        [1, -1, -1, -1, -1, -1, -1, -1],
        [2, -1, -1, -1, -1, -1, -1, -1],
        [3, 4, 5, 6, -1, -1, -1, -1],
        [7, 8, 9, 10, 11, -1, -1, -1],
        [12, 13, 14, 15, 16, 17, -1, -1],
        [12, 13, 14, 15, 15, 16, 17, -1],
        [12, 13, 14, 15, 15, 15, 16, 17],
    ]
)
_LEVEL_STARTS = np.append(-1, 4 ** np.arange(LEVELS - 2))


class Runs(NamedTuple):
    """The runs of one short length, or all the longer ones, of which some source speaks."""

    keys: Ints  # in order
    kinds: Ints
    lengths: Ints  # (kinds,)
    levels: Ints  # (kinds, sources)

    def scores(self, trust: Floats, reach: int = 1) -> Floats:
        """From (sources, *TRUST_SHAPE) to (kinds, characters back from the last, EDGES)."""
        places = PLACE_OF[self.lengths, :reach]
        scores = np.zeros((*places.shape, EDGES))
        for weights, levels in zip(trust, self.levels.T, strict=True):
            paid = (places >= 0) & (levels > 0)[:, None]
            scores += weights[places, levels[:, None]] * paid[..., None]
        return scores


class Listing(NamedTuple):
    runs: list[Runs]  # of 1, 2 and 3 characters, and then of more
    tails: Ints  # the keys of the last three characters of each longer word


def level_of(frequencies: Ints) -> Ints:
    """1 for a frequency of 0 or none, and then one more at each power of 4.

    >>> level_of(np.array([0, 1, 3, 4, 10**9])).tolist()
    [1, 2, 2, 3, 9]
    """
    return _LEVEL_STARTS.searchsorted(frequencies, side="right")


class _Words(NamedTuple):
    """The words of one source that an alphabet can spell."""

    symbols: Ints
    lasts: Ints
    lengths: Ints
    levels: Ints

    @classmethod
    def of(cls, words: str, frequencies: Ints, numbering: CharacterTable) -> "_Words":
        codes = codes_of(words)
        symbols, ends = numbering(codes), (codes == ord("\n")).nonzero()[0]
        lengths = np.diff(ends, prepend=-1) - 1
        spelled = lengths <= LONGEST
        spelled[
            ends.searchsorted(((symbols < FIRST_CHARACTER) & (codes != ord("\n"))).nonzero())
        ] = 0
        kept = spelled.nonzero()[0]
        return cls(symbols, ends.take(kept) - 1, lengths.take(kept), level_of(frequencies[kept]))


def list_words(model: Model, numbering: CharacterTable, size: int) -> Listing:
    # Without a list, nothing has learned what the corpus's own words are worth.
    words = model.words if model.lexicons else {}
    own = "\n".join([*words, ""]), np.array([*words.values()], np.int64)
    spelled = [(each.words, each.frequencies) for each in model.lexicons]
    corpus, *lists = (_Words.of(*each, numbering) for each in [own, *spelled])
    runs = [_short_runs(corpus, lists, length, size) for length in range(1, SHORT + 1)]
    found, lengths, tails = [], [], []
    digit, a, b = numbering(codes_of("0ab")).tolist()
    folded = [digit, a] if a == b else [digit]
    for symbols, lasts, own_lengths, levels in [corpus, *lists]:
        long = (own_lengths > SHORT).nonzero()[0]
        # Rules keep numbers and Latin words whole, and half of all matches would be within those.
        solid = np.isin(symbols.take(lasts.take(long) - np.arange(SHORT)[:, None]), folded)
        long = long.compress(~solid.all(axis=0))
        keys = keys_ending(symbols, lasts.take(long), size)
        lengths.append(own_lengths.take(long))
        found.append((keys[lengths[-1] - 1, np.arange(len(long))], levels.take(long)))
        tails.append(keys[SHORT - 1])
    return Listing([*runs, _runs(found, [], np.concatenate(lengths))], np.concatenate(tails))


def _short_runs(corpus: _Words, lists: list[_Words], length: int, size: int) -> Runs:
    def keys(words: _Words, lasts: Ints) -> Ints:
        found: Ints = keys_ending(words.symbols, lasts, size, length)[-1]
        return found

    found = []
    for words in [corpus, *lists]:
        chosen = (words.lengths == length).nonzero()[0]
        found.append((keys(words, words.lasts.take(chosen)), words.levels.take(chosen)))
    openings, endings = [], []
    for words in lists if length < SHORT else []:
        longer = (words.lengths > length).nonzero()[0]
        lasts = words.lasts.take(longer)
        openings.append(keys(words, lasts - words.lengths.take(longer) + length))
        endings.append(keys(words, lasts))
    tallies = [_tally(np.concatenate(each)) for each in (openings, endings) if each]
    return _runs(found, tallies, np.array(length))


def _tally(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, and the level of each one's count."""
    keys = np.sort(keys.astype(np.int32))
    firsts = run_starts(keys).nonzero()[0]
    return keys.take(firsts).astype(np.int64), level_of(np.diff(firsts, append=len(keys)))


def _runs(words: list[tuple[Ints, Ints]], parts: list[tuple[Ints, Ints]], lengths: Ints) -> Runs:
    """From keys with their levels: as `words` of the corpus and each list, and as their `parts`."""
    keys = np.concatenate([keys for keys, _ in words + parts])
    numbers, firsts = group(keys & (1 << 63) - 1)
    levels = np.zeros((len(words) + len(SOURCES) - 1, len(firsts)), np.int8)
    sources = [0, *range(len(SOURCES), len(levels)), 2, 3]
    own = np.split(numbers, offsets_of(np.array([len(keys) for keys, _ in words + parts]))[1:])
    for source, chosen, (_, given) in zip(sources, own, words + parts, strict=False):
        np.maximum.at(levels[source], chosen, given.astype(np.int8))
    levels[1] = np.minimum((levels[0] > 0) + (levels[len(SOURCES) :] > 0).sum(0), LEVELS - 1)

    kinds = lengths = np.broadcast_to(lengths, keys.shape).take(firsts)
    for some in np.split(levels, range(4, len(levels), 4)):  # so that the codes stay dense
        for row in some:
            kinds = kinds * LEVELS + row
        kinds = number_keys(kinds, 0)(kinds)
    examples = np.zeros(kinds.max(initial=-1) + 1, np.int64)
    examples[kinds] = np.arange(len(kinds))
    return Runs(keys.take(firsts), kinds, lengths.take(examples), levels[:, examples].T)


def trust_of(model: Model) -> Floats:
    """The weights of every source, in the order of `Runs.levels`."""
    given = [*map(model.trust.get, SOURCES), *(lexicon.trust for lexicon in model.lexicons)]
    return np.array([np.zeros(TRUST_SHAPE) if each is None else each for each in given])
