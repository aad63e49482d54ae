"""Doing one job for many items on several cores, with the results in order."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_DEFAULT_JOBS = 4


def ordered_map(
    job: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None,
    size_of: Callable[[Item], int],
    large: int,
) -> Iterator[Result]:
    """`map(job, items)`. Helpers start once the items' sizes add up to `large`.

    With no number of `jobs`, it uses the cores that this process may run on, up to four.
    """
    if jobs is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        jobs = min(cores or 1, MOST_DEFAULT_JOBS)
    items = iter(items)
    for item in items:
        large -= size_of(item)
        yield job(item)
        if large <= 0 and jobs > 1:
            from hmmtag.workers import Crew

            with Crew(job, jobs) as crew:
                yield from crew.map(items)
