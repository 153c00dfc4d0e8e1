"""What it takes to undo a project's latest edits."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from dgtext.project._codebook import Codebook, ThemeEntry, TopicEntry
from dgtext.reports._columns import Roles

_MOST_STEPS = 200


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

    def before(self, after: ProjectState) -> ProjectState:
        """Return the state before the edit, given the one after it."""
        book = after.codebook
        codebook = Codebook(
            book.themes if self.themes is None else self.themes,
            book.listed if self.listed is None else self.listed,
            book.topics if self.topics is None else self.topics,
            self.n_learned,
            book.judgements[: self.n_judgements],
        )
        return ProjectState(codebook, self.roles or after.roles, self.n_texts)


@dataclass(frozen=True)
class History:
    """The edits that can be undone, the latest last."""

    steps: tuple[UndoStep, ...] = ()
    n_edits: int = 0  # All that were ever made, undone or not.

    def with_step(self, label: str, before: ProjectState, after: ProjectState) -> Self:
        """Record an edit."""
        old, new = before.codebook, after.codebook
        step = UndoStep(
            self.n_edits + 1,
            label,
            before.n_texts,
            old.n_learned,
            len(old.judgements),
            None if old.themes == new.themes else old.themes,
            None if old.listed == new.listed else old.listed,
            None if old.topics == new.topics else old.topics,
            None if before.roles == after.roles else before.roles,
        )
        return replace(self, steps=(*self.steps, step)[-_MOST_STEPS:], n_edits=step.number)
