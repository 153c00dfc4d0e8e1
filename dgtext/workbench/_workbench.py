"""What every tab of the workbench shares: the file that is being read, the job, and the project."""

import os
import secrets
import shutil
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from dgtext._core.working._progress import tell_stage
from dgtext.io._drafts import free_name
from dgtext.io._models import names_a_pickle
from dgtext.io._own_files import is_archive
from dgtext.project._codebook import UndoStep
from dgtext.project._project import Project
from dgtext.project.sheets._codebook_edits import with_codebook_rows
from dgtext.project.sheets._codebook_rows import read_codebook
from dgtext.topics._discs import text_code
from dgtext.workbench._job import Cancelled, Job, noticing
from dgtext.workbench._open_project import OpenProject
from dgtext.workbench._requests import Choices, FileOptions
from dgtext.workbench._upload import Upload, map_upload, with_upload

_ENDING, _MOST_LISTED = ".dgtext", 12


class Workbench:
    """New projects go into ``folder``, and uploads into ``scratch``. ``explain`` words an error."""

    def __init__(
        self,
        folder: Path,
        scratch: Path,
        may_download: bool,
        explain: Callable[[BaseException | str], str],
    ) -> None:
        self.folder, self.scratch = folder, scratch
        self._may_download, self._explain = may_download, explain
        self._lock = threading.RLock()
        self._project: OpenProject | None = None
        self._upload: tuple[Upload, dict[str, Any]] | None = None  # With its preview.
        self._job: Job | None = None
        self._problem, self._notices = "", list[str]()

    @property
    def project(self) -> OpenProject:
        """The project that is open."""
        if not self._project:
            raise ValueError("No project is open.")
        return self._project

    def message(self, problem: BaseException | str) -> str:
        """Word a problem as the command line does. An upload goes by its own name."""
        message = self._explain(problem)
        folder = f"{self._upload[0].path.parent}{os.sep}" if self._upload else ""
        return message.replace(folder, "")

    def status(self) -> dict[str, Any]:
        """Say what there is to show."""
        job, project, upload = self._job, self._project, self._upload
        return {
            "problem": self._problem,
            "notices": self._notices,
            "upload": upload and upload[1],
            "job": job
            and {name: getattr(job, name) for name in ("stage", "done", "total", "draft")},
            "project": project
            and {
                "name": project.path.name,
                "version": project.view.version,
                "undo": _described(project.to_undo),
                "redo": _described(project.to_redo),
                "isReadOnly": project.is_read_only,
            },
            "projects": []
            if project
            else [{"id": key, "name": path.name} for key, path in self._listed().items()],
            "folder": str(self.folder),
        }

    def begin_with(self, path: Path) -> None:
        """Take the file that the command has named."""
        if names_a_pickle(path):
            raise ValueError(
                f"{path} is a pickle. Make a project of it with dgtext.load(...).save(...), under "
                f"a name that ends in {_ENDING}."
            )
        if _is_project(path):
            self._project = OpenProject(path)
        else:
            self._read(path, FileOptions())

    def receive(self, path: Path) -> None:
        """Take a file that has been uploaded. A project is kept in the folder, and opened."""
        if not _is_project(path):
            self._read(path, FileOptions())
        elif self._project:
            raise ValueError("That is a project. Close this one first, or add a file of texts.")
        else:
            self._start(partial(self._take_project, path))

    def read_again(self, options: FileOptions) -> None:
        """Read the file in another way."""
        self._read(self._uploaded.path, options)

    def start(self, choices: Choices) -> None:
        """Map the file, or add it to the project that is open."""
        if self._project:
            self._start(partial(self._change, partial(with_upload, self._uploaded, choices)))
        else:
            self._start(partial(self._make_project, self._uploaded, choices))

    def take_codebook(self, path: Path) -> None:
        """Apply a codebook that has been uploaded."""
        try:
            rows = read_codebook(path)
        except ValueError as error:
            raise ValueError(str(error).replace(f"{path.parent}{os.sep}", "")) from None
        self._start(partial(self._change, lambda project: with_codebook_rows(project, rows)))

    def edit(self, edits: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Make some edits. Say why any is refused, and which edit is now the last."""
        with noticing(notices := list[str]()):
            errors = self.project.edit(edits)
        self._notices = [*map(self.message, notices)] or self._notices
        reasons = [error and self.message(error) for error in errors]
        return {"errors": reasons, "undo": _described(self.project.to_undo)}

    def cancel(self) -> None:
        """Stop the job; or else put the file away."""
        with self._lock:
            if self._job:
                self._job.is_cancelled, self._job = True, None
            else:
                self._upload = None
            self._problem, self._notices = "", []

    def open(self, key: str) -> None:
        """Open one of the folder's projects, by its id in the status."""
        if self._project or (path := self._listed().get(key)) is None:
            raise ValueError("That project cannot be opened now. Load the page again.")
        self._start(lambda job: self._adopt(job, path))

    def close(self) -> None:
        """Close the project, if one is open."""
        self.cancel()
        with self._lock:
            project, self._project, self._upload = self._project, None, None
        if project:
            project.close()

    @property
    def _uploaded(self) -> Upload:
        if not self._upload:
            raise ValueError("Choose a file first.")
        return self._upload[0]

    def _listed(self) -> dict[str, Path]:
        paths = [path for path in self.folder.glob(f"[!.]*{_ENDING}") if path.is_file()]
        return {f"{text_code(path.name):08x}": path for path in sorted(paths)[:_MOST_LISTED]}

    def _read(self, path: Path, options: FileOptions) -> None:
        upload = Upload.read(path, options)
        preview = upload.preview() | {"version": secrets.token_hex(6)}
        with self._lock:
            self._check_idle()
            self._upload = upload, preview
            self._problem = self.message(upload.error) if upload.error else ""
            self._notices = [*map(self.message, upload.notices)]

    def _check_idle(self) -> None:
        if self._job:
            raise ValueError("The workbench is busy. Wait for it, or cancel.")

    def _start(self, work: Callable[[Job], None]) -> None:
        with self._lock:
            self._check_idle()
            self._job, self._problem = Job(work, self._end), ""
            self._job.thread.start()

    def _end(self, job: Job, error: BaseException | None) -> None:
        with self._lock:
            if job is not self._job:
                return
            problem = self.message(error) if error else ""
            self._problem = problem.replace(f"{self.folder}{os.sep}", "")
            if not error:
                self._notices, self._upload = [*map(self.message, job.notices)], None
            self._job = None

    def _change(self, changed: Callable[[Project], Project], job: Job) -> None:
        tell_stage("Coding the texts")
        self.project.change(changed, lambda: job.hear_stage("Saving the project"))

    def _make_project(self, upload: Upload, choices: Choices, job: Job) -> None:
        stem = upload.path.name.partition(".")[0]
        with free_name(self.folder / f"{stem}{_ENDING}") as path:
            self._adopt(job, path, map_upload(upload, choices, self._may_download, job))

    def _take_project(self, uploaded: Path, job: Job) -> None:
        with free_name(self.folder / f"{uploaded.stem}{_ENDING}") as path:
            shutil.copyfile(uploaded, path)
            try:
                self._adopt(job, path)
            except BaseException:
                path.unlink()
                raise

    def _adopt(self, job: Job, path: Path, fitted: Project | None = None) -> None:
        tell_stage("Writing the report")
        project = OpenProject(path, fitted)
        with self._lock:
            if job.is_cancelled:
                project.close()
                raise Cancelled
            self._project = project


def _is_project(path: Path) -> bool:
    return path.suffix.lower() == _ENDING or (not path.is_dir() and is_archive(path))


def _described(step: UndoStep | None) -> dict[str, Any] | None:
    return {"edit": step.number, "label": step.label} if step else None
