"""Texts that people have coded, beside a map's own texts or in spreadsheets, as judgements."""

import os
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._base import standing_judgements
from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._frame import read_frame
from dgtext.coding.themes._judgements import judged_cells, theme_names_in
from dgtext.io.reading._cells import plain
from dgtext.io.reading._spreadsheets import file_and_sheet
from dgtext.passages._digests import digests_of
from dgtext.project._codebook import Codebook, Judgement, judgement_of
from dgtext.project.edits._edit import Edit
from dgtext.project.sheets._marks import (
    CodedSheet,
    Marks,
    ThemeLookup,
    has_marks,
    marks_in,
    read_coded_sheets,
)


class TakeCodedSheets(Edit, frozen=True):
    """Record the coding of some sheets. If there is no theme yet, they name the themes too."""

    sheets: Sequence[CodedSheet]

    def changed(self, codebook: Codebook) -> Codebook:
        lookup = ThemeLookup(codebook, grows=not codebook.listed)
        sheets = [sheet for sheet in self.sheets if has_marks(sheet, lookup)] or self.sheets[:1]
        marked = [marks_in(sheet, lookup) for sheet in sheets]
        if lookup.grows:
            codebook = codebook.with_frame(read_frame(lookup.names))
            listed = ThemeLookup(codebook)  # Some of the names may have turned out to be parents.
            marked = (
                [marks_in(sheet, listed) for sheet in sheets] if any(codebook.parents) else marked
            )
        return codebook.with_judgements(j for own in marked for j in _judgements(own, codebook))

    def label(self, codebook: Codebook) -> str:
        return "the coded texts"


def given_themes(
    themes: Any, coded: Any, X: Any, texts: list[str], titles: Sequence[str]
) -> Codebook:
    """Read a map's parameter ``themes``, and what ``coded`` says of ``X`` or of other texts.

    ``titles`` are those of the columns that ``X`` came from.
    """
    codebook = Codebook() if themes is None else Codebook().with_frame(read_frame(themes))
    if isinstance(coded, str | os.PathLike):
        coded = TakeCodedSheets(read_coded_sheets(os.fspath(coded), titles))
    if coded is None or isinstance(coded, TakeCodedSheets):
        return coded.changed(codebook) if coded else codebook
    if themes is None:
        codebook = codebook.with_frame(read_frame(theme_names_in(coded)))
    cells = judged_cells(coded, [*codebook.groups], X, len(texts))
    rows = [i for i in np.flatnonzero(~np.isnan(cells).all(axis=1)) if texts[i].strip()]
    judgements = (judgement_of("text", codebook.listed, cells[i], wording=texts[i]) for i in rows)
    return codebook.with_judgements(judgements)


def _judgements(marks: Marks, codebook: Codebook) -> Iterator[Judgement]:
    """Yield one for each text and coder. Where one coder's copies of a text differ, most win."""
    sheet, ids = marks.sheet, [codebook.listed[theme] for theme in marks.themes]
    cells = marks.cells if marks.is_by_names else _with_blanks_as_no(marks.cells)
    if marks.is_by_names:  # A later sheet may have added names, which this one's texts lack.
        ids, n_more = [*codebook.listed], len(codebook.listed) - len(ids)
        cells = np.column_stack([cells, *[0 * cells[:, :1]] * n_more])
    is_coded, is_blank = ~np.isnan(cells).all(axis=1), [not t.strip() for t in sheet.texts]
    if len(lost := np.flatnonzero((cells == 1).any(axis=1) & is_blank)):
        message = f"Rows with a code and no text are left out, such as {sheet.places[lost[0]]}."
        warnings.warn(f"{message} If it is of the text above, write that in its row.", stacklevel=1)
    rows, digests = np.flatnonzero(is_coded & ~np.array(is_blank)), digests_of(sheet.texts)
    coders = pd.Series(_coders(sheet), dtype=object)[rows]
    for coder, own in coders.groupby(coders, sort=False).groups.items():
        standing = standing_judgements(digests[own], cells[own]).rows_of(digests, np.nan)
        for row in own[np.sort(np.unique(digests[own], return_index=True)[1])]:
            said = np.argwhere(marks.opinions[:, row].T)
            opinions = tuple((ids[i], OPINIONS[n]) for i, n in said if standing[row, i] == 1)
            about = {"wording": sheet.texts[row], "opinions": opinions, "coder": coder}
            yield judgement_of("text", ids, standing[row], **about)


def _coders(sheet: CodedSheet) -> list[str]:
    """Name each row's coder: by a column, or else by the sheet or the file."""
    path, title = file_and_sheet(sheet.name)
    spellings = {"": f"{Path(path).name}:{title}" if title else Path(path).name}
    return [spellings.setdefault(plain(coder), coder) for coder in sheet.coders]


def _with_blanks_as_no(cells: np.ndarray) -> np.ndarray:
    """Where nobody wrote a no, a text's marks are all of its themes."""
    if (cells == 0).any():
        return cells
    return np.where((cells == 1).any(axis=1, keepdims=True), cells == 1, np.nan)
