"""Settings for a process that is hmmtag's own. The library never applies them to a caller's."""

import gc
import os
from functools import cache


def tune_process() -> None:
    """Call this before numpy is imported."""
    # The matrices here are too small for threads, which take long to start and then spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading a corpus makes millions of objects and next to no cycles.
    gc.set_threshold(1_000_000)
    # Once glibc has freed a block this large, it reuses memory for arrays up to that size instead
    # of returning it to the system after every batch. The block's pages are never touched.
    bytes(31 << 20)


@cache
def prepare_for_bulk() -> None:
    """numpy keeps seven freed buffers of each size under 1 KB. This makes them side by side.

    Made as they are needed, they split up the free memory, and the process grows with its input.
    """
    import numpy as np

    buffers = [np.empty(size, np.uint8) for size in range(1024) for _ in range(7)]
    buffers.clear()
