"""A stream of records through a fitted model, in bounded batches."""

import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import chain

import numpy as np
from sklearn.base import TransformerMixin

from dgtext._core._validation import as_table
from dgtext.io._output import OutputRows, batch_of
from dgtext.io.reading._source import Record
from dgtext.streaming._workers import record_batches, worked_on

_BATCH_NUMBERS = 2_000_000
_TELLING = 2  # With no more rows than this, most may be zero by chance.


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
