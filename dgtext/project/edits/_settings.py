"""The edit of the report's title, and of its columns' roles."""

from dataclasses import replace
from typing import TYPE_CHECKING

from dgtext.project._codebook import (
    Codebook,
    ProjectState,
)
from dgtext.project.edits._edit import Edit

if TYPE_CHECKING:
    from dgtext.project._project import Project


class SetRoles(Edit, tag="roles", frozen=True):
    """Choose the report's title, and the columns of its score, its date and its groups."""

    title: str = ""
    score: str = ""
    date: str = ""
    compare: str = ""

    def made(self, project: "Project") -> "Project":
        roles, label, date = project.columns.roles, self.score or None, self.date or None
        roles = replace(
            roles if label == roles.label else replace(roles, scale=None, missing=None),
            title=self.title.strip() or roles.title,
            label=label,
            date=date,
            compare=self.compare or None,
        )
        columns = replace(project.columns, roles=roles)
        columns.kept()  # It refuses a column that does not suit.
        return replace(project, columns=columns)

    def label(self, codebook: Codebook) -> str:
        return "the report's settings"

    def basis(self, state: ProjectState) -> object:
        return state.roles
