"""A project: a fitted map, the user's columns beside its texts, and what those columns are for."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext.io.reading._cells import plain
from dgtext.maps._fitted import FittedMap
from dgtext.passages._settings import Running
from dgtext.passages.preparing._answers import Answers
from dgtext.reports._kept import KeptColumns, Roles
from dgtext.topics.growing._known import known_rows, warn_of_known_rows


class Project(NamedTuple):
    """All that a project's file holds, but for the parameters of its map."""

    fitted: FittedMap
    columns: dict[str, list[str]]  # As they were typed.
    roles: Roles
    is_edited: bool = False  # Whether it holds work that a person has done in the workbench.

    def kept(self) -> KeptColumns:
        """Read the columns."""
        return KeptColumns.of(self.columns, len(self.fitted.topic_map.texts), self.roles)

    def cells(self, name: str | None) -> list[str] | None:
        """Return a column, however the letter case and the spaces of its name differ."""
        own = self._own_name(name or "")
        return self.columns.get(own)

    def with_cells(self, cells: Mapping[str, list[str]], rows: np.ndarray | None = None) -> Self:
        """Keep some columns, or some ``rows`` of them. They belong to the last of the texts."""
        n_texts = len(self.fitted.topic_map.texts)
        columns = {name: own + [""] * (n_texts - len(own)) for name, own in self.columns.items()}
        for name, given in cells.items():
            last, own = given if rows is None else [given[i] for i in rows], self._own_name(name)
            columns[own] = columns.get(own, [""] * n_texts)[: n_texts - len(last)] + last
        return self._replace(columns=columns)

    def with_roles(self, roles: Roles) -> Self:
        """Take the roles that are given, under the project's own names for their columns."""
        named = {
            role: self._own_name(name)
            for role in ("label", "date")
            if (name := getattr(roles, role))
        }
        given: dict[str, Any] = {role: value for role, value in roles._asdict().items() if value}
        return self._replace(roles=self.roles._replace(**{**given, **named}))

    def check_comparable(self, answers: Answers, n_questions: int) -> None:
        """Refuse a later file whose shares could not be set beside the project's."""
        if not any(map(str.strip, answers.texts)):
            raise ValueError(
                f"All {len(answers.texts):,} texts are blank, so there is nothing to map."
            )
        self.check_questions(n_questions)

    def check_questions(self, n_questions: int) -> None:
        """Refuse one column of texts if the project has several, and several if it has one."""
        questions = self.fitted.topic_map.sheet.questions
        asked = [] if questions is None else [*filter(None, dict.fromkeys(questions))]
        if (questions is None and n_questions > 1) or (len(asked) > 1 and n_questions == 1):
            had = f"the questions {asked!r:.300}" if asked else "one column of texts"
            raise ValueError(f"The map was fitted on {had}. Give `text` the same for this file.")

    def with_file(
        self, name: str, answers: Answers, cells: Mapping[str, list[str]], running: Running
    ) -> Self:
        """Add the rows of a later file that the project lacks. Its new subjects become topics."""
        texts = self.fitted.topic_map.texts
        if not len(new := np.flatnonzero(~known_rows(texts, answers.texts))):
            raise ValueError(f"{name}: the project has all of these texts already.")
        warn_of_known_rows(len(answers.texts), len(new))
        grown = self._replace(fitted=self.fitted.with_texts(answers.of_rows(new), None, running))
        roles = self.roles._replace(compare=None, latest_file=(name, len(texts)))
        return grown.with_cells(cells, new)._replace(roles=roles)

    def _own_name(self, name: str) -> str:
        alike = (own for own in self.columns if plain(own) == plain(name))
        return name if name in self.columns else next(alike, name)
