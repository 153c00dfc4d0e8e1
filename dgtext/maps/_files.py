"""A map from a file: a project, which is safe to open, or a pickle under a name that says so."""

import os
from pathlib import Path

from dgtext._legacy._archive import old_journal_draft, read_old_archive
from dgtext.io._drafts import FilePath
from dgtext.io._models import load_model, names_a_pickle
from dgtext.io._own_files import file_state, is_archive, journal_of
from dgtext.maps._corpus_map import CorpusMap, map_of
from dgtext.project._project import Project
from dgtext.project.storage._reading import format_of_archive, journal_draft, read_archive
from dgtext.project.storage._schema import FORMAT


def load(path: FilePath) -> CorpusMap:
    """Open a map that :meth:`CorpusMap.save`, ``dgtext map --save-model`` or the workbench wrote.

    A project file runs no code. A file whose name ends in ``.joblib``, ``.pkl`` or ``.pickle`` is
    a pickle, which does: open only those that you trust.
    """
    name, real = os.fspath(path), Path(os.path.expanduser(path)).resolve()
    if is_archive(Path(os.path.expanduser(path))) or not names_a_pickle(Path(name)):
        origin = real, file_state(real)
        return map_of(open_project(real, name), origin)
    found = load_model(name)
    if not isinstance(found, CorpusMap) or not hasattr(found, "topics_"):
        raise ValueError(f"{path} is not a fitted map. Make one with dgtext map --save-model.")
    return found


def open_project(path: Path, name: str) -> Project:
    """Read a project's file, with the edits that its journal still holds."""
    if not is_archive(path):
        raise ValueError(
            f"{name} is no dgtext project, or is damaged. If dgtext 0.3.0 or an earlier one saved "
            "it, it is a pickle, which runs code as it opens. If you trust it, end its name in "
            ".joblib."
        )
    is_new = format_of_archive(path, name) == FORMAT
    project = read_archive(path, name) if is_new else read_old_archive(path, name)
    if not (journal := journal_of(path)).exists():
        return project
    try:
        is_new = format_of_archive(journal, journal) == FORMAT
        read_draft = journal_draft if is_new else old_journal_draft
        draft = read_draft(project, path)
    except ValueError as error:
        raise ValueError(
            f"{str(error).rstrip('.')}. That file holds only the last few seconds of edits. Delete "
            f"it or move it away, and {name} opens without those."
        ) from None
    return project.changed_to(draft) if draft else project
