"""How far the counts can be trusted."""

from typing import Any

import numpy as np
import pandas as pd

from dgtext.coding._coding import COUNTED
from dgtext.coding.themes._audit import LEAST_EVIDENCE
from dgtext.findings._results import MapResults
from dgtext.findings._shares import FAILED, failed_themes
from dgtext.findings.answers._report import TRUST, Answer, Finding, in_texts, percent

_GOOD_ENOUGH = 0.7  # As a precision, and as a recall.
_COUNTED_IN = {"precision": "n_predicted", "recall": "n_true"}
_TITLE = "How far to trust it"
_UNCHECKED = (
    "The coding is unchecked. A model has read the texts, and its counts may be off by some "
    "points. The 95% intervals allow for chance, but not for its mistakes. If a person "
    "codes a random sample, the shares can be corrected for those."
)


def reliabilities(audit: pd.DataFrame) -> pd.Series:
    """Return the lower of precision and recall of each theme that has enough, worst first."""
    precision, recall = (
        audit[figure].where(audit[count] >= LEAST_EVIDENCE).astype(float)
        for figure, count in _COUNTED_IN.items()
    )
    return np.fmin(precision, recall).dropna().sort_values(kind="stable")


def weak_themes(audit: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of an audit whose themes need more review, the worst first."""
    lowest = reliabilities(audit)
    return audit.loc[lowest.index[lowest < _GOOD_ENOUGH]]


def audit_figures(row: Any) -> dict[str, str]:
    """Spell a theme's precision and recall with their counts, as in "41% (7 of 17)"."""
    wholes = {figure: getattr(row, count) for figure, count in _COUNTED_IN.items()}
    return {
        figure: f"{percent(row.n_right / whole)} ({row.n_right:,} of {whole:,})" if whole else ""
        for figure, whole in wholes.items()
    }


def trust_answer(results: MapResults, audit: pd.DataFrame, of_opinions: pd.DataFrame) -> Answer:
    """Say whether a person has checked the coding, and which themes it gets wrong most."""
    if not len(audit):
        headline = "A model has read the texts, and nobody has checked it yet"
        return Answer(TRUST, _TITLE, headline, [], _UNCHECKED)
    findings, failed = [], failed_themes(audit)
    for row in weak_themes(audit).itertuples():
        name = results.theme_names[row.Index].removesuffix(FAILED)
        figures = (f"its {kind} is {own}" for kind, own in audit_figures(row).items() if own)
        heading = "Failed its check" if row.Index in failed else "Needs more review"
        findings.append(Finding(name, f"{' and '.join(figures).capitalize()}.", name, heading))
    n_themes = np.count_nonzero(~results.theme_is_aside)
    which = "The themes" if len(audit) == n_themes else f"{len(audit)} of the {n_themes} themes"
    is_corrected = audit["corrected"]
    corrected = ", and their shares are corrected by it" * bool(is_corrected.all())
    lines = [
        f"{which} were checked on a random sample of {in_texts(audit['sample'].max())}{corrected}."
    ]
    if not is_corrected.any():
        lines.append("That is too little to correct any share, so all stand as coded.")
    elif not is_corrected.all():
        names = ", ".join(results.theme_names[theme] for theme in audit.index[~is_corrected])
        lines.append(
            f"It has too little to correct the shares of {names}, so those stand as coded. The "
            "others are corrected."
        )
    lines += [_opinion_line(of_opinions)]
    lines.append(
        "Precision is the part of a theme's texts that are right, and recall is the part of the "
        "right ones that it found. Counts of texts, and key points, are as the model coded them."
    )
    headline = f"A person has checked {in_texts(audit['sample'].max())}"
    if len(failed):
        lines.append("A theme fails if most of its texts are wrong, and then it leads nothing.")
        headline += f", and {len(failed)} of the {len(audit)} themes failed"
    return Answer(TRUST, _TITLE, headline, findings, " ".join(lines))


def _opinion_line(of_opinions: pd.DataFrame) -> str:
    """Say how many of the coder's complaints, praise and requests the person agreed with."""
    totals = of_opinions.groupby("opinion")[["n_right", "n_predicted"]].sum()
    parts = [
        f"{totals.at[opinion, 'n_right']:,} of {totals.at[opinion, 'n_predicted']:,} for {title}"
        for title, opinion in COUNTED.items()
        if opinion in totals.index and totals.at[opinion, "n_predicted"]
    ]
    if not parts:
        return "Opinions are unchecked."
    return f"Opinions were checked too. Theme and opinion were both right in {', '.join(parts)}."
