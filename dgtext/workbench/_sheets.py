"""A frame, a codebook or coded texts that the user gives the workbench, as changes to a project."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from dgtext.coding.themes._frame import pasted_frame, read_frame
from dgtext.coding.themes._parents import spelled_path
from dgtext.io.reading._cells import plain
from dgtext.project._codebook import Codebook
from dgtext.project._project import Project
from dgtext.project.edits._edit import SeveralEdits
from dgtext.project.edits._themes import TakeFrame
from dgtext.project.sheets._codebook_edits import with_codebook_rows
from dgtext.project.sheets._codebook_rows import read_codebook
from dgtext.project.sheets._coded import TakeCodedSheets
from dgtext.project.sheets._marks import read_coded_sheets
from dgtext.workbench._requests import SheetOptions


def change_by_sheet(path: Path, options: SheetOptions) -> Callable[[Project], Project]:
    """Return the change that an uploaded file asks for. It is read as the command reads it."""
    sheet = options.sheet.rpartition(":")[2].strip(' "')  # An error shows it after its file's name.
    name = f"{path}:{sheet}" if sheet else str(path)

    def changed(project: Project) -> Project:
        if options.kind == "codebook":
            return with_codebook_rows(project, read_codebook(name))
        if options.kind == "frame":
            return project.apply(TakeFrame(tuple(read_frame(name)), options.replaces))
        roles = project.columns.roles
        coded = TakeCodedSheets(read_coded_sheets(name, roles.texts, roles.shown))
        edits = (TakeFrame((), options.replaces), coded)
        return project.apply(SeveralEdits(edits, coded.label(project.codebook)))

    return changed


def paste_preview(codebook: Codebook, lines: str) -> dict[str, Any]:
    """Describe the themes of a pasted list, and name the listed ones that it lacks."""
    frame, known = pasted_frame(lines), {plain(name): name for name in codebook.groups}
    pasted = {plain(entry.theme.name) for entry in frame}
    return {
        "themes": [
            {
                "name": theme.name,
                "parent": spelled_path(parent),
                "description": theme.description,
                "isNew": plain(theme.name) not in known,
            }
            for theme, parent, _ in frame
        ],
        "others": [name for key, name in known.items() if key not in pasted],
    }
