"""Output files: checking their paths, and writing vectors batch by batch."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd

from dgtext._cells import as_text
from dgtext._files import replacing

SUFFIXES = (".npy", ".csv", ".parquet")


def drafts(stack: ExitStack, outputs: Sequence[str | None], inputs: Sequence[str | None]) -> list:
    """Open a draft for each output that is given. No output may overwrite another file in use."""
    taken = [Path(path).resolve() for path in inputs if path]
    for path in filter(None, outputs):
        if Path(path).resolve() in taken:
            raise ValueError(f"{path} is given twice; writing it would lose a file.")
        taken.append(Path(path).resolve())
    return [stack.enter_context(replacing(path)) if path else None for path in outputs]


def write_vectors(path: Path, batches: Iterator[pd.DataFrame]) -> None:
    """Write the batches one after another, in the format that the path's ending names."""
    {".npy": _write_npy, ".csv": _write_csv, ".parquet": _write_parquet}[path.suffix.lower()](
        path, batches
    )


def _write_npy(path: Path, batches: Iterator[pd.DataFrame]) -> None:
    # NumPy pads the header so that the number of rows can grow in place.
    n_rows = 0
    with path.open("wb") as file:
        for batch in batches:
            n_rows += len(batch)
            header = {"descr": "<f8", "fortran_order": False, "shape": (n_rows, batch.shape[1])}
            file.seek(0)
            np.lib.format.write_array_header_1_0(file, header)
            file.seek(0, 2)
            file.write(batch.to_numpy("<f8").tobytes())


def _write_csv(path: Path, batches: Iterator[pd.DataFrame]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for i, batch in enumerate(batches):
            texts = {name: batch[name].map(as_text) for name in batch.select_dtypes(exclude=float)}
            if texts and i == 0:
                file.write("\ufeff")  # Without this mark, Excel does not read UTF-8.
            batch = batch.assign(**texts)
            batch.to_csv(file, header=i == 0, index=False, lineterminator="\r\n")


def _write_parquet(path: Path, batches: Iterator[pd.DataFrame]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    tables = (pa.Table.from_pandas(batch, preserve_index=False) for batch in batches)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, use_dictionary=False) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
