"""Doing one job for many items on several cores, with the results in order."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Self, TypeVar

if TYPE_CHECKING:
    from hmmtag.compute.workers import Worker

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_DEFAULT_JOBS = 4


class Cores:
    """This process, and workers beside it once the input proves to be `large` bytes or more.

    With no number of `jobs`, there is one for each core that this process may use, up to four.
    If the input's `size` is known to be large, the workers start at once, while this process is
    still loading its model.
    """

    def __init__(self, jobs: int | None, large: int, size: int | None = None) -> None:
        if jobs is None:
            usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
            jobs = min(len(usable) if usable else os.cpu_count() or 1, MOST_DEFAULT_JOBS)
        self._helpers = jobs - 1 if size is None or size >= large else 0
        # A pipe that has brought this much is likely to bring as much again.
        self._proof = large // 4
        self._workers: list[Worker] = []
        if size is not None:
            self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.stop()

    def _start(self) -> None:
        if self._helpers:
            from hmmtag.compute.workers import Worker

            with suppress(OSError):  # at a limit on processes, say: then fewer do the work
                for _ in range(self._helpers):
                    self._workers.append(Worker())
            self._helpers = len(self._workers)

    def map(
        self, job: Callable[[Item], Result], items: Iterable[Item], size_of: Callable[[Item], int]
    ) -> Iterator[Result]:
        """`map(job, items)`, once. The job, the items and the results must pickle."""
        items, seen = iter(items), 0
        if not self._workers:
            for item in items:
                yield job(item)
                if self._helpers and (seen := seen + size_of(item)) >= self._proof:
                    self._start()
                if self._workers:
                    break
        if self._workers:
            from hmmtag.compute.workers import share_out

            yield from share_out(job, items, self._workers)
