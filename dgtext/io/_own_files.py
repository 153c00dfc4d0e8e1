"""Which files dgtext may replace: those that it wrote, and that nobody has changed since.

A table has no place for a signature. So the last digits of a file's time of change are set to a
checksum of its bytes, which any edit breaks. Nothing about the file is kept anywhere else.
"""

import json
import os
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from dgtext.io._open_projects import journal_of

HEADER = "dgtext.json"  # The first member of a project's archive.
EDITED = "edited"  # A field of it.
_TENTH, _MICROSECOND = 10**8, 10**3  # Of a second, in nanoseconds.
_HEAD = 2**16  # Bytes.
_GZIP = 16 + zlib.MAX_WBITS
# Nobody edits a model as the commands compress it, so a copy of one is known by its start.
_MODEL = re.compile(rb"\x80.*dgtext", re.S)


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
        return bool(json.loads(archive.read(HEADER))[EDITED])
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
