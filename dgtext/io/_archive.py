"""Objects in a zip archive of JSON and arrays. Reading one runs no code from the file.

``objects.json`` holds one value. JSON's own kinds stand for themselves. Anything else is an object
with one key, which names its kind: a container, an array, or one of the classes or functions that
the caller allows. A function is only named, and never called.
An array is a ``.npy`` file of the archive.
"""

import json
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePath
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._core import _limits
from dgtext._core._saved import NewerRelease
from dgtext.io._own_files import EDITED, HEADER

FORMAT = 1
_Allowed = Callable[..., object]  # A class, or a function.
_OBJECTS = "objects.json"
_CONTAINERS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
_SMALL, _MOST_GROWTH = 2**26, 200  # An archive that unpacks to more than both is a bomb.


class Unsavable(ValueError):
    """An object is of a class that an archive may not hold."""


def write_archive(
    value: object, path: Path, classes: Iterable[_Allowed], is_edited: bool = False
) -> None:
    """Write a value. The same value gives the same bytes.

    ``is_edited`` says that it holds a person's work, which no new fit may replace.
    """
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps({"format": FORMAT, EDITED: is_edited}))
        packed = _Packer(archive, {*classes}).packed(value)
        archive.writestr(zipfile.ZipInfo(_OBJECTS), json.dumps(packed), zipfile.ZIP_DEFLATED, 1)


def read_archive(path: Path, classes: Iterable[_Allowed]) -> Any:
    """Read a value. Each member's checksum is checked as it is read."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive, path)
            if (version := json.loads(archive.read(HEADER))["format"]) > FORMAT:
                raise NewerRelease(f"It has format {version}, of a newer dgtext. Upgrade dgtext.")
            allowed = {kind.__name__: kind for kind in classes}
            return _Unpacker(archive, allowed).unpacked(json.loads(archive.read(_OBJECTS)))
    except (NewerRelease, _TooLarge) as error:
        raise ValueError(f"{path}: {error}") from None
    except Exception as error:  # Whatever a changed file holds, our classes may raise anything.
        if isinstance(error, OSError) and error.filename:
            raise
        raise ValueError(f"{path} is damaged: {type(error).__name__}: {error!s:.200}") from None


def archive_stamp(path: Path) -> tuple[int, int]:
    """Return two numbers that tell one archive from another, without reading it."""
    with zipfile.ZipFile(path) as archive:
        return archive.getinfo(_OBJECTS).CRC, path.stat().st_size


class _TooLarge(ValueError):
    pass


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    size = sum(member.file_size for member in archive.infolist())
    limit = min(_limits.PROJECT_BYTES, max(_SMALL, _MOST_GROWTH * path.stat().st_size))
    if size > limit:
        raise _TooLarge(
            f"It is too large: it unpacks to {size:,} bytes, and the limit is {limit:,}."
        )


class _Packer:
    def __init__(self, archive: zipfile.ZipFile, classes: set[_Allowed]) -> None:
        self._archive, self._classes = archive, classes
        self._numbers: dict[
            int, tuple[int, object]
        ] = {}  # Of the objects met, which it keeps alive.

    def packed(self, value: Any) -> object:
        if isinstance(value, np.generic) and not isinstance(value, str):
            return {"scalar": [value.dtype.str, value.item()]}
        if value is None or isinstance(value, str | int | float):
            return value
        if type(value) is list:
            return [*map(self.packed, value)]
        if isinstance(value, dict):
            return {"dict": [self.packed([*value]), self.packed([*value.values()])]}
        if type(value) in _CONTAINERS.values():
            items = [*value] if isinstance(value, tuple) else sorted(value)
            return {type(value).__name__: self.packed(items)}
        if isinstance(value, PurePath):
            return str(value)
        if isinstance(value, FunctionType) and value in self._classes:
            return {"function": value.__name__}
        if id(value) in self._numbers:
            return {"again": self._numbers[id(value)][0]}
        packed = self._packed_once(value)
        self._numbers[id(value)] = len(self._numbers), value
        return packed

    def _packed_once(self, value: Any) -> object:
        if isinstance(value, np.ndarray):
            if value.dtype == object:
                return {"objects": [value.shape, self.packed(value.ravel().tolist())]}
            name = f"arrays/{len(self._numbers)}.npy"
            with self._archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as file:
                np.save(file, value, allow_pickle=False)
            return {"array": name}
        if isinstance(value, pd.Index | pd.Series | pd.DataFrame):
            return {"pandas": self.packed(_pandas_parts(value))}
        if isinstance(value, np.random.RandomState):
            return {"generator": self.packed(value.get_state())}
        if isinstance(value, np.dtype) or any(
            value is kind for kind in (np.float32, np.float64, float)
        ):
            return {"dtype": np.dtype(value).str}
        if isinstance(value, sp.csr_array):
            return {"sparse": self.packed([(value.data, value.indices, value.indptr), value.shape])}
        if type(value) not in self._classes:
            raise Unsavable(f"a project file cannot hold a {type(value).__name__}")
        state = [*value] if isinstance(value, tuple) else value.__getstate__()
        return {type(value).__name__: self.packed(state)}


class _Unpacker:
    def __init__(self, archive: zipfile.ZipFile, classes: Mapping[str, Any]) -> None:
        self._archive, self._classes, self._met = archive, classes, list[object]()

    def unpacked(self, packed: Any) -> Any:
        if isinstance(packed, list):
            return [*map(self.unpacked, packed)]
        if not isinstance(packed, dict):
            return packed
        [(kind, content)] = packed.items()
        if kind == "again":
            return self._met[content]
        content = self.unpacked(content)
        if kind == "scalar":
            return np.array(content[1], content[0])[()]
        if kind == "function":
            return self._classes[content]
        if kind == "dict":
            return dict(zip(*content, strict=True))
        if kind in _CONTAINERS:
            return _CONTAINERS[kind](content)
        self._met.append(self._made(kind, content))
        return self._met[-1]

    def _made(self, kind: str, content: Any) -> object:
        if kind == "array":
            with self._archive.open(content) as file:
                array = np.load(file, allow_pickle=False)
                file.read()  # The checksum is checked at the member's end.
            return array
        if kind == "objects":
            return np.fromiter(content[1], object, len(content[1])).reshape(content[0])
        if kind == "pandas":
            return _pandas_object(*content)
        if kind == "generator":
            (generator := np.random.RandomState()).set_state(content)
            return generator
        if kind == "dtype":
            return np.dtype(content)
        if kind == "sparse":
            return sp.csr_array(*content)
        if issubclass(known := self._classes[kind], tuple):
            return known(*content)
        made: Any = object.__new__(known)
        made.__setstate__(content)
        return made


def _pandas_parts(value: "pd.Index | pd.Series | pd.DataFrame") -> list[object]:
    """Return a kind's name, and then the names and the values of its columns or levels."""
    if isinstance(value, pd.Index):
        levels = [value.get_level_values(i) for i in range(value.nlevels)]
        return ["Index", [*value.names], [*map(_level_parts, levels)]]
    frame = pd.DataFrame(value)
    cells = [[None if cell is pd.NA else cell for cell in column] for _, column in frame.items()]
    return [type(value).__name__, [frame.columns, frame.index], cells]


def _level_parts(level: "pd.Index") -> tuple[object, str]:
    """Times, periods and the like are saved as text, with the name of their type."""
    if isinstance(level.dtype, np.dtype):
        return level.to_numpy(), "object" if level.dtype == object else ""
    if isinstance(level.dtype, pd.CategoricalDtype):
        return _level_parts(level.astype(level.dtype.categories.dtype))
    return [None if pd.isna(label) else str(label) for label in level], str(level.dtype)


def _pandas_object(kind: str, names: list[Any], values: list[Any]) -> object:
    if kind == "Index":
        levels = [pd.Index(labels, dtype or None) for labels, dtype in values]
        return (
            pd.MultiIndex.from_arrays(levels, names=names)
            if levels[1:]
            else levels[0].rename(names[0])
        )
    frame = pd.DataFrame(values, *names, dtype=object).T
    return frame if kind == "DataFrame" else frame.iloc[:, 0]
