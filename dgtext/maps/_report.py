"""The findings of a fitted map's own texts, given the user's columns."""

import numpy as np

from dgtext.maps._results import MapResults
from dgtext.maps._settings import Running
from dgtext.maps._survey import Survey
from dgtext.maps.findings._columns import TypedColumn
from dgtext.maps.findings._headlines import (
    Finding,
    driver_findings,
    largest_findings,
    new_findings,
    trend_findings,
)
from dgtext.maps.findings._periods import Periods
from dgtext.maps.growing._updating import emerging_among


def fitted_findings(
    survey: Survey,
    results: MapResults,
    score: TypedColumn | None,
    periods: Periods | None,
    running: Running,
) -> list[Finding]:
    """List the largest themes, what moves the ``score``, and what changes over the ``periods``."""
    findings = largest_findings(results)
    if score:
        findings += driver_findings(results, score)
    if periods and len(periods.starts) > 1:
        is_late = periods.of_text == len(periods.starts) - 1
        is_early = np.logical_and(periods.of_text >= 0, ~is_late)
        groups = emerging_among(survey, is_late, is_early, running)
        findings += trend_findings(results, periods) + new_findings(
            groups, f"in {periods.names[-1]}"
        )
    return findings
