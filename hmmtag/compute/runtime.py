"""Settings for a process that is hmmtag's own. The library never applies them to a caller's."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count

_blocks = count()
_tidy_ups: list[Callable[[], object]] = []


@contextmanager
def tidying(tidy_up: Callable[[], object]) -> Iterator[None]:
    """Like `finally`, but also if a signal ends the process."""
    _tidy_ups.append(tidy_up)
    try:
        yield
    finally:
        with suppress(OSError):
            tidy_up()
        _tidy_ups.remove(tidy_up)


def exit_on_signals() -> None:
    """End at once, quietly, with the status that a shell would report.

    An exception would not do: an import that it interrupts may swallow it, or raise another.
    """

    def stop(number: int, _: object) -> None:
        for tidy_up in _tidy_ups[::-1]:
            with suppress(OSError, RuntimeError):  # the signal may have come in mid-write
                tidy_up()
        os._exit(128 + number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, stop)


def tune_process() -> None:
    """Call this before numpy is imported."""
    # The matrices here are too small for threads, which take long to start and then spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading a corpus makes millions of objects and next to no cycles. Looking for them takes
    # 6% of training, and as much of tagging one sentence.
    gc.set_threshold(1_000_000)
    # Once glibc has freed a block this large, it reuses memory for arrays up to that size instead
    # of returning it to the system after every batch. The block's pages are never touched.
    # Bulk `segment` takes a tenth longer without this, and `tag` a fifth.
    bytes(31 << 20)


def settle_memory() -> None:
    """Call this after each block of a long run, to keep the process small."""
    if not (block := next(_blocks)):
        _lay_small_buffers()
    if block % 64 == 0:  # freed memory between the blocks that are in use adds up otherwise
        give_back_memory()


def _lay_small_buffers() -> None:
    import numpy as np

    # numpy keeps seven freed buffers of each size under 1 KB. Made as they are needed, they would
    # split up the free memory for ever, so they are made side by side now. Tagging 120 MB
    # peaks at 93 MB with this function, and at 131 MB without.
    buffers = [np.empty(size, np.uint8) for size in range(1024) for _ in range(7)]
    buffers.clear()


def give_back_memory() -> None:
    """Return what has been freed to the system. This is no setting, so the library may call it."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):  # only glibc has it
        ctypes.CDLL(None).malloc_trim(0)
