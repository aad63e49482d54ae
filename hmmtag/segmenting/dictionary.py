"""Holding a segmenter to a user's dictionary.

An occurrence that overlaps no other is forced. Where several overlap, the lattice may cut only at
their ends, and the model chooses. Should it then leave out an occurrence that would fit beside
those it chose, `enforce` puts it in, again by the model's score.
"""

from collections.abc import Callable

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, covered, offsets_of, ranges, run_starts
from hmmtag.hmm.packed import ORDER
from hmmtag.scoring.cuts.gaps import Gaps
from hmmtag.text.boundaries import inside, isolate
from hmmtag.text.characters import SPACE, has
from hmmtag.text.dictionary import Dictionary
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import choose_greedily, overlapping

# The score of each position of a stream of these symbols, when it is cut like this.
Scores = Callable[[Ints, list[Bools]], list[Floats]]

_CONTEXT = ORDER  # a cut changes no score further away than this


class Constraints:
    """A dictionary's hold on one text. Making it narrows `gaps`."""

    def __init__(self, dictionary: Dictionary, text: Text, gaps: Gaps) -> None:
        self._dictionary, self._text = dictionary, text
        self._unbreakable = gaps.joined.copy()
        self._found = found = dictionary.occurrences(text, gaps.joined)
        self.inner_spaces = np.zeros(0, np.int64)
        if dictionary.spaced:
            self._found = found = self._settle_spaced(found)
        within = np.zeros(len(text), bool)
        within[found.starts] = True
        longer = found.select(found.ends - found.starts > 2)
        within[inside(longer)] = True
        ends = np.zeros(len(text), bool)
        ends[found.starts - 1] = ends[found.ends - 1] = True
        gaps.cut[:] = (gaps.cut | ends) & ~within
        gaps.joined[:] |= within & ~ends

    def _settle_spaced(self, found: Spans) -> Spans:
        """Entries with a space in them come first, since the model has no score for a space."""
        spaces = has(self._text.kinds, SPACE)
        spaced = found.select(_count_in(spaces, found) > 0)
        spaced = choose_greedily(spaced, spaced.ends - spaced.starts)
        taken = covered(len(spaces), *spaced)
        self.inner_spaces = (taken & spaces).nonzero()[0]
        others = found.select(_count_in(taken | spaces, found) == 0)
        starts, ends = map(np.concatenate, zip(spaced, others, strict=True))
        order = starts.argsort(kind="stable")
        return Spans(starts[order], ends[order])

    def enforce(self, cuts: Bools, gaps: Gaps, symbols: Ints, scores: Scores) -> bool:
        """Change `cuts` where they break the dictionary, narrow `gaps` to match, and say if so."""
        found = self._found
        whole = cuts.take(found.starts - 1) & cuts.take(found.ends - 1)
        whole &= _count_in(cuts, found) == 1
        missed, chosen = found.select(~whole), found.select(whole)
        # A missed occurrence is blocked if the first chosen one to end after its start reaches it.
        following = np.append(chosen.starts, len(cuts)).take(
            _count_up_to(chosen.ends, missed.starts)
        )
        missed = missed.select(following >= missed.ends)
        if len(missed.starts):
            clusters = overlapping(missed)
            contested = np.bincount(clusters)[clusters] > 1
            merits = np.zeros(len(clusters))
            merits[contested] = _gains(missed.select(contested), cuts, symbols, scores)
            added = choose_greedily(missed, merits)
            isolate(cuts, added)
            gaps.isolate(added)
        banned = self._dictionary.bans and self._cut_banned(cuts, gaps, symbols, scores)
        return banned or len(missed.starts) > 0

    def _cut_banned(self, cuts: Bools, gaps: Gaps, symbols: Ints, scores: Scores) -> bool:
        """Cut each word of frequency 0 where it costs least, and say whether there was one."""
        words = self._text.between_cuts(cuts)
        words = words.select(self._dictionary.banned(self._text, words))
        heads = Spans(words.starts.repeat(words.ends - words.starts - 1), inside(words) + 1)
        heads = heads.select(~self._unbreakable.take(heads.ends - 1))
        if not len(heads.starts):
            return False
        order = np.lexsort((-_gains(heads, cuts, symbols, scores), heads.starts))
        places = heads.ends[order[run_starts(heads.starts[order])]] - 1
        cuts[places] = True
        gaps.set(np.concatenate([places, heads.starts - 1, words.ends - 1]), cut=True)
        return True


def _count_in(marked: Bools, spans: Spans) -> Ints:
    running = offsets_of(marked)
    counts: Ints = running.take(spans.ends) - running.take(spans.starts)
    return counts


def _count_up_to(values: Ints, limits: Ints) -> Ints:
    """How many of some distinct values are at most each limit: `searchsorted` by a running sum."""
    marked = np.zeros(max(values.max(initial=0), limits.max(initial=0)) + 1, bool)
    marked[values] = True
    return offsets_of(marked).take(limits + 1)


def _gains(spans: Spans, cuts: Bools, symbols: Ints, scores: Scores) -> Floats:
    """How the score would change if each span alone became a word, from snippets around them."""
    if not len(spans.starts):
        return np.zeros(0)
    lengths = spans.ends - spans.starts
    sizes = lengths + 2 * _CONTEXT + 1
    places, offsets = ranges(spans.starts - _CONTEXT - 1, sizes), offsets_of(sizes)[:-1]
    before = cuts.take(places, mode="wrap")
    after = before.copy()
    isolate(after, Spans(offsets + _CONTEXT + 1, offsets + _CONTEXT + 1 + lengths))
    old, new = scores(symbols.take(places, mode="wrap"), [before, after])
    # An impossible edge gets a finite score here, so that differences are defined.
    gains: Floats = np.add.reduceat(new.clip(-1e6) - old.clip(-1e6), offsets)
    return gains
