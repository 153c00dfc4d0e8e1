"""How far the counts can be trusted."""

from typing import TYPE_CHECKING

import numpy as np

from dgtext.findings._results import MapResults
from dgtext.findings.answers._report import TRUST, Answer, Finding
from dgtext.findings.answers._wording import in_texts, percent

if TYPE_CHECKING:
    import pandas as pd

_GOOD_ENOUGH = 0.7  # As a precision, and as a recall.
_TITLE = "How far to trust it"
_UNCHECKED = (
    "The coding is unchecked. A model has read the texts, and its counts may be off by some "
    "points. The 95% intervals allow for chance, but not for its mistakes. If a person "
    "codes a random sample, the shares can be corrected for those."
)


def weak_themes(audit: "pd.DataFrame") -> "pd.DataFrame":
    """Return the rows of an audit whose themes need more review, the worst first."""
    lowest = np.fmin(audit["precision"].astype(float), audit["recall"].astype(float))
    return audit.loc[lowest[lowest < _GOOD_ENOUGH].sort_values(kind="stable").index]


def trust_answer(results: MapResults, audit: "pd.DataFrame") -> Answer:
    """Say whether a person has checked the coding, and which themes it gets wrong most."""
    if not len(audit):
        return Answer(TRUST, _TITLE, [], _UNCHECKED)
    findings = []
    for row in weak_themes(audit).itertuples():
        name = results.theme_names[row.Index]
        figures = {"precision": row.precision, "recall": row.recall}
        detail = ", ".join(f"{k} {percent(value)}" for k, value in figures.items() if value >= 0)
        findings.append(Finding("Needs more review", name, detail, name))
    n_themes = np.count_nonzero(~results.theme_is_aside)
    which = "The themes" if len(audit) == n_themes else f"{len(audit)} of the {n_themes} themes"
    note = (
        f"{which} were checked on a random sample of {in_texts(audit['sample'].max())}, and their "
        "shares are corrected by it. Precision is the part of a theme's texts that are right, and "
        "recall is the part of the right ones that it found. Opinions are unchecked. Counts, costs "
        "and changes are as the model coded them."
    )
    return Answer(TRUST, _TITLE, findings, note)
