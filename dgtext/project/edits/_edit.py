"""One change to a project."""

from typing import TYPE_CHECKING

import msgspec

from dgtext.project._codebook import Codebook
from dgtext.project._history import ProjectState

if TYPE_CHECKING:
    from dgtext.project._project import Project

LONGEST_NAME = 200  # Characters.


class Edit(msgspec.Struct, frozen=True, kw_only=True):
    """One change. ``seen`` names the state that its maker was shown, if that may be out of date."""

    seen: str = ""

    def made(self, project: "Project") -> "Project":
        """Return a draft of the changed project."""
        return project.with_codebook(self.changed(project.codebook))

    def changed(self, codebook: Codebook) -> Codebook:
        """Return the changed codebook."""
        raise NotImplementedError

    def label(self, codebook: Codebook) -> str:
        """Say what it is, to follow the word "Undo"."""
        raise NotImplementedError

    def basis(self, state: ProjectState) -> object:
        """Return what it would overwrite. If that has changed since it was seen, it is refused."""
        return None


class SeveralEdits(Edit, frozen=True):
    """Some edits that are undone together."""

    edits: tuple[Edit, ...]
    name: str

    def made(self, project: "Project") -> "Project":
        for edit in self.edits:
            project = edit.made(project)
        return project

    def label(self, codebook: Codebook) -> str:
        return self.name
