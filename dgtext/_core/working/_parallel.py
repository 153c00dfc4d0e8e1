"""Work in chunks through joblib, with a progress bar."""

import gc
import sys
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from dgtext._core.working._interrupts import StoppableWork

T = TypeVar("T")
R = TypeVar("R")
_AHEAD = 3  # Jobs in hand for each worker, so that none waits for a slow one to be collected.
_QUICK_SWITCH = 5e-5  # Seconds.
_YOUNG_OBJECTS = 200_000  # More than a batch of texts makes.
_MOST_PROCESSES = 4  # Each takes its own half a gigabyte.
_WAVE = 8  # Chunks a worker, of which the last leaves the others idle for a moment.


def map_chunks(
    function: Callable[..., Collection[R]],
    items: Sequence[object] | np.ndarray,
    *shared: object,
    costs: ArrayLike,
    chunk_cost: float,
    n_jobs: int | None = None,
    progress: str | None = None,
    native: bool = True,
) -> list[R]:
    """Return one result per item, from calls of ``function(chunk_of_items, *shared)``.

    A chunk's ``costs`` add up to about ``chunk_cost``, or up to 16 times that in a large job,
    which bounds its working memory and keeps workers evenly loaded. The ``shared`` objects
    are arguments of their own, because joblib's Dask backend sends a large argument once.
    ``progress`` labels a bar on stderr. ``native`` work leaves the main thread, which then
    hears Ctrl-C; a user's own code stays where it was called.
    """
    costs = np.asarray(costs)
    chunk_cost = np.clip(costs.sum() / 64, chunk_cost, 16 * chunk_cost)
    chunks = [items[start:stop] for start, stop in spans(costs, chunk_cost)]
    if len(chunks) <= 1 and n_jobs is not None and effective_n_jobs(n_jobs) > 1:
        n_jobs = 1
    results: list[R] = []
    bar = tqdm(total=len(items), desc=progress) if progress else None
    with nullcontext() if bar is None else bar, StoppableWork() as work:
        call = partial(work.run, function) if native else function
        tasks = (delayed(call)(chunk, *shared) for chunk in chunks)
        for part in in_order(tasks, n_jobs, "threads", early=bool(progress)):
            results.extend(part)
            if bar is not None:
                bar.update(len(part))
    return results


def map_stream(
    function: Callable[..., R], chunks: Iterator[object], *shared: object, n_jobs: int | None
) -> Iterator[R]:
    """Yield ``function(chunk, *shared)`` for each chunk of a stream, in order.

    The stream is read in this thread, a few chunks a worker at a time. One chunk alone is
    computed here, as setting joblib up takes longer than a short text.
    """
    if len(wave := list(islice(chunks, 2))) < 2 or (workers := effective_n_jobs(n_jobs)) == 1:
        yield from (function(chunk, *shared) for chunk in chain(wave, chunks))
        return
    chunks = chain(wave, chunks)
    if getattr(get_active_backend(prefer="threads")[0], "uses_threads", False):
        # joblib polls for results, and would read the stream in another thread.
        yield from map_threads(lambda chunk: function(chunk, *shared), chunks, workers)
        return
    while wave := list(islice(chunks, _WAVE * workers)):
        tasks = (delayed(function)(chunk, *shared) for chunk in wave)
        yield from in_order(tasks, n_jobs, None, early=True)


def map_threads(function: Callable[[T], R], chunks: Iterator[T], n_jobs: int | None) -> Iterator[R]:
    """Yield ``function(chunk)`` for each chunk, in order, from threads of this process."""
    if len(head := list(islice(chunks, 2))) < 2 or (workers := effective_n_jobs(n_jobs)) == 1:
        yield from map(function, chain(head, chunks))
        return
    with ThreadPoolExecutor(workers) as pool:
        futures = (pool.submit(function, chunk) for chunk in chain(head, chunks))
        yield from (future.result() for future in ahead(futures, lambda: workers))


def map_processes(
    function: Callable[..., R], chunks: Iterable[object], *shared: object, n_jobs: int | None
) -> Iterator[R]:
    """Yield ``function(chunk, *shared)`` for each chunk, in order, from other processes.

    It is for plain Python, which threads do not speed up. The processes take a second to start.
    """
    if (workers := min(effective_n_jobs(n_jobs), _MOST_PROCESSES)) == 1:
        yield from (function(chunk, *shared) for chunk in chunks)
        return
    tasks = (delayed(_as_worker)(function, chunk, *shared) for chunk in chunks)
    with warnings.catch_warnings():  # joblib replaces a worker that has grown, and loses no work.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        yield from in_order(tasks, workers, "processes", early=True)


def _as_worker(function: Callable[..., R], *arguments: object) -> R:
    with seldom_collecting(), threadpool_limits(1):
        return function(*arguments)


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Spare the garbage collector: texts make many small objects, and none in a cycle."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], _YOUNG_OBJECTS), *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextmanager
def meanwhile(job: Callable[[], R], n_jobs: int | None) -> Iterator[Callable[[], R]]:
    """Run a compiled ``job`` beside the ``with`` block, and yield a function that gives its result.

    With one thread the job is done first. If the block ends early, the job is abandoned.
    """
    if effective_n_jobs(n_jobs) == 1:
        result = job()
        yield lambda: result
        return
    with ThreadPoolExecutor(1) as pool, StoppableWork() as work:
        yield pool.submit(work.run, job).result


@contextmanager
def meanwhile_in_python(job: Callable[[], object], n_jobs: int | None) -> Iterator[None]:
    """Run a ``job`` beside a block. One is plain Python, and one makes many short native calls.

    After each call its thread waits for Python's lock, so that is handed on sooner than usual.
    BLAS gets one thread, since its idle ones would keep the cores busy.
    """
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_QUICK_SWITCH)
    try:
        with threadpool_limits(1, "blas"), meanwhile(job, n_jobs) as result:
            yield
            result()
    finally:
        sys.setswitchinterval(interval)


def ahead(started: Iterable[R], workers: Callable[[], int]) -> Iterator[R]:
    """Yield jobs in order, with enough later ones drawn to keep the workers busy."""
    pending: deque[R] = deque()
    for job in started:
        pending.append(job)
        while len(pending) > _AHEAD * workers():
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def in_order(
    tasks: Iterable[object], n_jobs: int | None, prefer: str | None, early: bool
) -> Iterable[Any]:
    """Run joblib's ``tasks``. With ``early``, results come as they are ready, where they can."""
    try:
        parallel = Parallel(n_jobs, prefer=prefer, return_as="generator" if early else "list")
    except ValueError:  # The multiprocessing backend gives only lists.
        parallel = Parallel(n_jobs, prefer=prefer)
    return parallel(tasks)


def spans(costs: np.ndarray, chunk_cost: float) -> Iterator[tuple[int, int]]:
    """Cut a range into runs that cost at most ``chunk_cost``, or are of one item."""
    total = np.cumsum(costs, dtype=float)
    start = 0
    while start < len(total):
        budget = total[start] - costs[start] + chunk_cost
        stop = max(start + 1, int(np.searchsorted(total, budget, side="right")))
        yield start, stop
        start = stop
