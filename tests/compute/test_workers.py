import random
import time
from concurrent.futures import Future
from threading import Thread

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


class Snatcher:
    """A worker that takes a task from under the main process, just as that wakes to take it."""

    def send_all(self, job, tasks):
        while True:
            item, outcome = tasks.get()
            time.sleep(0.002)
            outcome.put(job(item))

    def receive_all(self):
        pass


def test_losing_a_task_to_a_worker_never_leaves_the_main_process_waiting():
    """It once waited past its timeout for another task, and none came until it gave a result."""
    rng, answered = random.Random(0), []

    def items():
        for item in range(100):
            time.sleep(rng.uniform(0, 0.001))
            yield item
            busy_until = time.perf_counter() + 0.002  # the waiting thread's timeout passes
            while time.perf_counter() < busy_until:
                pass
            while len(answered) <= item:  # as when the reader is held back
                time.sleep(0.001)

    within(20, lambda: answered.extend(share_out(abs, items(), [Snatcher(), Snatcher()])))
    assert answered == list(range(100))
