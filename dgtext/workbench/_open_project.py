"""The project that the workbench has open. Every change is on disk before anyone can see it."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from cachetools import LRUCache

from dgtext.io._drafts import remove_abandoned, replacing
from dgtext.io._own_files import holding, journal_of
from dgtext.maps._files import open_project
from dgtext.project._history import ProjectState, UndoStep
from dgtext.project._project import Project
from dgtext.project.edits._edit import Edit
from dgtext.project.edits._themes import AddTheme
from dgtext.project.storage._reading import format_of_archive
from dgtext.project.storage._schema import FORMAT
from dgtext.project.storage._writing import write_journal
from dgtext.workbench._requests import PageEdit, read_request
from dgtext.workbench._view import View

_IDLE = 2.0  # Seconds after the last edit, when the project's own file is brought up to date.
_MOST_REDOS, _MOST_SEEN = 20, 2000
_CHANGED = "That has been changed meanwhile, perhaps in another tab. Look at it again first."


class _Outdated(Exception):
    """An edit has come while the project was being written."""


class OpenProject:
    """Holds the file's lock until it is closed. One that cannot be written is open for reading."""

    def __init__(self, path: Path, fitted: Project | None = None) -> None:
        """Open a project's file, or else write a project that has just been ``fitted`` into it."""
        self.path, self._undone = path.resolve(), list[Project]()
        self._seen = LRUCache[str, ProjectState](_MOST_SEEN)  # By the versions that tabs were sent.
        self._lock, self._timer = threading.RLock(), threading.Timer(0, int)
        self._is_closed = threading.Event()
        is_writable = all(os.access(one, os.W_OK) for one in (self.path, self.path.parent))
        self.is_read_only = not (fitted or is_writable)
        with ExitStack() as stack:
            if not self.is_read_only:
                stack.enter_context(holding(self.path))
                remove_abandoned(self.path.parent)
            project = fitted or open_project(self.path, str(path))
            project = project.with_parameters(n_jobs=-1, verbose=False)
            project.passages.keeps_blocks = True
            roles = replace(project.columns.roles, title=project.columns.roles.title or path.stem)
            columns = replace(project.columns, roles=roles)
            self._show(View.of(replace(project, columns=columns), None))
            if fitted or (journal_of(self.path).exists() and not self.is_read_only):
                self._write_whole(self.view.project)
            self._held = stack.pop_all()
        self._warm_up()

    @property
    def to_undo(self) -> UndoStep | None:
        """The edit that undoing would take back."""
        return next(reversed(self.view.project.history.steps), None)

    @property
    def to_redo(self) -> UndoStep | None:
        """The edit that was last undone, unless another has been made since."""
        return next((project.history.steps[-1] for project in self._undone[-1:]), None)

    def edit(self, requests: Sequence[dict[str, Any]]) -> list[ValueError | None]:
        """Make some edits in their order. Return the reason for each that is refused."""
        with self._lock:
            draft, edits, errors = self.view.project, list[Edit](), list[ValueError | None]()
            for fields in requests:
                try:
                    edit = self._checked(read_request(fields, PageEdit), draft)  # type: ignore[arg-type]
                    draft, edits, errors = edit.made(draft), [*edits, edit], [*errors, None]
                except ValueError as error:
                    errors.append(error)
            if edits:
                self.change(lambda project: project.apply(*edits))
            return errors

    def change(
        self, changed: Callable[[Project], Project], confirm: Callable[[], None] = lambda: None
    ) -> None:
        """Make any change. ``confirm`` is the last chance to stop it, by raising."""
        with self._lock:
            self._take(changed, confirm)
            self._undone.clear()

    def undo(self, number: int) -> None:
        """Take back the last edit, if it is the one that the browser names."""
        with self._lock:
            if not self.to_undo or self.to_undo.number != number:
                raise ValueError("That is no longer the last edit. Another tab may have made one.")
            project = self.view.project
            self._take(Project.undo)
            self._undone = [*self._undone, project][-_MOST_REDOS:]

    def redo(self, number: int) -> None:
        """Make again the edit that was last undone, if it is the one that the browser names."""
        with self._lock:
            if not self.to_redo or self.to_redo.number != number:
                raise ValueError(
                    "That can no longer be done again. Another tab may have made an edit."
                )
            self._take(lambda _: self._undone[-1])
            self._undone.pop()

    def close(self) -> None:
        """Bring the project's own file up to date, and let go of it."""
        with self._held:
            self._is_closed.set()
            self._timer.cancel()
            self._catch_up()

    def _checked(self, edit: Edit, project: Project) -> Edit:
        """Refuse an edit that would overwrite what its maker has not seen."""
        seen = self._seen.get(edit.seen) if edit.seen else project.state
        if not seen or edit.basis(seen) != edit.basis(project.state):
            raise ValueError(_CHANGED)
        if not isinstance(edit, AddTheme):
            return edit
        on_page = self.view.setting.on_page.passages  # A large project's page holds only some.
        if not all(0 <= passage < len(on_page) for passage in edit.passages):
            raise ValueError("The project no longer has those texts. Load the page again.")
        return msgspec.structs.replace(edit, passages=tuple(on_page[[*edit.passages]].tolist()))

    def _take(
        self, changed: Callable[[Project], Project], confirm: Callable[[], None] = lambda: None
    ) -> None:
        if self.is_read_only:
            raise ValueError(
                f"{self.path.name} is read-only. To edit it, open a copy in a folder of yours."
            )
        before = self.view.project
        view = View.of(project := replace(changed(before), is_edited=True), self.view)
        confirm()
        has_same_texts = project.passages is before.passages
        has_same_texts &= project.topic_map is before.topic_map
        if (
            has_same_texts
            and self.path.exists()
            and format_of_archive(self.path, self.path) == FORMAT
        ):
            write_journal(project, self.path)
            self._timer.cancel()
            self._timer = threading.Timer(_IDLE, self._catch_up)
            self._timer.daemon = True
            self._timer.start()
        else:
            self._write_whole(project)
        self._show(view)
        if not has_same_texts:
            self._warm_up()

    def _show(self, view: View) -> None:
        self._seen[view.version], self.view = view.project.state, view

    def _write_whole(self, project: Project) -> None:
        with replacing(self.path, keeps_spare=False) as draft:
            project.with_parameters(n_jobs=None).save(draft)

    def _catch_up(self) -> None:
        """Write the whole project while edits go on. If that fails, the journal stays."""
        view = self.view
        if self.is_read_only or not journal_of(self.path).exists():
            return
        with (
            ExitStack() as stack,
            suppress(_Outdated, OSError),
            replacing(self.path, keeps_spare=False) as draft,
        ):
            view.project.with_parameters(n_jobs=None).save(draft)
            stack.enter_context(self._lock)  # It is held until the draft is in its place.
            if self.view is not view:
                raise _Outdated

    def _warm_up(self) -> None:
        """Work out in a thread what the first edits would else wait for.

        Opinions take longest, and no edit of a theme needs them. So they wait for an idle moment.
        """

        def work() -> None:
            with suppress(ValueError, ImportError):  # The first edit will say why.
                with self._lock:
                    for block in self.view.project.with_coder.passages.blocks():
                        _ = block.table.vectors, block.table.word_vectors
                if self._is_closed.wait(_IDLE):
                    return
                with self._lock:
                    project = self.view.project.with_coder
                assert project.coder
                coder = project.coder.with_corrected_opinions(project.codebook, project.passages)
                coder.code(project.passages)

        threading.Thread(target=work, daemon=True).start()
