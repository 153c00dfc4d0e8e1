"""A zip archive of JSON and arrays. The same content gives the same bytes, and none is code."""

import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from dgtext._core import _limits
from dgtext._core._saved import NewerRelease

T = TypeVar("T")
_SMALL, _MOST_GROWTH = 2**26, 200  # An archive that unpacks to more than both is a bomb.


class ArchiveWriter(NamedTuple):
    """Writes the members of an open archive."""

    archive: zipfile.ZipFile

    def json(self, name: str, value: object) -> None:
        """Write one value, which is made of the schema's types."""
        self.lines(name, [value])

    def lines(self, name: str, values: Iterable[object]) -> None:
        """Write a value on each line. Half of a surrogate pair is written as JSON escapes it."""
        lines = (json.dumps(msgspec.to_builtins(value), ensure_ascii=False) for value in values)
        self._write(name, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))

    def array(self, name: str, array: np.ndarray) -> None:
        """Write one array."""
        np.save(content := BytesIO(), array, allow_pickle=False)
        self._write(name, content.getbuffer(), is_compressed=array.dtype.kind not in "fu")

    def table(self, name: str, columns: Mapping[str, np.ndarray]) -> None:
        """Write some arrays as ``np.savez`` does, but with no time in the file."""
        with zipfile.ZipFile(content := BytesIO(), "w") as inner:
            for title, column in columns.items():
                ArchiveWriter(inner).array(f"{title}.npy", column)
        self._write(name, content.getbuffer(), is_compressed=False)

    def _write(self, name: str, content: Any, is_compressed: bool = True) -> None:
        method = zipfile.ZIP_DEFLATED if is_compressed else zipfile.ZIP_STORED
        self.archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=1)


class ArchiveReader(NamedTuple):
    """Reads the members of an open archive. Each one's checksum is checked as it is read."""

    archive: zipfile.ZipFile

    def has(self, name: str) -> bool:
        """Tell whether there is a member of that name."""
        return name in self.archive.namelist()

    def json(self, name: str, kind: type[T]) -> T:
        """Read one value, and check it against its type in the schema."""
        return msgspec.convert(json.loads(self.archive.read(name)), kind)

    def lines(self, name: str, kind: type[T]) -> list[T]:
        """Read a value from each line."""
        values = [*map(json.loads, self.archive.read(name).splitlines())]
        return msgspec.convert(values, list[kind])  # type: ignore[valid-type]

    def array(self, name: str) -> Any:
        """Read an array, or a table of arrays."""
        return np.load(BytesIO(self.archive.read(name)), allow_pickle=False)


@contextmanager
def reading_archive(file: Path | IO[bytes], name: object) -> Iterator[ArchiveReader]:
    """Open an archive. Whatever goes wrong in the block is taken for damage to the file."""
    try:
        with zipfile.ZipFile(file) as archive:
            _check_size(archive)
            yield ArchiveReader(archive)
    except (NewerRelease, _TooLarge) as error:
        raise ValueError(f"{name}: {error}") from None
    except Exception as error:  # A changed file may make any of our code raise anything.
        if isinstance(error, OSError) and error.filename:
            raise
        raise ValueError(f"{name} is damaged: {type(error).__name__}: {error!s:.200}") from None


def archive_checksum(path: Path) -> int:
    """Return a number that tells one archive from another, without reading its members."""
    with reading_archive(path, path) as reader:
        return zlib.crc32(repr([member.CRC for member in reader.archive.infolist()]).encode())


class _TooLarge(ValueError):
    pass


def _check_size(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    size, packed = sum(one.file_size for one in members), sum(one.compress_size for one in members)
    if size > (limit := min(_limits.PROJECT_BYTES, max(_SMALL, _MOST_GROWTH * packed))):
        raise _TooLarge(
            f"It is too large: it unpacks to {size:,} bytes, and the limit is {limit:,}."
        )
