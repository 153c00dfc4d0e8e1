"""The share of the texts that have each theme and opinion, as a checked sample corrects it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, OPINIONS, PRAISE, REQUEST
from dgtext.coding.themes._audit import LEAST_EVIDENCE, Retest, ThemeAudit, audited
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults, Subjects
from dgtext.findings.statistics._estimates import wilson_interval

LEAST_CHECKED = 20  # Texts. A smaller sample corrects no share.
SAMPLE_SIZE = 200
FAILED = " (failed its check)"
_LEAST_PRECISION = 0.5
_FIGURES = ["share", "low", "high"]


class CheckedSample(NamedTuple):
    """What a person said of a random sample. NaN stands for no answer."""

    themes: np.ndarray  # Texts by themes, with 1 or 0.
    opinions: np.ndarray  # Such a table for each opinion, by its number.

    @classmethod
    def of_themes(cls, themes: np.ndarray) -> Self:
        """Take a sample whose opinions were not checked."""
        return cls(themes, np.broadcast_to(np.float32("nan"), (len(OPINIONS), *themes.shape)))


class Checks(NamedTuple):
    """A sample, and what else an audit must know."""

    sample: CheckedSample
    learned: np.ndarray  # What the coder was told, as texts by themes.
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
    for theme in np.flatnonzero(~results.theme_is_aside).tolist() if checks else ():
        assert checks
        checked = checks.sample.themes[answers, theme]
        if np.count_nonzero(~np.isnan(checked)) >= LEAST_CHECKED:
            retest = checks.retest and checks.retest.of(answers, theme)
            coded = _coded(results, theme, ANY)
            rows[theme] = audited(coded, checks.learned[answers, theme], checked, retest)
    return _audit_frame(rows, pd.Index([*rows], int, name="theme"))


def opinion_audit_table(
    results: MapResults, checks: Checks | None, audit: pd.DataFrame
) -> pd.DataFrame:
    """Audit the opinions of each theme for which most checked texts were given one.

    Where the person gave none, the coder's stands. The rows go by theme and opinion.
    """
    rows, answers = dict[tuple[int, int], ThemeAudit](), results.has_answer
    for theme in audit.index if checks and results.coding.has_opinions else ():
        assert checks
        checked = checks.sample.themes[answers, theme]
        said = checks.sample.opinions[:, answers, theme]
        is_answered = ~np.isnan(said[0]) & (checked == 1)
        if 2 * is_answered.sum() <= np.sum(checked == 1):
            continue
        for opinion in (COMPLAINT, PRAISE, REQUEST):
            coded, retest = _coded(results, theme, opinion), None
            truths = checked * np.where(is_answered, said[opinion], coded)
            if checks.retest:  # It says nothing of opinions, so any passage's will do.
                is_said = np.bincount(results.passages.rows, results.coding.opinions == opinion) > 0
                retest = Retest(
                    *(own * is_said[answers] for own in checks.retest.of(answers, theme))
                )
            rows[theme, opinion] = audited(coded, np.full(len(coded), np.nan), truths, retest)
    index = pd.MultiIndex.from_tuples([*rows], names=["theme", "opinion"])
    return _audit_frame(rows, index)


def _coded(results: MapResults, theme: int, opinion: int) -> np.ndarray:
    marks = results.texts_of_opinions[opinion][[theme]].toarray()
    return marks[0, results.has_answer].astype(float)


def _audit_frame(rows: dict[Any, ThemeAudit], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame([*rows.values()], index, ThemeAudit._fields).astype({"corrected": bool})


def failed_themes(audit: pd.DataFrame) -> pd.Index:
    """Return the themes whose texts the check has mostly refused."""
    is_tested = audit["n_predicted"] >= LEAST_EVIDENCE
    return audit.index[is_tested & (audit["precision"] < _LEAST_PRECISION)]


def with_failures_marked(results: MapResults, audit: pd.DataFrame) -> MapResults:
    """Put a mark into the name of each failed theme, so that it stands wherever the name does."""
    if not len(failed := failed_themes(audit)):
        return results
    names = results.themes["name"].mask(results.themes.index.isin(failed), lambda own: own + FAILED)
    return replace(results, themes=results.themes.assign(name=names))


def has_failed(name: str) -> bool:
    """Tell whether a theme's name has that mark."""
    return name.endswith(FAILED)


def share_table(
    results: MapResults, opinions: Sequence[int], audit: pd.DataFrame, of_opinions: pd.DataFrame
) -> pd.DataFrame:
    """Return a row for each theme, and then for each theme with each of some opinions.

    ``size`` is always what the coder found. An audited theme has the audit's share and interval.
    Its opinions have those of their own audit, or else keep their parts of the theme's.
    """
    subjects = Subjects.of_themes(results, [ANY, *opinions])
    sizes, n_texts = subjects.mentions @ results.has_answer.astype(int), results.has_answer.sum()
    shares = sizes / max(n_texts, 1)
    figures = np.array([shares, *wilson_interval(shares, max(n_texts, 1))])
    is_corrected = np.isin(subjects.numbers, audit.index[audit["corrected"]])
    if (is_audited := np.isin(subjects.numbers, audit.index)).any():
        wholes = np.tile(sizes[subjects.opinions == ANY], 1 + len(opinions))[is_audited]
        of_themes = audit.loc[subjects.numbers[is_audited], _FIGURES].to_numpy().T
        is_whole = subjects.opinions[is_audited] == ANY
        of_parts = _part_of(of_themes, sizes[is_audited], wholes.clip(1))
        figures[:, is_audited] = np.where(is_whole, of_themes, of_parts)
    for (theme, opinion), row in of_opinions[of_opinions["corrected"]].iterrows():
        is_own = (subjects.numbers == theme) & (subjects.opinions == opinion)
        own = np.minimum(row[_FIGURES].to_numpy(float), audit.loc[theme, _FIGURES].to_numpy(float))
        figures[:, is_own], is_corrected[is_own] = own[:, None], True
    share, low, high = figures
    return subjects.table(size=sizes, share=share, low=low, high=high, corrected=is_corrected)


class ShareFactors(NamedTuple):
    """How many times its coded share each corrected one is, by a theme and an opinion's name.

    The coder is taken to err alike in every period and group, so one factor serves for them all.
    """

    factors: dict[tuple[int, str], float]

    @classmethod
    def of(cls, shares: pd.DataFrame, n_texts: int) -> Self:
        """Read a ``share_table``."""
        rows = shares[shares["corrected"] & (shares["size"] > 0)].itertuples()
        return cls({(row.Index, row.opinion): row.share * n_texts / row.size for row in rows})

    def applied(self, table: pd.DataFrame, themes: Iterable[int], *columns: str) -> pd.DataFrame:
        """Correct some columns of shares, given each row's theme or -1. Mark the corrected rows."""
        opinions = table["opinion"] if "opinion" in table else repeat(OPINION_NAMES[ANY])
        factors = np.array(
            [self.factors.get(key, np.nan) for key in zip(themes, opinions, strict=False)]
        )
        is_corrected = ~np.isnan(factors)
        scaled = {
            name: table[name].mask(is_corrected, (table[name] * factors).clip(-1, 1))
            for name in columns
        }
        return table.assign(**scaled, corrected=is_corrected)


def _part_of(of_themes: np.ndarray, sizes: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    """Multiply a theme's share by the part of it that has an opinion. Their doubts add up."""
    (share, low, high), part = of_themes, sizes / wholes
    least, most = wilson_interval(part, wholes)
    below = np.hypot((share - low) * part, (part - least) * share)
    above = np.hypot((high - share) * part, (most - part) * share)
    return np.clip([share * part, share * part - below, share * part + above], 0, 1)
