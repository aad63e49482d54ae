"""A second core for compiling a model: numpy lets go of the interpreter as it works."""

from collections.abc import Callable
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


def meanwhile(job: Callable[..., Result], *arguments: object) -> Callable[[], Result]:
    """Start a job in a thread. What is returned waits for its result, or raises its error.

    An executor would refuse the job once the program's main thread has ended.

    >>> meanwhile(sum, [1, 2, 3])()
    6
    """
    results: list[Result] = []
    errors: list[Exception] = []

    def run() -> None:
        try:
            results.append(job(*arguments))
        except Exception as error:
            errors.append(error)

    def wait() -> Result:
        thread.join()
        if errors:
            raise errors[0]
        return results.pop()

    thread = Thread(target=run)
    thread.start()
    return wait
