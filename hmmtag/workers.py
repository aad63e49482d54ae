"""Worker processes. They are spawned, never forked, and this process is one of them."""

import multiprocessing
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Generic, Self, TypeVar

from hmmtag.errors import HmmtagError
from hmmtag.runtime import tune_process

Item = TypeVar("Item")
Result = TypeVar("Result")


class Crew(Generic[Item, Result]):
    """Each worker has a thread here, which takes the next item whenever that worker is free.

    So this process keeps working while the others start, and nothing waits for a slow one.
    """

    def __init__(self, job: Callable[[Item], Result], size: int) -> None:
        self._job = job
        self._tasks: queue.SimpleQueue[tuple[Item, Future[Result]] | None] = queue.SimpleQueue()
        # Bounded, so that a slow reader downstream holds back the reading upstream.
        self._results: queue.Queue[Future[Result] | None] = queue.Queue(3 * size)
        context = multiprocessing.get_context("spawn")
        self._processes = []
        for _ in range(size - 1):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._processes.append(process)
            _in_background(lambda ours=ours: self._delegate(ours))  # type: ignore[misc]
        _in_background(lambda: self._work(job))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tasks.put(None)
        for process in self._processes:
            process.terminate()

    def map(self, items: Iterator[Item]) -> Iterator[Result]:
        """Items are read in a thread, so a result never waits for input that has yet to come."""
        _in_background(lambda: self._feed(items))
        while future := self._results.get():
            yield future.result()

    def _feed(self, items: Iterator[Item]) -> None:
        try:
            for item in items:
                future: Future[Result] = Future()
                self._results.put(future)
                self._tasks.put((item, future))
            self._results.put(None)
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        future: Future[Result] = Future()
        future.set_exception(error)
        self._results.put(future)

    def _work(self, job: Callable[[Item], Result]) -> None:
        while task := self._tasks.get():
            item, future = task
            try:
                future.set_result(job(item))
            except Exception as error:
                future.set_exception(error)
        self._tasks.put(None)  # for the next thread

    def _delegate(self, connection: Connection) -> None:
        def exchange(message: object) -> Result:
            try:
                connection.send(message)
                result: Result | Exception = connection.recv()
            except (EOFError, OSError):
                raise HmmtagError(
                    "a worker process died, perhaps out of memory; try -j 1"
                ) from None
            if isinstance(result, Exception):
                raise result
            return result

        try:
            exchange(self._job)
        except Exception as error:
            self._fail(error)
        else:
            self._work(exchange)


def _in_background(function: Callable[[], None]) -> None:
    threading.Thread(target=function, daemon=True).start()


def _serve(connection: Connection) -> None:
    """Receive the job, then items, until the main process closes the connection or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()
    with suppress(EOFError, OSError):
        job = None
        while True:
            try:
                message = connection.recv()
                job, result = (message, None) if job is None else (job, job(message))
            except (HmmtagError, MemoryError) as error:
                result = error
            connection.send(result)
