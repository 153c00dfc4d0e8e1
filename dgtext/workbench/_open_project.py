"""The project that the workbench has open. Every change is on disk before anyone can see it."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from dgtext.io._drafts import replacing
from dgtext.io._open_projects import holding, journal_of
from dgtext.maps._corpus_map import CorpusMap, project_of, running_of, with_project
from dgtext.maps._loading import load
from dgtext.maps._project import Project
from dgtext.maps._project_file import write_map
from dgtext.maps.editing._journal import write_journal
from dgtext.maps.editing._plan import Plan
from dgtext.maps.editing._recoding import Recoder
from dgtext.workbench._requests import Editing, Fields, edited
from dgtext.workbench._view import View

_IDLE = 2.0  # Seconds after the last edit, when the project's own file is brought up to date.


class _Step(NamedTuple):
    """The state before an edit."""

    label: str
    plan: Plan
    before_file: Project | None = None  # If the edit added a file.


class _Outdated(Exception):
    """An edit has come while the project was being written."""


class OpenProject:
    """Holds the file's lock until it is closed."""

    def __init__(self, path: Path, fitted: CorpusMap | None = None) -> None:
        """Open a project's file, or else write a map that has just been ``fitted`` into it."""
        self.path, self._steps = path.resolve(), list[_Step]()
        self._lock, self._timer = threading.RLock(), threading.Timer(0, int)
        with ExitStack() as stack:
            stack.enter_context(holding(self.path))
            self._map = fitted or load(path)
            self.running = running_of(self._map)._replace(n_jobs=-1, verbose=False)
            project = project_of(self._map)
            roles = project.roles._replace(title=project.roles.title or path.stem)
            recoder = Recoder(project._replace(roles=roles), self.running)
            self.view = View.of(recoder.project, recoder, self.running, None)
            if fitted or journal_of(self.path).exists():
                self._write_whole(self.view.project)
            self._held = stack.pop_all()
        threading.Thread(target=self._warm_up, daemon=True).start()

    @property
    def last_edit(self) -> str:
        """What undoing would take back."""
        return "".join(step.label for step in self._steps[-1:])

    def edit(self, requests: list[Fields]) -> list[ValueError | None]:
        """Make some edits in their order. Return the reason for each that is refused."""
        with self._lock:
            setting, plan = self.view.setting, self.view.plan
            steps, errors = list[_Step](), list[ValueError | None]()
            for fields in requests:
                try:
                    new, label = edited(
                        Editing(plan, setting.recoder, setting.on_page.sentences), fields
                    )
                except ValueError as error:
                    errors.append(error)
                    continue
                steps, errors, plan = [*steps, _Step(label, plan)], [*errors, None], new
            if steps:
                self._follow(plan)
                self._steps += steps
            return errors

    def undo(self, version: str) -> None:
        """Take back the last edit, if the browser has seen it."""
        with self._lock:
            if version != self.view.version:
                raise ValueError("The project has just changed in another tab. Look again first.")
            if not self._steps:
                raise ValueError("There is nothing to undo.")
            _, plan, before_file = self._steps[-1]
            if before_file:
                self._take_texts(before_file, lambda: None)
            else:
                self._follow(plan)
            self._steps.pop()

    def add_file(
        self, name: str, grow: Callable[[Project], Project], confirm: Callable[[], None]
    ) -> None:
        """Take in a later file. ``confirm`` is the last chance to stop, by raising."""
        with self._lock:
            before = self.view
            self._take_texts(grow(before.project)._replace(is_edited=True), confirm)
            self._steps.append(_Step(f"adding {name}", before.plan, before.project))
        threading.Thread(target=self._warm_up, daemon=True).start()

    def close(self) -> None:
        """Bring the project's own file up to date, and let go of it."""
        with self._held:
            self._timer.cancel()
            self._catch_up()

    def _follow(self, plan: Plan) -> None:
        recoder = self.view.setting.recoder
        view = View.of(recoder.applied(plan), recoder, self.running, self.view)
        if self.path.exists():
            write_journal(self.path, plan)
        else:  # Someone has moved it.
            self._write_whole(view.project)
        self.view = view
        self._timer.cancel()
        self._timer = threading.Timer(_IDLE, self._catch_up)
        self._timer.daemon = True
        self._timer.start()

    def _take_texts(self, project: Project, confirm: Callable[[], None]) -> None:
        recoder = Recoder(project, self.running)
        view = View.of(recoder.project, recoder, self.running, None)
        confirm()
        self._write_whole(view.project)
        self.view = view

    def _write_whole(self, project: Project) -> None:
        with replacing(self.path) as draft:
            write_map(with_project(self._map, project), draft, self.path, project.is_edited)

    def _catch_up(self) -> None:
        """Write the whole project while edits go on. If that fails, the journal stays."""
        view = self.view
        if not journal_of(self.path).exists():
            return
        with ExitStack() as stack, suppress(_Outdated, OSError), replacing(self.path) as draft:
            write_map(with_project(self._map, view.project), draft, self.path, is_edited=True)
            stack.enter_context(self._lock)  # It is held until the draft is in its place.
            if self.view is not view:
                raise _Outdated

    def _warm_up(self) -> None:
        with self._lock, suppress(ValueError, ImportError):  # The first edit will say why.
            self.view.setting.recoder.warm_up()
