"""Timing and peak memory. Import this first: it holds BLAS and OpenMP to one thread."""

import os

for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[_name] = "1"

import multiprocessing  # noqa: E402
import time  # noqa: E402
from concurrent.futures import ProcessPoolExecutor  # noqa: E402
from pathlib import Path  # noqa: E402

NEWSGROUPS = ["alt.atheism", "sci.space", "talk.religion.misc"]


def vector_file():
    return Path(os.environ["DGTEXT_DATA"], "word2vec-googlenews-44k.bin.gz")


def forget():
    """Empty dgtext's cache of SDP solutions."""
    from dgtext.geometry.liberti._sdp import clear_cache

    clear_cache()


def timed(function, repeats=1):
    """Return the least of the times in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        forget()
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def two_threads(job, repeats):
    """Return the best time of ``job(n_jobs=1)()`` over that of ``job(n_jobs=2)()``.

    The two take turns, so that a slow spell of the machine falls on both.
    """
    times = [[timed(job(n_jobs=n))[0] for n in (1, 2)] for _ in range(repeats)]
    one, two = map(min, zip(*times, strict=True))
    return one / two


def peak_mb():
    """Return this process's peak resident memory. Linux only."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def reset_peak():
    """Start the peak again from the memory now in use, and return that."""
    Path("/proc/self/clear_refs").write_text("5")
    return peak_mb()


def isolated(function, *arguments):
    """Call ``function`` in a new process, so that its memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
