"""The edit of the report's title, and of its columns' roles."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from dgtext.project._codebook import Codebook
from dgtext.project._history import ProjectState
from dgtext.project.edits._edit import Edit
from dgtext.reports._columns import Roles

if TYPE_CHECKING:
    from dgtext.project._project import Project


# Each field of the edit, and the role that it sets.
_ROLES = {"score": "label"} | {
    name: name for name in ("title", "date", "compare", "by", "period", "since", "scale", "missing")
}


def typed_roles(roles: Roles) -> dict[str, str]:
    """Spell some roles as the fields of the edit."""
    given = {name: getattr(roles, role) for name, role in _ROLES.items()}
    return {
        name: ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value or "")
        for name, value in given.items()
    }


class SetRoles(Edit, tag="roles", frozen=True):
    """Choose the report's title, the columns that it goes by, and what it compares."""

    title: str = ""
    score: str = ""
    date: str = ""
    compare: str = ""
    by: str = ""
    period: str = ""
    since: str = ""
    scale: str = ""
    missing: str = ""

    def made(self, project: "Project") -> "Project":
        before, given = project.columns.roles, typed_roles(project.columns.roles)
        fields: dict[str, Any] = {
            _ROLES[name]: getattr(self, name) or None
            for name in _ROLES
            if getattr(self, name) != given[name]
        }
        if "label" in fields:  # How one column is read does not pass to another.
            fields = {"scale": None, "missing": None} | fields
        fields["title"] = self.title.strip() or before.title
        roles = replace(before, **fields)
        columns = replace(project.columns, roles=roles)
        columns.kept()  # It refuses a column that does not suit.
        return replace(project, columns=columns)

    def label(self, codebook: Codebook) -> str:
        return "the report's settings"

    def basis(self, state: ProjectState) -> object:
        return state.roles
