"""The edits of a project that can be undone, each with what it has changed."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from dgtext.project._codebook import Codebook, KeyPointEntry, ThemeEntry, TopicEntry
from dgtext.reports._columns import Roles

_MOST_STEPS = 200
# An undo step keeps these whole.
_EDITED = "themes", "listed", "topics", "key_points", "unquoted", "n_withdrawn"


class ProjectState(NamedTuple):
    """All of a project that an edit can change. The coding follows from it."""

    codebook: Codebook
    roles: Roles
    n_texts: int


@dataclass(frozen=True)
class UndoStep:
    """How a project was before one edit. What the edit left as it was is None."""

    number: int  # No other edit of the project has had it.
    label: str  # Such as "adding Noise".
    n_texts: int
    n_learned: int
    n_judgements: int
    themes: tuple[ThemeEntry, ...] | None = None
    listed: tuple[str, ...] | None = None
    topics: tuple[TopicEntry, ...] | None = None
    roles: Roles | None = None
    key_points: tuple[KeyPointEntry, ...] | None = None
    unquoted: tuple[str, ...] | None = None
    n_withdrawn: int | None = None

    def before(self, after: ProjectState) -> ProjectState:
        """Return the state before the edit, given the one after it."""
        kept = {name: part for name in _EDITED if (part := getattr(self, name)) is not None}
        judgements = after.codebook.judgements[: self.n_judgements]
        codebook = replace(after.codebook, n_learned=self.n_learned, judgements=judgements, **kept)
        return ProjectState(codebook, self.roles or after.roles, self.n_texts)


@dataclass(frozen=True)
class History:
    """The edits that can be undone, the latest last."""

    steps: tuple[UndoStep, ...] = ()
    n_edits: int = 0  # All that were ever made, undone or not.

    def with_step(self, label: str, before: ProjectState, after: ProjectState) -> Self:
        """Record an edit."""
        old, new = before.codebook, after.codebook
        changed = {
            name: getattr(old, name) for name in _EDITED if getattr(old, name) != getattr(new, name)
        }
        roles = None if before.roles == after.roles else before.roles
        counts = before.n_texts, old.n_learned, len(old.judgements)
        step = UndoStep(self.n_edits + 1, label, *counts, roles=roles, **changed)
        return replace(self, steps=(*self.steps, step)[-_MOST_STEPS:], n_edits=step.number)
