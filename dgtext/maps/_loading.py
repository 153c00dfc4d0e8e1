"""``dgtext.load``."""

import os
from pathlib import Path

from dgtext.io._drafts import FilePath
from dgtext.maps._corpus_map import CorpusMap, project_of, running_of, with_project
from dgtext.maps._project_file import read_map
from dgtext.maps.editing._journal import read_journal
from dgtext.maps.editing._recoding import Recoder


def load(path: FilePath) -> CorpusMap:
    """Open a map that :meth:`CorpusMap.save`, ``dgtext map --save-model`` or the workbench wrote.

    A project file runs no code. A file whose name ends in ``.joblib``, ``.pkl`` or ``.pickle`` is
    a pickle, which does: open only those that you trust.
    """
    found = read_map(os.fspath(path), CorpusMap)
    if not isinstance(found, CorpusMap) or not hasattr(found, "topics_"):
        raise ValueError(f"{path} is not a fitted map. Make one with dgtext map --save-model.")
    plan = read_journal(Path(os.path.expanduser(path)))
    if plan is None:
        return found
    return with_project(found, Recoder(project_of(found), running_of(found)).applied(plan))
