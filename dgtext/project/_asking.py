"""Which passages a person should review next, and which texts they should check."""

from typing import TYPE_CHECKING

import numpy as np

from dgtext.coding.themes._review import Doubts, count_near
from dgtext.findings._shares import sample_order
from dgtext.passages._passages import Passages
from dgtext.passages._table import PassageTable
from dgtext.project._codebook import Codebook, ThemeEntry
from dgtext.project._coder import Coder, judged_passage_cells
from dgtext.project._reporting import checked_table, counted_checks

if TYPE_CHECKING:
    from dgtext.project._project import Project

_MOST_CANDIDATES = 10_000


def passages_to_review(project: "Project", themes: list[ThemeEntry], count: int) -> list[int]:
    """Return the positions of the passages that are most worth judging for some themes.

    First come those whose answer a split has outdated, and then those nearest to a boundary.
    """
    outdated, wordings = _outdated_passages(project.codebook, themes), project.passages.wordings
    firsts = {wordings[i]: i for i in reversed(range(len(wordings))) if wordings[i] in outdated}
    positions = [*sorted(firsts.values()), *_doubtful_passages(project, themes, count).tolist()]
    return [*dict.fromkeys(positions)][:count]


def texts_to_review(
    project: "Project", passages: Passages, is_open: np.ndarray, count: int
) -> np.ndarray:
    """Return the rows of the open texts that are most worth judging, as ``to_review`` does."""
    assert project.coder
    table, rows = passages.sample, passages.sample_rows
    probabilities = table.by_text(project.coder.probabilities(table))
    n_answers = np.full(probabilities.shape[1], np.sum(~is_open))
    doubts = Doubts.of(table.text_digests, is_open[rows], probabilities, 0, n_answers)
    return rows[doubts.most_doubtful(count)]


def texts_to_check(project: "Project", count: int) -> dict[int, list[str]]:
    """Return the next rows of the random order, and the ids of the themes that each is open for."""
    order, ids = sample_order(project.results.has_answer), np.array(project.codebook.listed)
    is_open = np.isnan(checked_table(project)) & ~project.results.theme_is_aside
    rows = order[is_open[order].any(axis=1)][:count]
    return {row: ids[is_open[row]].tolist() for row in rows.tolist()}


def count_checked(project: "Project") -> int:
    """Count the checked texts of the theme that has most."""
    return int(np.sum(~np.isnan(counted_checks(project)), axis=0).max(initial=0))


def _outdated_passages(codebook: Codebook, themes: list[ThemeEntry]) -> set[str]:
    """Return the passages that were judged to have a whole, and may or may not have its part."""
    return {
        wording
        for wording, said in codebook.said_of_passages.items()
        for whole in filter(said.get, said)
        for theme in themes
        if theme.id in codebook.within[whole] and codebook.answer(said, theme) is None
    }


def _doubtful_passages(project: "Project", themes: list[ThemeEntry], count: int) -> np.ndarray:
    """Leave out the passages of checked texts, since a person has read those already."""
    codebook, coder = project.codebook, project.coder
    parts = {part for theme in themes for part in theme.parts}
    columns = [i for i, theme in enumerate(codebook.coded) if theme.id in parts]
    if not (coder and columns):
        return np.empty(0, int)
    table, positions, _ = next(project.passages.blocks())
    probabilities = coder.probabilities(table)[:, columns]
    at, cells = judged_passage_cells(codebook, table.passages)
    cells = cells[:, [codebook.numbers[codebook.coded[i].id] for i in columns]]
    n_answers = count_near(_at_first(coder, table, at)[:, columns], cells)
    probabilities[at] = np.where(~np.isnan(cells), np.nan, probabilities[at])
    probabilities[np.isin(probabilities, (0, 1))] = np.nan
    is_checked = np.isin(project.passages.rows[positions], [*codebook.said_in_checks])
    doubt = np.nan_to_num(np.abs(probabilities - 0.5), nan=1).min(axis=1)
    some = np.sort(np.argsort(doubt, kind="stable")[:_MOST_CANDIDATES])
    is_open = table.has_words & ~is_checked
    doubts = Doubts.of(
        table.passage_digests[some], is_open[some], probabilities[some], 0, n_answers
    )
    return positions[some[doubts.most_doubtful(count)]]


def _at_first(coder: Coder, table: PassageTable, at: np.ndarray) -> np.ndarray:
    """Return the coded themes' probabilities for some passages, before any judgement."""
    columns = dict[str, np.ndarray]()
    for model, ids, _ in coder.families:
        columns.update(zip(ids, model.at_first(table)[at].T, strict=True))
    return np.column_stack([columns[key] for key in coder.coded_ids])
