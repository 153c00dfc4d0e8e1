"""What every tab of the workbench shares: the file that is being read, the job, and the project."""

import os
import re
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from dgtext._core.working._progress import tell_stage
from dgtext.io._drafts import free_name
from dgtext.io._models import names_a_pickle
from dgtext.io._own_files import is_archive
from dgtext.llm._model import LanguageModel
from dgtext.llm._reading import read_by_model
from dgtext.project._history import UndoStep
from dgtext.project._project import Project
from dgtext.topics._discs import text_code
from dgtext.workbench._job import Cancelled, Job, noticing
from dgtext.workbench._open_project import OpenProject
from dgtext.workbench._requests import Choices, FileOptions, ModelChoice, SheetOptions
from dgtext.workbench._sheets import change_by_sheet, paste_preview
from dgtext.workbench._upload import Upload, map_upload, with_upload
from dgtext.workbench._wording import for_screens

_ENDING = ".dgtext"


class Workbench:
    """New projects go into ``folder``, and uploads into ``scratch``."""

    def __init__(self, folder: Path, scratch: Path, may_download: bool) -> None:
        self.folder, self.scratch, self._may_download = folder, scratch, may_download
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
        """Word a problem for the screens. An upload goes by its own name."""
        folder = re.escape(f"{self.scratch}{os.sep}") + rf"\w+{re.escape(os.sep)}"
        return re.sub(folder, "", for_screens(problem))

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

    def take_sheet(self, path: Path, options: SheetOptions) -> None:
        """Apply a frame, a codebook or some coded texts that have been uploaded."""
        self._start(partial(self._change, change_by_sheet(path, options)))

    def ask_model(self, choice: ModelChoice) -> None:
        """Let a language model read the project. Its address is not remembered."""
        name, url, language = choice.name.strip(), choice.url.strip(), choice.language or None
        model = LanguageModel(name, url, budget=choice.budget, language=language)
        self._start(partial(self._change, partial(read_by_model, model=model)))

    def preview(self, lines: str) -> dict[str, Any]:
        """Say what a pasted list holds, or what is wrong with it."""
        try:
            with noticing(notices := list[str]()):
                preview = paste_preview(self.project.view.project.codebook, lines)
        except ValueError as error:
            return {"themes": [], "others": [], "notes": [self.message(error)]}
        return preview | {"notes": [*map(self.message, notices)]}

    def edit(self, edits: Sequence[dict[str, Any]]) -> dict[str, Any]:
        """Make some edits. Say why any is refused, and which edit is now the last."""
        with noticing(notices := list[str]()):
            errors = self.project.edit(edits)
        self._notices = [*map(self.message, notices)] or self._notices
        reasons = [error and self.message(error) for error in errors]
        return {"errors": reasons, "undo": _described(self.project.to_undo)}

    def cancel(self, only_the_job: bool = False) -> None:
        """Stop the job; or else put the file away."""
        with self._lock:
            if self._job:
                self._job.is_cancelled, self._job = True, None
            elif not only_the_job:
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
        """List the folder's projects, the latest first. An empty file only reserves a name."""
        times = {}
        for path in self.folder.glob(f"[!.]*{_ENDING}"):
            with suppress(OSError):  # It may just have gone.
                if path.is_file() and (state := path.stat()).st_size:
                    times[path] = -state.st_mtime, path.name
        return {f"{text_code(p.name):08x}": p for p in sorted(times, key=times.__getitem__)}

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
        with self._new_project(stem) as path:  # A folder that cannot be written fails at once.
            self._adopt(job, path, map_upload(upload, choices, self._may_download, job))

    def _take_project(self, uploaded: Path, job: Job) -> None:
        with self._new_project(uploaded.stem) as path:
            shutil.copyfile(uploaded, path)
            self._adopt(job, path)

    @contextmanager
    def _new_project(self, stem: str) -> Iterator[Path]:
        """Yield a free name. If the work fails or is cancelled, nothing stays under it."""
        with free_name(self.folder / f"{stem}{_ENDING}") as path:
            try:
                yield path
            except BaseException:
                path.unlink(missing_ok=True)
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
