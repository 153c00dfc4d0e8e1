"""Format 1: a map's objects in a zip archive of JSON and arrays. Reading it runs no code.

``objects.json`` holds one value. JSON's own kinds stand for themselves. Anything else is an object
with one key, which names its kind: a container, an array, or one of the old classes or functions.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._legacy._classes import OLD_CLASSES
from dgtext._legacy._migration import migrated_map, with_plan
from dgtext.io._own_files import journal_of
from dgtext.project._project import Project
from dgtext.project.storage._zip import ArchiveReader, reading_archive

_OBJECTS = "objects.json"
_CONTAINERS = {kind.__name__: kind for kind in (tuple, set, frozenset)}


def read_old_archive(path: Path, name: object) -> Project:
    """Read a project."""
    with reading_archive(path, name) as reader:
        return migrated_map(vars(_Unpacker(reader).unpacked(reader.json(_OBJECTS, dict))))


def old_journal_draft(project: Project, path: Path) -> Project | None:
    """Return a draft of a project with its journal's edits, unless those are to another file."""
    with reading_archive(path, path) as reader:
        checksum = reader.archive.getinfo(_OBJECTS).CRC if reader.has(_OBJECTS) else None
    with reading_archive(journal_of(path), journal_of(path)) as reader:
        stamp, plan = _Unpacker(reader).unpacked(reader.json(_OBJECTS, dict))
        return with_plan(project, plan) if stamp == (checksum, path.stat().st_size) else None


class _Unpacker:
    def __init__(self, reader: ArchiveReader) -> None:
        self._reader, self._met = reader, list[object]()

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
            return OLD_CLASSES[content]
        if kind == "dict":
            return dict(zip(*content, strict=True))
        if kind in _CONTAINERS:
            return _CONTAINERS[kind](content)
        self._met.append(self._made(kind, content))
        return self._met[-1]

    def _made(self, kind: str, content: Any) -> object:
        if kind == "array":
            return self._reader.array(content)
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
        if issubclass(known := OLD_CLASSES[kind], tuple):
            return known(*content)
        made: Any = object.__new__(known)
        getattr(made, "__setstate__", vars(made).update)(content)
        return made


def _pandas_object(kind: str, names: list[Any], values: list[Any]) -> object:
    if kind != "Index":
        frame = pd.DataFrame(values, *names, dtype=object).T
        return frame if kind == "DataFrame" else frame.iloc[:, 0]
    levels = [pd.Index(labels, dtype or None) for labels, dtype in values]
    return (
        pd.MultiIndex.from_arrays(levels, names=names) if levels[1:] else levels[0].rename(names[0])
    )
