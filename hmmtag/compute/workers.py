"""Worker processes: new interpreters, never forks, that trade pickles with this one over pipes.

`ProcessPoolExecutor` in their place takes 30% more CPU time to segment 22 MB with two jobs. It
needs more interpreters, since this process cannot share its work, and one that is given the job as
it starts cannot start while the model is still loading.
"""

import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any, TypeVar

from hmmtag.compute.runtime import exit_on_signals, tune_process
from hmmtag.errors import HmmtagError

Item = TypeVar("Item")
Result = TypeVar("Result")

Outcome = queue.SimpleQueue[Any]  # gets one result, or one exception
# No SimpleQueue: with two takers, its `get` can miss its timeout and wait for ever.
Tasks = queue.Queue[tuple[Any, Outcome]]

_DIED = "a worker process died, perhaps for lack of memory; try -j 1"
_AHEAD = 2  # items that a worker holds, so that it never waits for the next
_PIPE_BYTES = 1 << 20
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; import hmmtag.compute.workers as w; w.serve()"


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._process.stdin and self._process.stdout
        self._sending, self._receiving = self._process.stdin, self._process.stdout
        with suppress(ImportError, AttributeError, OSError):  # only Linux can, and only so often
            import fcntl

            for pipe in (self._sending, self._receiving):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self._room = threading.Semaphore(0)
        self._awaited: queue.SimpleQueue[Outcome] = queue.SimpleQueue()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def send_all(self, job: Callable[[Any], Any], tasks: Tasks) -> None:
        """If the worker dies, `receive_all` says so."""
        with suppress(OSError):
            _send(self._sending, job)
        while self._room.acquire():
            item, outcome = tasks.get()
            self._awaited.put(outcome)
            with suppress(OSError):
                _send(self._sending, item)

    def receive_all(self) -> None:
        """The first answer says that the worker is ready. Only then is it given anything."""
        failure = self._receive()
        self._room.release(_AHEAD)
        while True:
            self._awaited.get().put(failure or self._receive())
            self._room.release()

    def _receive(self) -> Any:
        try:
            return pickle.load(self._receiving)
        except (EOFError, OSError, pickle.UnpicklingError):
            return HmmtagError(_DIED)


def share_out(
    job: Callable[[Item], Result], items: Iterator[Item], workers: list[Worker]
) -> Iterator[Result]:
    """`map(job, items)`. This process and each worker take the next item whenever they are free.

    Items are read in a thread, so a result never waits for input that has yet to come.
    """
    tasks: Tasks = queue.Queue()
    # Bounded, so that a slow reader downstream holds back the reading upstream.
    in_order: queue.Queue[Outcome | Exception | None] = queue.Queue(2 * _AHEAD * (len(workers) + 1))

    def read() -> None:
        try:
            for item in items:
                outcome: Outcome = queue.SimpleQueue()
                in_order.put(outcome)
                tasks.put((item, outcome))
            in_order.put(None)
        except Exception as error:
            in_order.put(error)

    for worker in workers:
        threading.Thread(target=worker.send_all, args=(job, tasks), daemon=True).start()
        threading.Thread(target=worker.receive_all, daemon=True).start()
    # The first stays here. If it is a file's one huge line, sending it would only copy it.
    first = list(islice(items, 1))
    threading.Thread(target=read, daemon=True).start()
    yield from map(job, first)
    del first
    while waiting := in_order.get():
        if isinstance(waiting, Exception):
            raise waiting
        while waiting.empty():
            try:
                item, outcome = tasks.get(timeout=0.001)
            except queue.Empty:
                continue
            outcome.put(_attempt(job, item))
        if isinstance(result := waiting.get(), Exception):
            raise result
        yield result


def _attempt(job: Callable[[Item], Result], item: Item) -> Result | Exception:
    try:
        return job(item)
    except (HmmtagError, MemoryError) as error:
        return error


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """A worker's life: the job, then items, until the main process closes the pipe or dies."""
    exit_on_signals()
    tune_process()
    import numpy  # noqa: F401 - while the main process is still getting the job ready

    with suppress(EOFError, OSError):
        job = pickle.load(sys.stdin.buffer)
        _send(sys.stdout.buffer, None)
        while True:
            _send(sys.stdout.buffer, _attempt(job, pickle.load(sys.stdin.buffer)))
