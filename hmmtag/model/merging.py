"""Adding up counts: the sections of one corpus, or whole models."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from hmmtag.compute.arrays import Floats, Ints, sum_by_key
from hmmtag.errors import HmmtagError
from hmmtag.formats.sentences import numbered
from hmmtag.formats.universal import are_universal
from hmmtag.model.counts import (
    EDGE,
    MAX_COUNT,
    TOO_MANY_TAGS,
    Context,
    Lexicon,
    Metadata,
    Model,
    Table,
    pack_events,
    unpack_events,
)
from hmmtag.model.lexicons import MAX_LEXICONS
from hmmtag.model.tally import FIELDS, Tally
from hmmtag.options import MAX_TAGS
from hmmtag.text import bmes

_LOOSE_ROWS = 1 << 18  # of a tally, that may wait to be added up
_ENOUGH_TO_COMPARE = 100  # tokens; fewer may well use only a corner of their tag set


class _Sums:
    """Amounts by key, in memory that follows the number of distinct keys."""

    def __init__(self) -> None:
        self.keys, self.amounts = np.zeros(0, np.int64), np.zeros(0, np.int64)

    def add(self, keys: Ints, amounts: Ints, weight: int) -> None:
        """Add amounts, each `weight` times, under distinct keys."""
        _check_limit(amounts.max(initial=1).item() * min(weight, 2 * MAX_COUNT))
        order = keys.argsort()
        keys, amounts = keys[order], amounts[order] * weight
        places = self.keys.searchsorted(keys)
        known = np.append(self.keys, -1)[places] == keys
        self.amounts = self.amounts.astype(np.result_type(self.amounts, amounts), copy=False)
        self.amounts[places[known]] += amounts[known]
        new = (~known).nonzero()[0]
        self.keys = np.insert(self.keys, places[new], keys[new])
        self.amounts = np.insert(self.amounts, places[new], amounts[new])
        _check_limit(self.amounts.max(initial=0).item())


def _check_limit(largest: float) -> None:
    if largest > MAX_COUNT:
        raise HmmtagError("the counts would be over the limit of 2**53; use a smaller weight")


class Total:
    """A running sum of models of one kind. The result does not depend on how they were divided."""

    def __init__(self, like: Model) -> None:
        self._task, self._alpha, self._plain = like.task, like.alpha, like.context is None
        self._closed = like.closed_vocabulary
        self._tags: dict[str, int] = defaultdict(count().__next__)
        self._units: dict[tuple[str, str], int] = defaultdict(count().__next__)
        self._start, self._transition, self._emission, self._context = (_Sums() for _ in range(4))
        self._words: Counter[str] = Counter()
        self._tallies: dict[str, list[Tally]] = defaultdict(list)

    def add(self, model: Model, weight: int = 1) -> None:
        tags = np.array([self._tags[tag] for tag in model.tags])
        if len(self._tags) > MAX_TAGS:
            raise HmmtagError(TOO_MANY_TAGS)
        start, transition, emission = model.start, model.transition, model.emission
        pairs = zip(
            map(model.symbols.__getitem__, emission.columns.tolist()),
            map(model.tags.__getitem__, emission.rows.tolist()),
            strict=True,
        )
        units = np.fromiter(map(self._units.__getitem__, pairs), np.int64, len(emission.rows))
        self._start.add(tags[start.columns], start.values, weight)
        moves = tags[transition.rows] * MAX_TAGS + tags[transition.columns]
        self._transition.add(moves, transition.values, weight)
        self._emission.add(units, emission.values, weight)
        if model.context:
            self._context.add(
                self._renumbered(model.context, units, tags), model.context.counts, weight
            )
        self._words.update(
            model.words if weight == 1 else {w: n * weight for w, n in model.words.items()}
        )
        for name, tally in model.tallies.items():
            _check_limit(tally.counts.max(initial=1).item() * min(weight, 2 * MAX_COUNT))
            parts = self._tallies[name]
            parts.append(tally.times(weight))
            if sum(len(part.counts) for part in parts) > 2 * len(parts[0].counts) + _LOOSE_ROWS:
                parts[:] = [Tally.total(parts)]

    def model(self, metadata: Metadata) -> Model:
        """The sum, with tags in order of name, and units from the commonest down."""
        tags = bmes.LABELS if self._task == "segment" else tuple(sorted(self._tags))
        number = {tag: index for index, tag in enumerate(tags)}
        new_tags = np.array([number[tag] for tag in self._tags])
        pairs = list(self._units)
        order = np.array(sorted(range(len(pairs)), key=pairs.__getitem__), np.int64)
        order = order[np.argsort(-self._emission.amounts[order], kind="stable")]
        pairs = [pairs[index] for index in order.tolist()]
        symbols, unit_symbols = numbered([symbol for symbol, _ in pairs])
        unit_tags = np.array([number[tag] for _, tag in pairs], np.int64)

        context = None
        if not self._plain:
            events = unpack_events(self._task, self._context.keys, self._context.amounts)
            keys = self._renumbered(events, order.argsort(), new_tags)
            del events
            context = unpack_events(self._task, *sum_by_key(keys, self._context.amounts))
        firsts, first_counts = sum_by_key(new_tags[self._start.keys], self._start.amounts)
        sources, targets = new_tags[np.array(np.divmod(self._transition.keys, MAX_TAGS))]
        moves, move_counts = sum_by_key(sources * MAX_TAGS + targets, self._transition.amounts)
        tallies = {
            name: Tally.total(self._tallies[name]).settled()
            for name in FIELDS
            if name in self._tallies
        }
        for tally in tallies.values():
            _check_limit(tally.counts.max(initial=0).item())
        return Model(
            self._task,
            tags,
            symbols,
            start=Table(np.zeros_like(firsts), firsts, first_counts, True),
            transition=Table(moves // MAX_TAGS, moves % MAX_TAGS, move_counts, True),
            emission=Table(unit_tags, unit_symbols, self._emission.amounts[order], True),
            alpha=self._alpha,
            closed_vocabulary=self._closed,
            context=context,
            words=dict(sorted(self._words.items())),
            tallies={name: tally for name, tally in tallies.items() if len(tally.counts)},
            metadata=metadata,
        )

    def _renumbered(self, context: Context, units: Ints, tags: Ints) -> Ints:
        units, tags = np.append(EDGE, units + 1), np.append(EDGE, tags + 1)
        before = (tags if self._task == "tag" else units)[context.before]
        return pack_events(self._task, before, units[context.previous], units[context.unit])


def merge(
    models: Iterable[tuple[str, Model, int]],
    report: Callable[[str, list[str]], None] = lambda name, tags: None,
) -> Model:
    """The sum of (name, model, weight) triples, or an error that says why there is none.

    `report` is told of each model that has tags which the larger ones lack.
    """
    total = None
    parts: list[tuple[str, dict[str, float], Metadata]] = []
    listed: list[tuple[float, tuple[Lexicon, ...], dict[str, Floats]]] = []
    for name, model, weight in models:
        if not model.counted:
            raise HmmtagError("it holds probabilities, and only counts can be merged", name)
        if model.stop:
            raise HmmtagError("it has a `stop` table, which cannot be merged", name)
        if total is None:
            total, kind = Total(model), _kind(model)
        for ours, theirs in zip(_kind(model), kind, strict=True):
            if ours != theirs:
                raise HmmtagError(
                    f"it {ours}, but {parts[0][0]} {theirs}; they cannot be merged", name
                )
        total.add(model, weight)
        listed.append((model.emission.values.sum(), model.lexicons, model.trust))
        parts.append((name, dict(zip(model.tags, model.tag_totals(), strict=True)), model.metadata))
    if total is None:
        raise ValueError("there are no models to merge")
    largest_first = sorted(parts, key=lambda part: -sum(part[1].values()))
    check_tag_sets({name: tags for name, tags, _ in parts})
    known = set(largest_first[0][1])
    for name, tags, _ in largest_first:
        if new := sorted(tags.keys() - known):
            report(name, new)
            known.update(new)
    notes = [metadata for _, _, metadata in parts]
    merged = total.model(
        Metadata(
            "; ".join(dict.fromkeys(each.source for each in notes if each.source)),
            "; ".join(dict.fromkeys(each.terms for each in notes if each.terms)),
            tuple(dict(pair for each in notes for pair in each.meanings).items()),
            largest_first[0][2].temperature,
            tuple(dict(pair for each in notes for pair in each.universal).items()),
            tuple(dict.fromkeys(word for each in notes for word in each.abbreviations)),
        )
    )
    # Weights do not add up, so those that were learned from the most text hold.
    listed.sort(key=lambda each: -each[0])
    lexicons: dict[str, Lexicon] = {}
    for lexicon in (lexicon for _, own, _ in listed for lexicon in own):
        lexicons.setdefault(lexicon.words, lexicon)
    if len(lexicons) > MAX_LEXICONS:
        raise HmmtagError(f"there would be more than {MAX_LEXICONS} word lists, which is the limit")
    trust = next((trust for _, _, trust in listed if trust), {})
    return replace(merged, lexicons=tuple(lexicons.values()), trust=trust)


def _kind(model: Model) -> list[str]:
    return [
        "is a tagger" if model.task == "tag" else "is a segmenter",
        "has context tables" if model.context else "is plain",
        f"is smoothed with alpha {float(model.alpha)!r}".removesuffix(".0"),
        "has a closed vocabulary" if model.closed_vocabulary else "has an open vocabulary",
    ]


def _family(tags: Collection[str]) -> tuple[bool, bool]:
    """What a handful of tags can show of their set: whether it is universal, and its case."""
    return are_universal(tags), "".join(tags).isupper()


def check_tag_sets(counts: Mapping[str, Mapping[str, float]]) -> None:
    """Grow one tag set from the largest part, by each that mostly uses it. Refuse any left over."""
    parts = sorted(counts.items(), key=lambda part: -sum(part[1].values()))
    known, waiting = set(parts[0][1]), parts[1:]
    while waiting:
        strangers = []
        for name, tags in waiting:
            shared, size = sum(tags[tag] for tag in known & tags.keys()), sum(tags.values())
            if size < _ENOUGH_TO_COMPARE:
                fits = any(tag[0].isalpha() for tag in known & tags.keys()) or shared == size
                fits |= _family(tags) == _family(known)
            else:
                fits = shared >= size / 2
            if fits:
                known |= tags.keys()
            else:
                strangers.append((name, tags))
        if len(strangers) == len(waiting):
            name, tags = strangers[0]
            examples = ", ".join(sorted(tags.keys() - known, key=lambda tag: (-tags[tag], tag))[:3])
            fault = (
                f"its tag set ({examples}, ...) is not that of {parts[0][0]}; they cannot be merged"
            )
            raise HmmtagError(fault, name)
        waiting = strangers
