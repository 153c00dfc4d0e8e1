"""The two files beside a project that a workbench has open: its lock, and its latest edits.

The system lifts the lock when its process ends, however it does.
"""

import errno
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_held: set[Path] = set()  # The projects that this process has open.


def journal_of(project: Path) -> Path:
    """Return the file that holds the edits which the project's own file does not have yet."""
    return project.with_name(f"{project.name}.edits")


@contextmanager
def holding(project: Path) -> Iterator[None]:
    """Keep every other process from writing a project. ``project`` is its real path."""
    with ExitStack() as stack:
        try:
            stack.enter_context(_locked(project))
        except OSError as error:
            raise type(error)(f"Cannot open {project.name}: {error.strerror}.") from None
        _held.add(project)
        stack.callback(_held.discard, project)
        yield


def check_not_open(project: Path) -> None:
    """Raise an error if another process has a project open."""
    if project not in _held and _lock_file(project).exists():
        with _locked(project):
            pass


def _lock_file(project: Path) -> Path:
    return project.with_name(f".{project.name}.lock")


@contextmanager
def _locked(project: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(_lock_file(project), blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise OSError(errno.EBUSY, "A workbench has it open. Stop that dgtext open first") from None
    try:
        yield
    finally:
        lock.release()
