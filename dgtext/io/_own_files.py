"""Which files dgtext may replace: those that it wrote, and that nobody has changed or is using.

A table has no place for a signature. So the last digits of a file's time of change are set to a
checksum of its bytes, which any edit breaks. Nothing about the file is kept anywhere else.

A project that is being changed has two files beside it: its lock, and a journal of its latest
edits. The system lifts the lock when its process ends, however it does.
"""

import errno
import json
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

HEADER = "dgtext.json"  # The first member of a project's archive.
_TENTH, _MICROSECOND = 10**8, 10**3  # Of a second, in nanoseconds.
_HEAD = 2**16  # Bytes.
_GZIP = 16 + zlib.MAX_WBITS
# Nobody edits a model as the commands compress it, so a copy of one is known by its start.
_MODEL = re.compile(rb"\x80.*dgtext", re.S)
_held: set[Path] = set()  # The projects that this process has open.


def sign(path: Path) -> None:
    """Mark a finished file as ours. Its time of change goes back by under a fifth of a second."""
    with suppress(OSError):  # The file is whole all the same.
        times = path.stat()
        tenth = (times.st_mtime_ns // _TENTH - 1) * _TENTH
        os.utime(path, ns=(times.st_atime_ns, tenth + _signature(path)))


def is_replaceable(path: Path) -> bool:
    """Tell whether nothing of the user's is lost if a file is replaced."""
    if not path.exists() or not path.stat().st_size:
        return True
    if is_archive(path):
        return not (journal_of(path).exists() or _is_edited(path))
    return path.stat().st_mtime_ns % _TENTH == _signature(path) or _is_model(path)


def is_archive(path: Path) -> bool:
    """Tell whether a file begins as a project does. Zip puts 30 bytes before a name."""
    with path.open("rb") as file:
        start = file.read(30 + len(HEADER))
    return start.startswith(b"PK") and start.endswith(HEADER.encode())


def _is_edited(path: Path) -> bool:
    with suppress(zipfile.BadZipFile, KeyError, ValueError), zipfile.ZipFile(path) as archive:
        return bool(json.loads(archive.read(HEADER))["edited"])
    return False


def _signature(path: Path) -> int:
    """Return whole microseconds, in nanoseconds. It is never 0, which a coarse clock would give."""
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**22):
            checksum = zlib.crc32(block, checksum)
    return (1 + checksum % (_TENTH // _MICROSECOND - 1)) * _MICROSECOND


def _is_model(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD)
    with suppress(zlib.error):
        return bool(_MODEL.match(zlib.decompressobj(_GZIP).decompress(head, _HEAD)))
    return False


def journal_of(project: Path) -> Path:
    """Return the file that holds the edits which the project's own file does not have yet."""
    return project.with_name(f"{project.name}.edits")


@contextmanager
def holding(project: Path) -> Iterator[None]:
    """Keep every other process from writing a project. ``project`` is its real path."""
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(_lock_file(project)))
        except OSError as error:
            raise type(error)(f"Cannot open {project.name}: {error.strerror}.") from None
        _held.add(project)
        stack.callback(_held.discard, project)
        yield


def check_not_open(project: Path) -> None:
    """Raise an error if another process has a project open."""
    if project not in _held and _lock_file(project).exists():
        with locked(_lock_file(project)):
            pass


def file_state(project: Path) -> tuple[object, ...]:
    """Return a value that differs once a project or its journal has been written."""
    found = (path.stat() for path in (project, journal_of(project)) if path.exists())
    return tuple((one.st_ino, one.st_size, one.st_mtime_ns) for one in found)


def _lock_file(project: Path) -> Path:
    return project.with_name(f".{project.name}.lock")


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Hold a lock, or raise BlockingIOError if another process holds it."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        reason = "Another dgtext has it open. Stop that workbench, or wait for that command"
        raise BlockingIOError(errno.EBUSY, reason) from None
    try:
        yield
    finally:
        lock.release()
