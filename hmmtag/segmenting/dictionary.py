"""Holding a segmenter to a user's dictionary.

The model cuts the text first. An occurrence of an entry then becomes a word, unless one of its ends
lies inside another entry that is a word already, or inside a known word that fits well: 京东 yields
in 北京东城区. The lines that changed are decoded again around their entries, until none changes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Bools, Floats, Ints, covered, offsets_of, run_starts
from hmmtag.hmm.lattice import Stream
from hmmtag.hmm.viterbi import best_path, path_scores
from hmmtag.scoring.cuts.gaps import Gaps
from hmmtag.scoring.protocol import CutScorer
from hmmtag.text.boundaries import ends_in, inside
from hmmtag.text.characters import SPACE, has
from hmmtag.text.dictionary import Dictionary
from hmmtag.text.text import Spans, Text
from hmmtag.text.wordlist import choose_greedily, overlapping

# The nats that an entry's cuts through known words may cost. A long one is seldom an accident.
_WORTH, _WORTH_OF_MORE = 4.0, 13.0  # of two characters, and of each further one
_RIVAL_LENGTH = 3.0  # nats for each character, where entries compete
_REACH = 3  # a cut changes the scores of so many positions
_IMPOSSIBLE = 1e3  # nats: finite, so that differences are defined

Knows = Callable[[Text, Spans], Bools]  # which of these are words of the model


class Held(NamedTuple):
    """A text's best cuts, and the symbols and gaps on which they are best."""

    symbols: Ints
    gaps: Gaps
    cuts: Bools


class _Lines(NamedTuple):
    """The lines that are not yet settled, laid end to end."""

    places: Ints  # of their positions in the whole text
    ends: Ints
    wanted: Spans
    banned: Spans

    def only(self, changed: Ints) -> "_Lines":
        """Those that hold any of these positions."""
        kept = np.zeros(len(self.ends), bool)
        kept[self.ends.searchsorted(changed)] = True
        chosen = kept.repeat(np.diff(self.ends, prepend=-1))
        moved = offsets_of(chosen)
        spans = (each.select(chosen.take(each.starts)) for each in (self.wanted, self.banned))
        return _Lines(
            self.places.compress(chosen),
            moved.take(self.ends.compress(kept)),
            *(Spans(moved.take(starts), moved.take(ends)) for starts, ends in spans),
        )


class Holder(NamedTuple):
    dictionary: Dictionary
    scorer: CutScorer
    knows: Knows
    text: Text

    def hold(self, symbols: Ints, gaps: Gaps) -> Held:
        dictionary, scorer, _, text = self
        wanted, banned = dictionary.matches(text, gaps.joined)
        symbols, gaps, wanted = self._outright(symbols, gaps, wanted)
        stream = scorer.stream(symbols, gaps)
        part = whole = Held(symbols, gaps, scorer.best_cuts(stream, symbols, text))
        lines = _Lines(np.arange(len(text)), text.line_ends, wanted, banned)
        while len(lines.wanted.starts) or len(lines.banned.starts):
            narrowed, changed = _Round(self, lines, stream, part).narrowed()
            gaps.cut[lines.places], gaps.joined[lines.places] = narrowed
            if not len(changed):
                break
            lines = lines.only(changed)
            own = symbols.take(lines.places), Gaps(*(each.take(lines.places) for each in gaps))
            stream = scorer.stream(*own)
            part = Held(*own, scorer.cuts(best_path(stream)))
            whole.cuts[lines.places] = part.cuts
        return whole

    def _outright(self, symbols: Ints, gaps: Gaps, wanted: Spans) -> tuple[Ints, Gaps, Spans]:
        """The model has no score for a space, or for a cut that rules forbid: such entries win."""
        gaps, spaces = gaps.copy(), has(self.text.kinds, SPACE)
        outright = ends_in(gaps.joined, wanted)
        if self.dictionary.spaced:
            outright |= _count_in(spaces, wanted) > 0
        if np.count_nonzero(outright):
            first, wanted = wanted.select(outright), wanted.select(~outright)
            gaps.isolate(first := choose_greedily(first, first.ends - first.starts))
            symbols = np.where(covered(len(spaces), *first) & spaces, self.scorer.unseen, symbols)
        return symbols, gaps, wanted


class _Round:
    """One look at the best cuts of some lines."""

    def __init__(self, holder: Holder, lines: _Lines, stream: Stream, held: Held) -> None:
        self._holder, self._lines, self._stream = holder, lines, stream
        self._symbols, self._gaps, self._cuts = held

    def narrowed(self) -> tuple[Gaps, Ints]:
        """The gaps with the dictionary's demands, and a place in each demand that is not met."""
        gaps, (_, _, wanted, banned) = self._gaps.copy(), self._lines
        met = self._are_words(wanted)
        gaps.isolate(wanted.select(met))
        missed = wanted.select(~met & ~ends_in(gaps.joined, wanted))
        added = self._chosen(missed) if len(missed.starts) else missed
        splits = self._splits(banned.select(self._are_words(banned)))
        gaps.set(splits, cut=True)
        gaps.isolate(added)
        return gaps, np.concatenate([added.starts, splits])

    def _chosen(self, missed: Spans) -> Spans:
        cuts, lengths = self._cuts, missed.ends - missed.starts
        firsts, lasts = missed.starts - 1, missed.ends - 1
        contested = missed.select(np.bincount(rivals := overlapping(missed)).take(rivals) > 1)
        wrong = covered(len(cuts), contested.starts, contested.ends - 1) & cuts
        wrong[firsts] |= ~cuts[firsts]
        wrong[lasts] |= ~cuts[lasts]
        costs = np.zeros(len(cuts))
        costs[wrong] = self._costs(wrong.nonzero()[0])
        cutting, joining = costs * ~cuts, np.append(0, np.cumsum(costs * cuts))
        merits = _RIVAL_LENGTH * lengths - cutting[firsts] - cutting[lasts]
        merits -= joining[lasts] - joining[missed.starts]
        worth = _WORTH + _WORTH_OF_MORE * (lengths - 2)
        if not self._holder.dictionary.force and (cutting[firsts] + cutting[lasts] > worth).any():
            gaps = cutting.nonzero()[0]
            cutting[gaps] *= self._defended(gaps)
            allowed = cutting[firsts] + cutting[lasts] <= worth
            missed, merits = missed.select(allowed), merits.compress(allowed)
        return choose_greedily(missed, merits)

    def _defended(self, gaps: Ints) -> Bools:
        """Which of these gaps lie in a known word, and not between two entries."""
        dictionary, _, knows, text = self._holder
        places, _, wanted, _ = self._lines
        bounds = np.append(0, self._cuts.nonzero()[0] + 1)
        after = bounds.searchsorted(gaps, side="right")
        known = knows(text, Spans(places[bounds[after - 1]], places[bounds[after] - 1] + 1))
        closing, opening = (
            np.isin(gaps + 1, own) | dictionary.holds(text, Spans(start, start + 1))
            for own, start in [(wanted.ends, places[gaps]), (wanted.starts, places[gaps + 1])]
        )
        defended: Bools = known & ~(closing & opening)
        return defended

    def _splits(self, banned: Spans) -> Ints:
        """The gap of each banned word that costs least to cut, of those that may be cut."""
        if not len(banned.starts):
            return banned.starts
        places, words = inside(banned), banned.starts.repeat(banned.ends - banned.starts - 1)
        free = ~self._gaps.joined.take(places)
        places, words = places.compress(free), words.compress(free)
        order = np.lexsort((self._costs(places), words))
        return places.take(order.compress(run_starts(words.take(order))))

    def _are_words(self, spans: Spans) -> Bools:
        if not len(spans.starts):
            return np.zeros(0, bool)
        words: Bools = ~ends_in(~self._cuts, spans) & (_count_in(self._cuts, spans) == 1)
        return words

    def _costs(self, gaps: Ints) -> Floats:
        """What the best score would lose if each of these gaps alone, in order, were changed."""
        costs = np.zeros(len(gaps))
        for turn in range(_REACH):  # gaps that are so far apart can be tried together
            if len(own := (gaps % _REACH == turn).nonzero()[0]):
                trial = self._cuts.copy()
                trial[gaps.take(own)] ^= True
                near = (gaps.take(own)[:, None] + np.arange(_REACH)).ravel()
                losses = self._scores(self._cuts, near) - self._scores(trial, near)
                costs[own] = losses.reshape(-1, _REACH).sum(axis=1)
        exact: Floats = (
            np.rint(costs.clip(0, _IMPOSSIBLE) * 64) / 64
        )  # whatever is summed with them
        return exact

    def _scores(self, cuts: Bools, positions: Ints) -> Floats:
        path = self._holder.scorer.path(self._symbols, cuts)
        scores = path_scores(self._stream, path, positions.clip(max=len(path) - 1))
        return np.where(positions < len(path), scores.clip(-_IMPOSSIBLE), 0)


def _count_in(marked: Bools, spans: Spans) -> Ints:
    running = offsets_of(marked, np.int32)
    counts: Ints = running.take(spans.ends) - running.take(spans.starts)
    return counts
