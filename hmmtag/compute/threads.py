"""A job on another core, while a model is compiled: numpy lets go of the interpreter as it works."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def meanwhile(
    job: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Callable[[], Result]:
    """Start a job in a thread. What is returned waits for its result, or raises its error.

    >>> meanwhile(sum, [1, 2, 3])()
    6
    """
    thread = ThreadPoolExecutor(1)
    future = thread.submit(job, *args, **kwargs)
    thread.shutdown(wait=False)
    return future.result
