"""Timing commands and functions, alternately, and printing the results as Markdown."""

import os
import shlex
import statistics
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path

import psutil

RUNS = int(os.environ.get("RUNS", 5))
PEERS = Path(__file__).parent / "peers"
PYTHON = shlex.quote(sys.executable)
HMMTAG = shlex.quote(os.path.join(sysconfig.get_path("scripts"), "hmmtag"))


def peer(script, arguments):
    return f"{PYTHON} {shlex.quote(str(PEERS / script))} {arguments}"


def shell(command):
    done = subprocess.run(command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr.decode()}")


def seconds(*works, runs=RUNS, warm_up=True):
    """The median time of each shell command or function. They take turns, to share any noise."""
    times = [[] for _ in works]
    for _ in range(runs + warm_up):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            shell(work) if isinstance(work, str) else work()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[warm_up:]) for taken in times]


def peak_megabytes(command, measure="rss"):
    """The most that a command's processes hold at once. Under `pss`, a shared page counts once."""
    process = psutil.Popen(
        command, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    peak, read = (
        0,
        psutil.Process.memory_full_info if measure == "pss" else psutil.Process.memory_info,
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            everyone = [process, *process.children(recursive=True)]
            peak = max(peak, sum(getattr(read(each), measure) for each in everyone))
        time.sleep(0.002)
    if process.returncode:
        sys.exit(f"{command} failed")
    return peak / 1e6


def table(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def shown(time_taken):
    if time_taken < 0.001:
        return f"{time_taken * 1e6:.0f} µs"
    return f"{time_taken * 1000:.0f} ms" if time_taken < 0.3 else f"{time_taken:.2f} s"
