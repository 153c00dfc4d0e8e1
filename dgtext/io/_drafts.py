"""Writing files so that no other file is harmed, and a failure leaves the earlier one whole."""

import errno
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from dgtext.io._own_files import (
    check_not_open,
    is_archive,
    is_replaceable,
    journal_of,
    locked,
    sign,
)

FilePath = str | os.PathLike[str]
_open_drafts: dict[Path, FilePath] = {}  # Each with the name of the file that it is to replace.
_scratch_locks: set[Path] = set()
_IN_USE = "in-use"
_reserved: set[Path] = set()  # Empty files that hold a name for an output.
_WAITS = 0.02, 0.05, 0.1, 0.3, 0.5, 1.0  # Seconds between the tries to replace a file.
_NOT_OURS = "It exists, and dgtext did not write it or it has been edited since"


class KeptElsewhere(OSError):
    """A finished draft could not replace its file, and has been kept under another name."""


@contextmanager
def replacing(
    path: FilePath, only_our_own: bool = False, keeps_spare: bool = True
) -> Iterator[Path]:
    """Yield a draft with the same ending, which replaces ``path`` if the block ends well.

    A path that cannot be written fails on entry. If it becomes so later, and it ``keeps_spare``,
    the draft is kept beside it, and the error says where. The draft is made in that folder, to take
    its permissions. With ``only_our_own``, a file of the user's cannot be written either.
    """
    target, name = _real(path), _open_drafts.get(Path(path), path)
    with ExitStack() as stack:
        try:
            draft = stack.enter_context(scratch_name(target.parent, Path(path).suffix))
            _begin(draft, target)
        except OSError as error:
            raise type(error)(f"Cannot write {name}: {error.strerror}.") from None
        _open_drafts[draft] = name
        stack.callback(_open_drafts.pop, draft)
        if only_our_own and not is_replaceable(target):
            raise FileExistsError(
                f"Cannot write {path}: {_NOT_OURS}. Choose another name, or delete that file."
            )
        problems = []
        try:
            with writing(draft):
                yield draft
        except KeptElsewhere as error:  # It is about another output; this one is finished too.
            problems.append(str(error))
        if problem := _finish(draft, target, only_our_own, keeps_spare):
            problems.append(problem)
        if problems:
            raise KeptElsewhere(" ".join(problems))


@contextmanager
def scratch_name(folder: Path, ending: str = "") -> Iterator[Path]:
    """Yield a name for a file or a folder that is removed after the block.

    It may hold the user's texts. So a lock beside it shows that it is in use, and the next process
    to come here removes what a killed one has left.
    """
    remove_abandoned(folder)
    lock = folder / f".dgtext-{secrets.token_hex(6)}{ending}.{_IN_USE}"
    _scratch_locks.add(lock)
    try:
        lock.touch(exist_ok=False)  # The lock's library would make a folder that is missing.
        with locked(lock):
            try:
                yield lock.with_suffix("")
            finally:
                _remove(lock.with_suffix(""))
    finally:
        _remove(lock)
        _scratch_locks.discard(lock)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield such a folder among the system's temporary files. Only this user can read it."""
    with scratch_name(Path(tempfile.gettempdir())) as folder:
        folder.mkdir(0o700)
        yield folder


def remove_abandoned(folder: Path) -> None:
    """Remove what ``scratch_name`` has named in a folder, if its process has ended."""
    for lock in {*folder.glob(f".dgtext-*.{_IN_USE}")} - _scratch_locks:
        with suppress(OSError):
            if lock.with_suffix("").exists():  # Otherwise its owner may be about to lock it.
                with locked(lock):
                    _remove(lock.with_suffix(""))
                _remove(lock)


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def free_name(path: Path) -> Iterator[Path]:
    """Yield ``path``, or that with a number if it is taken. No other run can then take the name."""
    reserved = _reserve(path)
    _reserved.add(reserved)
    try:
        yield reserved
    finally:
        _release(reserved)


@contextmanager
def writing(draft: Path) -> Iterator[None]:
    """Give an error of the disk, such as its being full, the name of the file being written."""
    try:
        yield
    except OSError as error:
        is_of_disk = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
        if not (error.errno and is_of_disk and error.filename in (None, str(draft))):
            raise
        name = os.fspath(_open_drafts.get(draft, draft))
        raise OSError(error.errno, os.strerror(error.errno), name) from None


def _begin(draft: Path, target: Path) -> None:
    """Make an empty draft, if the target can be written."""
    if target.exists():
        _check_writable(target)
    draft.touch(exist_ok=False)
    if target.exists():
        shutil.copymode(target, draft)


def _check_writable(target: Path) -> None:
    check_not_open(target)
    if not target.is_file():
        raise OSError(errno.EINVAL, "It is a folder or a device")
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    try:
        target.open("ab").close()
    except PermissionError:  # Windows locks a file that Excel has open.
        raise OSError(errno.EACCES, "Close the program that has it open") from None


def _finish(draft: Path, target: Path, only_our_own: bool, keeps_spare: bool) -> str | None:
    """Put the draft in the target's place. If that fails, keep it, and return what happened."""
    with draft.open("ab") as file:
        os.fsync(file.fileno())
    sign(draft)
    try:
        check_not_open(target)
        if only_our_own and not is_replaceable(target):  # It may have been edited during the work.
            raise OSError(errno.EEXIST, _NOT_OURS)
        _replace_patiently(draft, target)
    except OSError as error:
        if not keeps_spare:
            raise type(error)(f"Cannot write {_open_drafts[draft]}: {error.strerror}.") from None
        _replace_patiently(draft, spare := _reserve(target, skips_first=True))
        return f"Cannot write {_open_drafts[draft]}: {error.strerror}. The result is in {spare}."
    if (journal := journal_of(target)).is_file() and is_archive(journal):
        journal.unlink()  # Its edits were to the file that has been replaced.
    return None


def _replace_patiently(draft: Path, target: Path) -> None:
    """On Windows, a virus scanner or an indexer holds a file for a moment after it is written."""
    for wait in _WAITS:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(wait)
    return os.replace(draft, target)


def _reserve(path: Path, skips_first: bool = False) -> Path:
    """Make an empty file under the first free name of ``map.html``, ``map-2.html`` and so on."""
    for number in count(1 + skips_first):
        name = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
        try:
            name.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise type(error)(f"Cannot write {name}: {error.strerror}.") from None
        break
    return name


def _release(reserved: Path) -> None:
    """Remove a file that has held a name, unless an output has taken its place."""
    with suppress(OSError):
        if not reserved.stat().st_size:
            reserved.unlink()
    _reserved.discard(reserved)


def discard_drafts() -> None:
    """Remove every open draft, for a process that is about to end without unwinding."""
    for lock in list(_scratch_locks):
        _remove(lock.with_suffix(""))
        _remove(lock)
    for reserved in list(_reserved):
        _release(reserved)


def drafts(
    stack: ExitStack,
    outputs: Sequence[str | None],
    inputs: Sequence[str | None],
    updated: str | None = None,
) -> list:
    """Open a draft for each output that is given. None may be in use, or be the user's file.

    The output ``updated`` is exempt from that last rule, as it will hold all that it has now.
    """
    taken = [_real("/dev/stdin" if path == "-" else path) for path in inputs if path]
    for path in filter(None, outputs):
        target = _real(path)
        if any(_same(target, other) for other in taken):
            raise ValueError(f"{path} is given twice; writing it would lose a file. Rename it.")
        folders = [other for other in taken if other.is_dir()]
        if any(_same(parent, folder) for parent in target.parents for folder in folders):
            raise ValueError(
                f"{path} is inside the input folder, and the next run would read it as a text. "
                "Write it elsewhere."
            )
        links = (entry for folder in folders for entry in folder.rglob("*") if entry.is_symlink())
        if target.exists() and any(target.is_relative_to(_real(link)) for link in links):
            raise ValueError(f"The input folder links to {path}; writing it would lose a file.")
        taken.append(target)
    return [
        stack.enter_context(replacing(path, path != updated)) if path else None for path in outputs
    ]


def _real(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _same(a: Path, b: Path) -> bool:
    return a == b or (a.exists() and b.exists() and a.samefile(b))
