import queue
import time
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread

import pytest

from hmmtag.compute.parallel import Cores
from hmmtag.compute.workers import share_out


def within(seconds, function):
    """Its result, from a thread that is left behind if it hangs."""
    result = Future()
    Thread(target=lambda: result.set_result(function()), daemon=True).start()
    return result.result(seconds)


def test_workers_and_this_process_share_the_items_and_keep_their_order():
    with Cores(3, large=0, size=0) as cores:
        items = range(-20_000, 0)
        assert within(60, lambda: list(cores.map(abs, items, abs))) == [-each for each in items]


@pytest.mark.parametrize("size", [None, 100])
def test_this_process_does_it_all_where_no_worker_can_start(size, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    with Cores(2, large=8, size=size) as cores:
        assert list(cores.map(abs, range(-5, 0), abs)) == [5, 4, 3, 2, 1]


class Rival:
    """A worker whose part the test plays."""

    def __init__(self):
        self.tasks = Future()

    def send_all(self, job, tasks):
        self.tasks.set_result(tasks)

    def receive_all(self):
        pass


def test_losing_a_task_to_a_worker_never_leaves_the_main_process_waiting():
    """It once waited past its timeout for another task, and none came until it gave a result."""
    rival, answered = Rival(), []

    def items():
        for first in range(0, 60, 4):
            held = []
            for item in range(first, first + 4):
                yield item  # its task wakes the main thread, if that is waiting for a held one
                with suppress(queue.Empty):
                    held.append(rival.tasks.result().get_nowait())
                # Keep the interpreter's lock from the main thread until its timeout has passed.
                busy_until = time.perf_counter() + 0.002
                while time.perf_counter() < busy_until:
                    pass
                time.sleep(0.0005)
            for taken, outcome in held:
                outcome.put(taken)
            while len(answered) <= item:  # as when the reader is held back
                time.sleep(0.001)

    within(20, lambda: answered.extend(share_out(abs, items(), [rival])))
    assert answered == list(range(60))
