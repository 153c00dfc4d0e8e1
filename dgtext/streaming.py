"""Batches of a stream, worked on here or on a Dask cluster. Their results come back in order."""

import pickle
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from sklearn.base import TransformerMixin

from dgtext._core._optional import require
from dgtext._core._validation import as_table
from dgtext._core.working._parallel import ahead, seldom_collecting
from dgtext.io._output import OutputRows, batch_of
from dgtext.io.reading._source import Record

R = TypeVar("R")
_BATCH_CHARACTERS, _RECORD_COST = 2_500_000, 50  # A record costs so much beyond its characters.
_BATCH_NUMBERS = 2_000_000
_TELLING = 2  # With no more rows than this, most may be zero by chance.


def record_batches(records: Iterable[Record], most: int) -> Iterator[list[Record]]:
    """Cut a stream into batches of up to ``most`` records, and of a bounded size."""
    batch, size = list[Record](), 0
    for record in records:
        batch.append(record)
        size += len(record.text) + _RECORD_COST
        if size >= _BATCH_CHARACTERS or len(batch) >= most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def worked_on(
    batches: Iterable[list[Record]],
    texts_of: Callable[[list[Record]], Any],
    work: Callable[[Any], R],
    scheduler: str | None,
) -> Generator[tuple[list[Record], R], None, None]:
    """Yield each batch with the result of ``work`` on its texts. The stream is read little ahead.

    With the address of a Dask ``scheduler``, its workers do that. It redoes a lost one's batches.
    """
    with seldom_collecting():
        if scheduler is None:
            yield from ((batch, work(texts_of(batch))) for batch in batches)
            return
        with _cluster(work, scheduler) as (submit, count_threads):
            started = ((batch, submit(texts_of(batch))) for batch in batches)
            for batch, future in ahead(started, count_threads):
                result, messages = future.result()
                for message in messages:
                    warnings.warn(message, stacklevel=1)
                yield batch, result


@contextmanager
def _cluster(
    work: Callable[[Any], object], address: str
) -> Iterator[tuple[Callable[[Any], Any], Callable[[], int]]]:
    """Yield a function that starts the work on some texts, and one that counts the threads."""
    distributed = require("distributed", "A cluster")
    cloudpickle = require("cloudpickle", "A cluster")

    def submit(texts: object) -> Any:
        # Dask would search a list for the names of its tasks.
        return client.submit(_work_on_packed, remote, pickle.dumps(texts), pure=False)

    def count_threads() -> int:
        if not (threads := sum(client.nthreads().values())):
            warnings.warn("The cluster has no worker; waiting for one.", stacklevel=1)
        return max(threads, 1)

    with distributed.Client(address, set_as_default=False) as client:
        # Made by a task, the model can be made again. Scattered, it would be lost with its worker.
        with warnings.catch_warnings(action="ignore"):  # Of its size.
            remote = client.submit(pickle.loads, cloudpickle.dumps(work), pure=False)
        try:
            yield submit, count_threads
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise OSError(f"The cluster gave up on a batch: {error}") from None


class _Listener:
    """Collects a worker's warnings. Its threads share one filter, as Python has only one."""

    def __init__(self) -> None:
        self._lock, self._users, self._stack = threading.Lock(), 0, ExitStack()
        self._heard: list[warnings.WarningMessage] = []

    def hearing(self, work: Callable[[Any], R], texts: object) -> tuple[R, list[Warning | str]]:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._heard = self._stack.enter_context(warnings.catch_warnings(record=True))
                self._stack.enter_context(seldom_collecting())
        try:
            result = work(texts)
        finally:
            with self._lock:
                messages = [self._heard.pop(0).message for _ in range(len(self._heard))]
                self._users -= 1
                if not self._users:
                    self._stack.close()
        return result, messages


def _work_on_packed(work: Callable[[Any], R], texts: bytes) -> tuple[R, list[Warning | str]]:
    return _listener.hearing(work, pickle.loads(texts))


def embedded(
    model: TransformerMixin,
    records: Iterable[Record],
    with_text: bool,
    scheduler: str | None,
    progress: Callable[[int], object],
) -> Generator[OutputRows, None, None]:
    """Yield the records' vectors in order. The first text goes alone, to learn the width."""
    rest = iter(records)
    first = [next(rest)]
    vectors = _vectors_of(model, _texts(first))
    batches = record_batches(rest, _BATCH_NUMBERS // vectors.shape[1])
    with closing(worked_on(batches, _texts, partial(_vectors_of, model), scheduler)) as tables:
        for batch, table in chain([(first, vectors)], tables):
            if len(batch) > _TELLING and table.any(axis=1).mean() < 0.5:
                warnings.warn(
                    "Most vectors are zero: their texts have too few known words.", stacklevel=1
                )
            progress(len(batch))
            yield batch_of(batch, table, with_text)


def _vectors_of(model: TransformerMixin, texts: list[str]) -> np.ndarray:
    """Return a model's output as a dense float64 table, with a row for each text."""
    table = as_table(model.transform(texts), len(texts), "The model")
    return table if isinstance(table, np.ndarray) else table.toarray()


def _texts(batch: list[Record]) -> list[str]:
    return [record.text for record in batch]


_listener = _Listener()
