"""What each theme's complaints and praise go with in a score, when all else is held fixed."""

import numpy as np
import pandas as pd
from scipy import stats

from dgtext.coding._seeds import COMPLAINT, PRAISE
from dgtext.findings._groups import Subjects
from dgtext.findings._periods import Periods
from dgtext.findings.statistics._chance import beyond_chance, mean_chances
from dgtext.findings.statistics._intervals import student_interval
from dgtext.findings.statistics._regression import regression_of
from dgtext.io.values._typed_columns import CATEGORIES, TypedColumn

_ALARM = 0.05  # For all effects together, among groups whose scores do differ from the rest.
_CLEARLY_REVERSED = -4.0  # Standard errors.


def scored_texts(score: TypedColumn, has_answer: np.ndarray) -> np.ndarray:
    """Return the positions of the texts that say something, and have a score."""
    return np.flatnonzero(~np.isnan(score.values) & has_answer)


def effect_table(subjects: Subjects, score: TypedColumn, periods: Periods | None) -> pd.DataFrame:
    """Return a row for each group, from the lowest ``total`` to the highest.

    An effect is ``significant`` if it stands out in the regression, and if the group's scores also
    differ from the rest by a test that lopsided scores do not mislead.
    """
    if score.kind == CATEGORIES:
        raise ValueError(
            f"{score.name!r} holds categories, which have no mean. Use drivers, or give a `scale`."
        )
    if not len(scored := scored_texts(score, subjects.has_answer)):
        raise ValueError(f"{score.name!r} has no value for any text that says something.")
    marks, values = subjects.mentions[:, scored], score.values[scored]
    strata = periods.strata[scored] if periods else np.zeros(len(scored), int)
    effects, errors, freedom = regression_of(marks, values, strata)
    low, high = student_interval(effects, errors, freedom)
    sizes = marks.sum(axis=1)
    shares, n_fitted = sizes / len(scored), max(np.isfinite(effects).sum(), 1)
    is_clear = np.abs(effects) > errors * stats.t.isf(_ALARM / 2 / n_fitted, freedom)
    is_clear &= np.abs(effects) > 1e-9 * values.std()  # An exact fit leaves only rounding.
    is_clear &= beyond_chance(mean_chances(marks, values), sizes)
    return subjects.table(
        size=sizes,
        effect=effects,
        low=low,
        high=high,
        total=effects * shares,
        share=shares,
        significant=is_clear,
    ).sort_values("total", kind="stable")


def better_way(subjects: Subjects, score: TypedColumn) -> int:
    """Return 1, or -1 if the texts clearly show that a higher score is worse, as a wait is."""
    scored = scored_texts(score, subjects.has_answer)
    signs = (subjects.opinions == PRAISE).astype(int) - (subjects.opinions == COMPLAINT)
    moods, values = (signs @ subjects.mentions)[scored], score.values[scored]
    if len(scored) < 3 or not (np.ptp(moods) and np.ptp(values)):
        return 1
    agreement = stats.spearmanr(moods, values).statistic * np.sqrt(len(scored) - 1)
    return -1 if agreement < _CLEARLY_REVERSED else 1
