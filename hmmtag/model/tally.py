"""`Tally`: how often a treebank showed each row of some strings. docs/models.md has each one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmmtag.compute.arrays import Ints, group, offsets_of
from hmmtag.formats.sentences import numbered
from hmmtag.text.division import NONE as NONE

# Fields with few values come first, since a file does not repeat a row's leading fields.
FIELDS = {
    "chunks": ("following", "cuts", "chunk"),
    "spaces": ("joined", "left", "right", "before", "after"),
    "multiwords": ("token", "words", "last tag", "tag before"),
    "ends": ("ends", "pattern", "left tag", "right tag", "tag before", "left", "right"),
    "lemmas": ("tag", "label", "lemma", "word"),
    "neighbours": ("place", "label", "neighbour"),
}

Field = tuple[Sequence[str], Ints]  # some strings, and each row's index among them


class Tally(NamedTuple):
    names: list[str]
    rows: Ints  # (fields, rows) indices into `names`
    counts: Ints

    @classmethod
    def of(cls, *fields: Field, counts: Ints | None = None) -> "Tally":
        """The distinct rows, counted.

        >>> list(Tally.of((["a", "b"], np.array([1, 0, 1]))).items())
        [(('a',), 1), (('b',), 2)]
        """
        names, ids = numbered([name for names, _ in fields for name in names])
        firsts = offsets_of(np.array([len(names) for names, _ in fields]))
        rows = np.array([ids[first + own] for first, (_, own) in zip(firsts, fields, strict=False)])
        return cls(
            names, rows, np.ones(rows.shape[1], np.int64) if counts is None else counts
        )._summed()

    @classmethod
    def of_counter(cls, name: str, counter: Mapping[tuple[str, ...], int]) -> "Tally":
        fields = [numbered([row[at] for row in counter]) for at in range(len(FIELDS[name]))]
        return cls.of(*fields, counts=np.array(list(counter.values()), np.int64))

    @classmethod
    def total(cls, parts: Sequence["Tally"]) -> "Tally":
        names, ids = numbered([name for part in parts for name in part.names])
        firsts = offsets_of(np.array([len(part.names) for part in parts]))
        rows = np.hstack(
            [ids[first + part.rows] for first, part in zip(firsts, parts, strict=False)]
        )
        return cls(names, rows, np.concatenate([part.counts for part in parts]))._summed()

    def times(self, weight: int) -> "Tally":
        return self._replace(counts=self.counts * weight)

    def field(self, index: int) -> list[str]:
        return list(map(self.names.__getitem__, self.rows[index].tolist()))

    def items(self) -> Iterable[tuple[tuple[str, ...], int]]:
        rows = zip(*map(self.field, range(len(self.rows))), strict=True)
        return zip(rows, self.counts.tolist(), strict=True)

    def numbers(self, index: int, names: Sequence[str]) -> Ints:
        """Where each row's field stands in another list, counting from 1; or else 0."""
        number = {name: place for place, name in enumerate(names, 1)}
        found: Ints = np.array([number.get(name, 0) for name in self.names], np.int64)[
            self.rows[index]
        ]
        return found

    def settled(self) -> "Tally":
        """In the one order that its contents give: the most used names first, and rows sorted."""
        uses = np.bincount(self.rows.ravel(), minlength=len(self.names))
        order = np.array(sorted(uses.nonzero()[0].tolist(), key=self.names.__getitem__), np.int64)
        order = order[np.argsort(-uses[order], kind="stable")]
        new = np.zeros(len(self.names), np.int64)
        new[order] = np.arange(len(order))
        return Tally(
            [self.names[at] for at in order.tolist()], new[self.rows], self.counts
        )._summed()

    def _summed(self) -> "Tally":
        """Each row once and in order, unless its counts cancel."""
        keys: Ints = np.zeros(len(self.counts), np.int64)
        size = len(self.names) + 1
        for field in self.rows:
            if int(keys.max(initial=0)) * size >> 44:  # `group` is quickest with bits to spare
                keys = group(keys)[0]
            keys = keys * size + field
        groups, firsts = group(keys)
        counts = np.zeros(len(firsts), np.int64)
        np.add.at(counts, groups, self.counts)
        return Tally(self.names, self.rows[:, firsts[counts != 0]], counts[counts != 0])


def tally_of(tallies: Mapping[str, Tally], name: str) -> Tally:
    """One of a model's tallies. One that it lacks is empty."""
    return tallies[name] if name in tallies else Tally.of_counter(name, {})
