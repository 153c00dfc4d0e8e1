"""A whole fitted model in other processes: texts go out, and vectors come back."""

import gc
import pickle
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from typing import Protocol, TypeVar

import cloudpickle
import numpy as np
from joblib import effective_n_jobs
from sklearn.base import TransformerMixin

from dgtext._core._validation import as_table
from dgtext._core.working._parallel import ahead
from dgtext.streaming._receiving import receive, received

T = TypeVar("T")
_YOUNG_OBJECTS = 200_000  # More than a batch makes.
_Answer = tuple[np.ndarray, list[Warning | str]]


class Workers(Protocol):
    """Somewhere to send a batch of texts."""

    def submit(self, texts: list[str]) -> "Future[_Answer]":
        """Start on a batch."""

    def count(self) -> int:
        """Return how many batches can be worked on at once."""


def vectors_of(model: TransformerMixin, texts: list[str]) -> np.ndarray:
    """Return a model's output as a dense float64 table, with a row for each text."""
    table = as_table(model.transform(texts), len(texts), "The model")
    return table if isinstance(table, np.ndarray) else table.toarray()


def transform_in_order(
    workers: Workers, batches: Iterable[T], texts_of: Callable[[T], list[str]]
) -> Iterator[tuple[T, np.ndarray]]:
    """Yield each batch with its vectors. The stream is read only a little ahead."""
    started = ((batch, workers.submit(texts_of(batch))) for batch in batches)
    for batch, future in ahead(started, workers.count):
        table, messages = future.result()
        for message in messages:
            warnings.warn(message, stacklevel=1)
        yield batch, table


@contextmanager
def processes(model: TransformerMixin, n_jobs: int) -> Iterator[Workers]:
    """Start processes on this machine, each with the model."""
    import loky

    count = effective_n_jobs(n_jobs)
    pool = loky.ProcessPoolExecutor(
        count, initializer=receive, initargs=(cloudpickle.dumps(model),)
    )

    class Local:
        def submit(self, texts: list[str]) -> "Future[_Answer]":
            return pool.submit(_transform_received, texts)

        def count(self) -> int:
            return count

    try:
        yield Local()
        pool.shutdown()
    except loky.BrokenProcessPool as error:
        raise OSError(f"A worker has died, perhaps for lack of memory. {error}") from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def cluster(model: TransformerMixin, address: str) -> Iterator[Workers]:
    """Join a Dask cluster. It redoes the batches of a worker that is lost."""
    try:
        import distributed
    except ImportError as error:
        raise ImportError("A cluster needs the dask extra: pip install 'dgtext[dask]'") from error

    with distributed.Client(address, set_as_default=False) as client:
        # Made by a task, the model can be made again. Scattered, it would be lost with its worker.
        with warnings.catch_warnings(action="ignore"):  # Of its size.
            remote = client.submit(pickle.loads, cloudpickle.dumps(model), pure=False)

        class Remote:
            def submit(self, texts: list[str]) -> "Future[_Answer]":
                # Dask would search a list for the names of its tasks.
                return client.submit(_transform_packed, remote, pickle.dumps(texts), pure=False)

            def count(self) -> int:
                if not (threads := sum(client.nthreads().values())):
                    warnings.warn("The cluster has no worker; waiting for one.", stacklevel=1)
                return max(threads, 1)

        try:
            yield Remote()
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise OSError(f"The cluster gave up on a batch: {error}") from None


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Spare the garbage collector: a batch makes many small objects, and none in a cycle."""
    thresholds = gc.get_threshold()
    gc.set_threshold(max(thresholds[0], _YOUNG_OBJECTS), *thresholds[1:])
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class _Listener:
    """Collects a worker's warnings. Its threads share one filter, as Python has only one."""

    def __init__(self) -> None:
        self._lock, self._users, self._stack = threading.Lock(), 0, ExitStack()
        self._heard: list[warnings.WarningMessage] = []

    def transform(self, model: TransformerMixin, texts: list[str]) -> _Answer:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._heard = self._stack.enter_context(warnings.catch_warnings(record=True))
                self._stack.enter_context(seldom_collecting())
        try:
            table = vectors_of(model, texts)
        finally:
            with self._lock:
                messages = [self._heard.pop(0).message for _ in range(len(self._heard))]
                self._users -= 1
                if not self._users:
                    self._stack.close()
        return table, messages


_listener = _Listener()


def _transform_received(texts: list[str]) -> _Answer:
    return _listener.transform(received[0], texts)


def _transform_packed(model: TransformerMixin, texts: bytes) -> _Answer:
    return _listener.transform(model, pickle.loads(texts))
