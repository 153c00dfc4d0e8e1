"""Writing files so that no other file is harmed, and a failure leaves the earlier one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

FilePath = str | os.PathLike[str]
_open_drafts: dict[Path, FilePath] = {}  # Each with the name of the file that it is to replace.


class KeptElsewhere(OSError):
    """A finished draft could not replace its file, and has been kept under another name."""


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a draft with the same ending, which replaces ``path`` if the block ends well.

    A path that cannot be written fails on entry. If it becomes so later, the draft is kept beside
    it, and the error says where. The draft is made in that folder, to take its permissions.
    """
    target = _real(path)
    draft = target.with_name(f".dgtext-{secrets.token_hex(6)}{Path(path).suffix}")
    _open_drafts[draft] = _open_drafts.get(Path(path), path)
    try:
        _begin(draft, target)
        problems = []
        try:
            with writing(draft):
                yield draft
        except KeptElsewhere as error:  # It is about another output; this one is finished too.
            problems.append(str(error))
        if problem := _finish(draft, target):
            problems.append(problem)
        if problems:
            raise KeptElsewhere(" ".join(problems))
    finally:
        with suppress(OSError):
            draft.unlink()
        del _open_drafts[draft]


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
    try:
        if target.exists():
            _check_writable(target)
        draft.touch(exist_ok=False)
    except OSError as error:
        raise type(error)(f"Cannot write {_open_drafts[draft]}: {error.strerror}.") from None
    if target.exists():
        shutil.copymode(target, draft)


def _check_writable(target: Path) -> None:
    if not target.is_file():
        raise OSError(errno.EINVAL, "It is a folder or a device")
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    try:
        target.open("ab").close()
    except PermissionError:  # Windows locks a file that Excel has open.
        raise OSError(errno.EACCES, "Close the program that has it open") from None


def _finish(draft: Path, target: Path) -> str | None:
    """Put the draft in the target's place. If that fails, keep it, and return what happened."""
    try:
        os.replace(draft, target)
    except OSError as error:
        names = (target.with_stem(f"{target.stem}-{number}") for number in count(2))
        spare = draft.rename(next(name for name in names if not os.path.lexists(name)))
        return f"Cannot write {_open_drafts[draft]}: {error.strerror}. The result is in {spare}."
    return None


def discard_drafts() -> None:
    """Remove every open draft, for a process that is about to end without unwinding."""
    for draft in list(_open_drafts):
        with suppress(OSError):
            draft.unlink()


def drafts(stack: ExitStack, outputs: Sequence[str | None], inputs: Sequence[str | None]) -> list:
    """Open a draft for each output that is given. None may be a file in use, by any name."""
    taken = [_real("/dev/stdin" if path == "-" else path) for path in inputs if path]
    for path in filter(None, outputs):
        target = _real(path)
        if any(_same(target, other) for other in taken):
            raise ValueError(f"{path} is given twice; writing it would lose a file.")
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
    return [stack.enter_context(replacing(path)) if path else None for path in outputs]


def _real(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _same(a: Path, b: Path) -> bool:
    return a == b or (a.exists() and b.exists() and a.samefile(b))
