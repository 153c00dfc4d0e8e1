"""What people say most often, and which themes they complain of, ask for and praise."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.coding.themes._list import is_general
from dgtext.findings._key_points import leading_key_points
from dgtext.findings._results import ANY, OPINION_NAMES, MapResults
from dgtext.findings._shares import has_failed
from dgtext.findings.answers._quotes import Quoter
from dgtext.findings.answers._report import (
    COMPLAINTS,
    KEY_POINTS,
    PRAISES,
    REQUESTS,
    THEMES,
    VERBS,
    Answer,
    Finding,
    ListedKeyPoint,
    Selection,
    in_texts,
    percent,
    share_interval,
    texts_behind,
)

_LEAST_TEXTS, _FEW_TEXTS = 3, 10
_MOST_KEY_POINTS, _MOST_IN_THEME, _MOST_UNHELD = 10, 3, 3
_LEAST_OWN = 0.4  # A problem stands under complaints, or requests, if this share of it is such.
_LEAST_PART = 0.02  # Of a theme's texts, for a key point to stand under it.


class _Question(NamedTuple):
    key: str
    title: str
    most: int  # Findings.
    headline: str
    if_none: str


_QUESTIONS = {
    COMPLAINT: _Question(
        COMPLAINTS, "What people complain of", 5, "People complain most of {}", "complaints"
    ),
    REQUEST: _Question(REQUESTS, "What people ask for", 3, "People ask most about {}", "requests"),
    PRAISE: _Question(PRAISES, "What people praise", 3, "People praise {} most", "praises"),
    ANY: _Question(THEMES, "What the texts speak of", 5, "{} is the commonest theme", "texts"),
}


def largest_rows(shares: pd.DataFrame, opinion: int) -> pd.DataFrame:
    """Return one opinion's shares, largest first, and those of failed themes last.

    The general remarks are left out.
    """
    rows = shares[(shares["opinion"] == OPINION_NAMES[opinion]) & (shares["size"] > 0)]
    rows = rows.loc[[not is_general(name) for name in rows["name"]]]
    return rows.iloc[np.lexsort((-rows["share"], [*map(has_failed, rows["name"])]))]


def rows_that_may_lead(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep those of the ``largest_rows`` that have enough texts, and whose theme has not failed."""
    return rows[(rows["size"] >= _LEAST_TEXTS) & ~rows["name"].map(has_failed).astype(bool)]


def key_point_answer(results: MapResults, table: pd.DataFrame, quoter: Quoter) -> Answer | None:
    """List the commonest problems, whether a theme holds them or not. ``table`` has them all."""
    rows = leading_key_points(table, "problem").head(_MOST_KEY_POINTS)
    if not len(rows):
        return None
    findings = [quoter.quoted(key_point_finding(results, row)) for row in rows.itertuples()]
    is_quote = results.key_point_entries["is_quote"][rows.index]
    which = (
        "Each is one person's sentence, and"
        if is_quote.all()
        else "Only those in quotation marks are somebody's own words. Each"
    )
    note = (
        f"{which} counts the texts that say much the same. Others may mean it too, in other words."
    )
    verdicts = table.index[table["verdict"] & (table["kind"] == "problem")]
    if n_bare := int(np.count_nonzero(results.texts_of_key_points[verdicts].sum(axis=0))):
        example = results.key_point_label(verdicts[0])
        note += f" Bare verdicts, such as {example}, are in {in_texts(n_bare)}, and are not listed."
    colon = "" if is_quote.iloc[0] else ":"
    first = leaders(rows)
    opening = "Most often, people say" if len(first) == 1 else "Nothing is said more often than"
    headline = f"{opening}{colon} {findings[0].name}{small_count(first.head(1))}"
    return Answer(KEY_POINTS, "What people say most often", headline, findings, note)


def key_point_finding(results: MapResults, row: Any) -> Finding:
    """Word one row of a ``key_point_table``."""
    theme = f", under {results.theme_names[row.theme]}" * (row.theme >= 0)
    return Finding(
        name=(label := results.key_point_label(row.Index)),
        detail=f"{percent(row.share)} say this ({in_texts(row.size)}){theme}.",
        doubt=share_interval(row.low, row.high),
        brief=f"{label} ({row.size:,})",
        selection=Selection(key_point=row.Index),
        size=row.size,
    )


def said_answer(
    results: MapResults, shares: pd.DataFrame, opinion: int, table: pd.DataFrame, quoter: Quoter
) -> Answer:
    """List the themes in which an opinion is commonest, with their key points from a ``table``."""
    question, rows = _QUESTIONS[opinion], largest_rows(shares, opinion)
    findings = [
        quoter.quoted(theme_finding(results, row, opinion, table))
        for row in rows[rows["size"] >= _LEAST_TEXTS].head(question.most).itertuples()
    ]
    headline = _headline(question, rows_that_may_lead(rows))
    if opinion == PRAISE:
        unheld = leading_key_points(table, "praise").head(_MOST_UNHELD).query("theme < 0")
        findings += [quoter.quoted(key_point_finding(results, row)) for row in unheld.itertuples()]
    note = "" if findings else f"No theme has three {question.if_none}."
    return Answer(question.key, question.title, headline, findings, note)


def _headline(question: _Question, rows: pd.DataFrame) -> str:
    """Name the leading theme, unless there is a tie."""
    if not len(first := leaders(rows)):
        return question.title
    if len(first) > 1:
        return f"{question.title}: {len(first)} themes share the lead{small_count(first)}"
    return question.headline.format(first["name"].item()) + small_count(first)


def leaders(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that have the largest share."""
    return rows[np.isclose(rows["share"], rows["share"].max())]


def small_count(first: pd.DataFrame) -> str:
    """Give the texts behind some ``leaders`` in brackets, if those are few."""
    size = int(first["size"].max())
    return f" ({in_texts(size)}{' each' * (len(first) > 1)})" * (size < _FEW_TEXTS)


def theme_finding(results: MapResults, row: Any, opinion: int, table: pd.DataFrame) -> Finding:
    """Word one row of a ``share_table``, with the theme's key points from a ``table``."""
    own = _key_points_under(row, opinion, table).head(_MOST_IN_THEME)
    return Finding(
        name=row.name,
        detail=f"{percent(row.share)} {VERBS[opinion]} ({texts_behind(row.size, row.corrected)}).",
        doubt=share_interval(row.low, row.high),
        brief=f"{row.name}: {percent(row.share)}",
        selection=Selection(row.Index, opinion),
        size=row.size,
        key_points=listed_key_points(results, own),
    )


def _key_points_under(theme: Any, opinion: int, table: pd.DataFrame) -> pd.DataFrame:
    """Return the leading key points that a theme's row holds, and that suit its opinion."""
    rows = leading_key_points(table, "praise" if opinion == PRAISE else "problem")
    rows = rows[(rows["theme"] == theme.Index) & (rows["size"] >= _LEAST_PART * theme.size)]
    own_shares = {REQUEST: rows["asked"], COMPLAINT: 1 - rows["asked"]}
    return rows[own_shares[opinion] >= _LEAST_OWN] if opinion in own_shares else rows


def listed_key_points(results: MapResults, rows: pd.DataFrame) -> tuple[ListedKeyPoint, ...]:
    """Give some rows of a ``key_point_table`` the selections that show them."""
    return tuple(
        ListedKeyPoint(results.key_point_label(row.Index), row.size, Selection(key_point=row.Index))
        for row in rows.itertuples()
    )
