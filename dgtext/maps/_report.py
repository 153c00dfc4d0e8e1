"""What a report knows beside the texts: the baselines that it may take, and the user's checks."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from scipy.stats import rankdata

from dgtext.findings._baselines import FILES, Baseline, EarlierTexts
from dgtext.findings._results import MapResults
from dgtext.findings._shares import LEAST_CHECKED, Checks, sample_order
from dgtext.findings.answers._building import Context
from dgtext.io.values._typed_columns import CATEGORIES, TypedColumn
from dgtext.maps._fitted import FittedMap
from dgtext.maps._project import Project
from dgtext.maps.themes._retesting import Retester
from dgtext.passages._settings import Running
from dgtext.reports._kept import KeptColumns
from dgtext.topics.growing._updating import emerging_among

if TYPE_CHECKING:
    import pandas as pd


def context_of(kept: KeptColumns, baselines: list[Baseline], checks: Checks | None) -> Context:
    """Gather a report's context."""
    return Context(kept.score, kept.periods, baselines, checks, kept.notes)


def own_baselines(
    fitted: FittedMap, results: MapResults, kept: KeptColumns, running: Running
) -> list[Baseline]:
    """List the baselines for a map's own texts: the user's, the latest file, or else the dates."""
    if kept.roles.latest_file and not kept.roles.compare:
        return [_of_latest_file(fitted, results, *kept.roles.latest_file)]
    if baselines := kept.baselines(results.has_answer):
        first = baselines[0]
        new = emerging_among(fitted.topic_map, first.is_after, first.is_before, running)
        baselines[0] = first._replace(new=new)
    return baselines


def _of_latest_file(fitted: FittedMap, results: MapResults, name: str, start: int) -> Baseline:
    """The new subjects of a file are the topics that it has added."""
    import pandas as pd

    sheet, is_after = results.sheet, np.arange(len(results.texts)) >= start
    added = [topic for addition in fitted.topic_map.additions for topic in addition.topics]
    members = {topic: np.unique(sheet.rows[sheet.topics == topic]) for topic in added}
    rows = [
        (results.topic_names[topic], len(own), own.tolist())
        for topic, own in members.items()
        if len(own) and own[0] >= start and not results.is_aside[topic]
    ]
    new = pd.DataFrame(rows, columns=["name", "size", "members"])
    return Baseline(FILES, "before", f"in {name}", ~is_after, is_after, new=new)


def file_baseline(
    project: Project,
    earlier: MapResults,
    kept: KeptColumns,
    is_known: np.ndarray,
    new: "pd.DataFrame",
) -> tuple[Baseline, KeptColumns]:
    """Set a later file against a project's texts, and against their scores if it has kept those.

    The file's columns come back too, with its scores numbered as the project's are.
    """
    both, scores, note = _scores_of_both(project, kept), None, ""
    if both:
        scores = both.values[: len(earlier.texts)]
        own = np.arange(len(earlier.texts), len(both.values))
        kept = kept.with_score_on_scale_of(both.rows(own))
    elif kept.score:
        note = (
            f"The saved map has no scores like those of {kept.roles.label!r} to compare them with."
        )
    return Baseline.of_files(EarlierTexts(earlier, scores), is_known, new)._replace(note=note), kept


def _scores_of_both(project: Project, kept: KeptColumns) -> TypedColumn | None:
    """Read both files' scores as one column, so that a word on a scale has one number."""
    label, own = kept.roles.label, kept.score
    if not (label and own) or (cells := project.cells(label)) is None:
        return None
    with suppress(ValueError):
        reading = kept.roles.reading
        both = reading.score(reading.column(label, cells + kept.cells[label], is_score=True))
        # A file that lacks a level may number its words otherwise, but never in another order.
        joint, alone = both.values[len(cells) :], own.values
        is_in_order = np.array_equal(
            rankdata(joint, nan_policy="omit"), rankdata(alone, nan_policy="omit"), equal_nan=True
        )
        if both.kind == own.kind and (own.kind == CATEGORIES or is_in_order):
            return both
    return None


def checks_of(
    fitted: FittedMap, results: MapResults, checked: np.ndarray | None, retester: Retester
) -> Checks | None:
    """Return the ``checked`` cells, or else a project's own, and what the coder was told."""
    theming = fitted.theming
    if checked is None:
        if not (results.are_the_maps_own and theming.coder.reviews.checks):
            return None
        checked = _unbroken_sample(
            theming.coder.reviews.of_sample(theming.ids, len(results.texts)), results
        )
    learned = theming.learned(results.texts, results.sentences.texts, results.sentence_rows)
    is_sampled = ~np.isnan(checked).all(axis=1)
    is_enough = is_sampled.sum() >= LEAST_CHECKED
    return Checks(
        checked, learned, retester.retest(theming, results, is_sampled) if is_enough else None
    )


def retester_of(fitted: FittedMap, running: Running) -> Retester:
    """Return a retester that reads a map's texts when it first needs them."""
    return Retester(lambda: fitted.read_again(running)[0])


def _unbroken_sample(cells: np.ndarray, results: MapResults) -> np.ndarray:
    """Keep the checks up to the first gap in the random order. Only those are a random sample.

    A file that is added makes gaps, and the earlier checks count again as those are filled.
    """
    order = sample_order(results.has_answer)
    cells[order] = np.where(np.isnan(cells[order]).cumsum(axis=0) > 0, np.nan, cells[order])
    return cells
