"""A stream of records through a fitted model, in bounded batches."""

import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from itertools import chain

import numpy as np
from sklearn.base import TransformerMixin

from dgtext.io._output import OutputRows, batch_of
from dgtext.io.reading._source import Record
from dgtext.streaming._workers import Workers, seldom_collecting, transform_in_order, vectors_of

_BATCH_CHARACTERS, _BATCH_NUMBERS = 2_500_000, 2_000_000
_RECORD_COST = 50  # What a record costs beyond its characters.
_TELLING = 2  # With no more rows than this, most may be zero by chance.


def embedded(
    model: TransformerMixin,
    records: Iterable[Record],
    with_text: bool,
    workers: AbstractContextManager[Workers] | None,
    progress: Callable[[int], object],
) -> Generator[OutputRows, None, None]:
    """Yield the records' vectors in order. The first text goes alone, to learn the width."""
    rest = iter(records)
    first = [next(rest)]
    vectors = vectors_of(model, _texts(first))
    batches = _batches(rest, _BATCH_NUMBERS // vectors.shape[1])
    with ExitStack() as stack, seldom_collecting():
        tables: Iterator[tuple[list[Record], np.ndarray]]
        if workers is None:
            tables = ((batch, vectors_of(model, _texts(batch))) for batch in batches)
        else:
            tables = transform_in_order(stack.enter_context(workers), batches, _texts)
        for batch, table in chain([(first, vectors)], tables):
            if len(batch) > _TELLING and table.any(axis=1).mean() < 0.5:
                warnings.warn(
                    "Most vectors are zero: their texts have too few known words.", stacklevel=1
                )
            progress(len(batch))
            yield batch_of(batch, table, with_text)


def _batches(records: Iterator[Record], most: int) -> Iterator[list[Record]]:
    batch, size = list[Record](), 0
    for record in records:
        batch.append(record)
        size += len(record.text) + _RECORD_COST
        if size >= _BATCH_CHARACTERS or len(batch) >= most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _texts(batch: list[Record]) -> list[str]:
    return [record.text for record in batch]
