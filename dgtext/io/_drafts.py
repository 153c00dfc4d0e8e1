"""Writing files so that no other file is harmed, and a failure leaves the earlier one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

FilePath = str | os.PathLike[str]
_open_drafts: set[Path] = set()


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a draft with the same ending, which replaces ``path`` if the block ends well.

    A path that cannot be written fails on entry. The draft is made beside it, to take that
    folder's permissions.
    """
    target = _real(path)
    draft = target.with_name(f".dgtext-{secrets.token_hex(6)}{Path(path).suffix}")
    _open_drafts.add(draft)
    try:
        try:
            if target.exists() and not target.is_file():
                raise OSError(errno.EINVAL, "It is a folder or a device")
            if target.exists() and not os.access(target, os.W_OK):
                raise OSError(errno.EACCES, "It is read-only")
            draft.touch(exist_ok=False)
        except OSError as error:
            raise type(error)(f"Cannot write {path}: {error.strerror}.") from None
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()
        _open_drafts.discard(draft)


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
        links = (own for folder in folders for own in folder.rglob("*") if own.is_symlink())
        if target.exists() and any(target.is_relative_to(_real(link)) for link in links):
            raise ValueError(f"The input folder links to {path}; writing it would lose a file.")
        taken.append(target)
    return [stack.enter_context(replacing(path)) if path else None for path in outputs]


def _real(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _same(a: Path, b: Path) -> bool:
    return a == b or (a.exists() and b.exists() and a.samefile(b))
