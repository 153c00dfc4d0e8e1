"""The user's columns, which are shown beside the texts and never shape the map."""

from typing import Any, NamedTuple, Self

from dgtext.io._output import cell_as_text
from dgtext.maps.findings._columns import TypedColumn, typed_column
from dgtext.maps.findings._periods import Periods
from dgtext.maps.findings._trends import periods_of


class KeptColumns(NamedTuple):
    """Each column as it is typed and as it is read, and which two the findings are about."""

    cells: dict[str, list[str]]
    typed: dict[str, TypedColumn]
    label: str | None
    date: str | None
    periods: Periods | None  # Of the column ``date``.

    @classmethod
    def of(
        cls, columns: Any, n_texts: int, label: str | None = None, date: str | None = None
    ) -> Self:
        """Read a DataFrame, a named Series, a dict or None."""
        cells = _cells(columns, n_texts)
        for parameter, name in (("label", label), ("date", date)):
            if name is not None and name not in cells:
                raise ValueError(
                    f"{parameter} must be one of the columns {[*cells]}; got {name!r}."
                )
        typed = {name: typed_column(name, column) for name, column in cells.items()}
        return cls(cells, typed, label, date, None if date is None else periods_of(typed[date]))

    @property
    def score(self) -> TypedColumn | None:
        """The column ``label``."""
        return None if self.label is None else self.typed[self.label]


def _cells(columns: Any, n_texts: int) -> dict[str, list[str]]:
    if columns is None:
        return {}
    if hasattr(columns, "to_frame"):
        columns = columns.to_frame()
    if hasattr(columns, "items"):
        pairs = [*columns.items()]
    elif hasattr(columns, "get_columns"):  # polars.
        pairs = [(column.name, column) for column in columns.get_columns()]
    else:
        raise ValueError(f"columns must be a DataFrame or a dict; got {type(columns).__name__}.")
    cells = dict[str, list[str]]()
    for name, column in pairs:
        if str(name) in cells:
            raise ValueError(f"Two of the columns are named {name!r}.")
        if isinstance(column, str) or not hasattr(column, "__len__") or len(column) != n_texts:
            raise ValueError(
                f"The column {name!r} must have a value for each of {n_texts:,} texts."
            )
        cells[str(name)] = [*map(cell_as_text, column)]
    return cells
