"""The share of the texts that have each theme and opinion, as a checked sample corrects it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from dgtext.coding.themes._audit import Retest, ThemeAudit, audited
from dgtext.findings._results import ANY, MapResults, Subjects
from dgtext.findings.statistics._estimates import wilson_interval

LEAST_CHECKED = 20  # Texts. A smaller sample corrects no share.
SAMPLE_SIZE = 200


class Checks(NamedTuple):
    """Each is a table of texts by themes, with 1, 0 or NaN."""

    checked: np.ndarray  # What a person said of a random sample.
    learned: np.ndarray  # What the coder was told.
    retest: Retest | None = None  # If it was told anything of the sample.


def sample_keys(numbers: np.ndarray) -> np.ndarray:
    """Return the random number of each of some rows of the input. The lowest are drawn first."""
    return np.random.default_rng(0).random(numbers.max(initial=0) + 1)[numbers]


def sample_order(has_answer: np.ndarray, numbers: np.ndarray | None = None) -> np.ndarray:
    """Put the texts that say something in a random order. Texts added later do not disturb it.

    ``numbers`` has their rows in the input, if it has others too.
    """
    order = np.argsort(sample_keys(np.arange(len(has_answer)) if numbers is None else numbers))
    return order[has_answer[order]]


def audit_table(results: MapResults, checks: Checks | None) -> pd.DataFrame:
    """Return a row for each theme that enough of a sample has tested, as ``ThemeCoder.audit``."""
    rows, answers = dict[int, ThemeAudit](), results.has_answer
    for theme in np.flatnonzero(~results.theme_is_aside).tolist():
        if checks and np.count_nonzero(~np.isnan(checks.checked[answers, theme])) >= LEAST_CHECKED:
            coded = results.texts_of_themes[[theme]].toarray()[0, answers].astype(float)
            judged = checks.learned[answers, theme], checks.checked[answers, theme]
            rows[theme] = audited(
                coded, *judged, checks.retest and checks.retest.of(answers, theme)
            )
    index = pd.Index([*rows], int, name="theme")
    return pd.DataFrame([*rows.values()], index, ThemeAudit._fields).astype({"corrected": bool})


def share_table(results: MapResults, opinions: Sequence[int], audit: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each theme, and then for each theme with each of some opinions.

    ``size`` is always what the coder found. An audited theme has the audit's share and
    interval, and its opinions keep their parts of those.
    """
    subjects = Subjects.of_themes(results, [ANY, *opinions])
    sizes, n_texts = subjects.mentions @ results.has_answer.astype(int), results.has_answer.sum()
    shares = sizes / max(n_texts, 1)
    figures = np.array([shares, *wilson_interval(shares, max(n_texts, 1))])
    is_audited = np.isin(subjects.numbers, audit.index)
    if is_audited.any():
        wholes = np.tile(sizes[subjects.opinions == ANY], 1 + len(opinions))[is_audited]
        of_themes = audit.loc[subjects.numbers[is_audited], ["share", "low", "high"]].to_numpy().T
        is_whole = subjects.opinions[is_audited] == ANY
        of_parts = _part_of(of_themes, sizes[is_audited], wholes.clip(1))
        figures[:, is_audited] = np.where(is_whole, of_themes, of_parts)
    share, low, high = figures
    is_corrected = np.isin(subjects.numbers, audit.index[audit["corrected"]])
    return subjects.table(size=sizes, share=share, low=low, high=high, corrected=is_corrected)


def _part_of(of_themes: np.ndarray, sizes: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    """Multiply a theme's share by the part of it that has an opinion. Their doubts add up."""
    (share, low, high), part = of_themes, sizes / wholes
    least, most = wilson_interval(part, wholes)
    below = np.hypot((share - low) * part, (part - least) * share)
    above = np.hypot((high - share) * part, (most - part) * share)
    return np.clip([share * part, share * part - below, share * part + above], 0, 1)
