"""The user's columns beside a project's texts, and the files that those came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from dgtext.io.reading._cells import plain
from dgtext.reports._columns import KeptColumns, Roles, compare_readings

Cells = Mapping[str, list[str]]  # Some columns by their names, as they were typed.


@dataclass(frozen=True)
class TakenFile:
    """A file that a project has taken in."""

    name: str
    start: int  # The position of its first text.


@dataclass(frozen=True, eq=False, repr=False)
class UserColumns:
    """Every column that came with the texts. The ``roles`` say which a report uses and shows."""

    n_texts: int
    cells: Cells = field(default_factory=dict)
    roles: Roles = field(default_factory=Roles)
    files: tuple[TakenFile, ...] = (TakenFile("", 0),)
    index: pd.Index | None = None  # The texts' own, if they came from pandas.

    @property
    def latest_file(self) -> TakenFile | None:
        """The last file that was added after the fit."""
        return self.files[-1] if self.files[1:] else None

    @property
    def file_starts(self) -> tuple[int, ...]:
        """The position of each file's first text."""
        return tuple(file.start for file in self.files)

    def days(self) -> np.ndarray | None:
        """Read the column of dates alone, if there is one."""
        if (date := self.roles.date) is None or date not in self.cells:
            return None
        return self.roles.reading.column(date, self.cells[date]).values

    def own_name(self, name: str) -> str:
        """Return the name of a column, however its letter case and its spaces were typed."""
        alike = (own for own in self.cells if plain(own) == plain(name))
        return name if name in self.cells else next(alike, name)

    def kept(self) -> KeptColumns:
        """Read the columns that have a role, or that are shown."""
        roles = self.roles
        compared = [name for name, _ in compare_readings(roles.compare or "")]
        names = [*roles.shown, roles.label, roles.date, roles.by, *compared]
        cells = {name: self.cells[name] for name in names if name and name in self.cells}
        return KeptColumns.of(cells, self.n_texts, roles)

    def with_cells(self, cells: Cells, given: Roles) -> Self:
        """Take some columns of the last texts, and the roles that are ``given`` for them."""
        columns = {name: own + [""] * (self.n_texts - len(own)) for name, own in self.cells.items()}
        for name, last in cells.items():
            earlier = columns.get(self.own_name(name), [""] * self.n_texts)
            columns[self.own_name(name)] = earlier[: self.n_texts - len(last)] + last
        shown = dict.fromkeys(map(self.own_name, (*self.roles.shown, *given.shown)))
        label, date, by = (
            name and self.own_name(name) for name in (given.label, given.date, given.by)
        )
        given = replace(given, label=label, date=date, by=by, shown=tuple(shown))
        return replace(self, cells=columns, roles=self.roles.with_given(given))

    def followed_by(self, later: "UserColumns") -> Self:
        """Add the rows of a later file. The report then compares that with the earlier ones."""
        grown = replace(
            self,
            n_texts=self.n_texts + later.n_texts,
            roles=replace(self.roles, compare=None, since=None),
            files=(*self.files, TakenFile(later.files[0].name, self.n_texts)),
            index=_joined_index(self.index, later.index),
        )
        return grown.with_cells(
            later.cells, replace(later.roles, title="", compare=None, since=None)
        )

    def of_rows(self, rows: list[int] | range) -> Self:
        """Return some of the rows, which are in order."""
        return replace(
            self,
            n_texts=len(rows),
            cells={name: [cells[row] for row in rows] for name, cells in self.cells.items()},
            files=tuple(file for file in self.files if file.start < len(rows)),
            index=None if self.index is None else self.index[[*rows]],
        )


def _joined_index(old: pd.Index | None, new: pd.Index | None) -> pd.Index | None:
    """Keep the users' index if both have one, and no label is in both. Else count the texts."""
    if old is None or new is None or old.intersection(new).size:
        return None
    return old.append(new)
