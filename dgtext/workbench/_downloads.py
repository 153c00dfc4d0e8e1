"""The files that the workbench hands to the browser."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from dgtext.maps.codebook._table import codebook_table
from dgtext.reports._page import page
from dgtext.reports.files._slides import write_slides
from dgtext.reports.files._tables import write_codebook, write_report_workbook
from dgtext.workbench._view import View


def _page(path: Path, view: View) -> None:
    path.write_bytes(page(view.results, view.setting.kept, view.report).encode())


def _slides(path: Path, view: View) -> None:
    write_slides(path, view.report, view.project.roles.title)


def _workbook(path: Path, view: View) -> None:
    numbers = np.arange(len(view.results.texts))
    write_report_workbook(path, view.results, view.setting.kept, view.report, numbers)


def _codebook(path: Path, view: View) -> None:
    write_codebook(path, codebook_table(view.project.fitted))


# For each kind: how its file's name ends, and what writes it.
_KINDS: dict[str, tuple[str, Callable[[Path, View], None]]] = {
    "page": (".html", _page),
    "slides": (".pptx", _slides),
    "workbook": (" report.xlsx", _workbook),
    "codebook": (" codebook.xlsx", _codebook),
}


def download(kind: str, view: View, stem: str) -> tuple[str, bytes]:
    """Return the name and the content of a file."""
    if kind not in _KINDS:
        raise ValueError(f"There is no download {kind!r:.40}.")
    ending, write = _KINDS[kind]
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, kind + ending), view)
        return stem + ending, path.read_bytes()
