"""Writing a file so that a failure leaves the earlier one whole."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a draft with the same name, which replaces ``path`` if the block ends well.

    A path that cannot be written fails on entry.
    """
    target = Path(path).expanduser().resolve()
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "It is a folder or a device")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "It is read-only")
        folder = tempfile.TemporaryDirectory(prefix=".dgtext-", dir=target.parent)
    except OSError as error:
        raise type(error)(f"Cannot write {path}: {error.strerror}.") from None
    with folder:
        draft = Path(folder.name) / Path(path).name
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
