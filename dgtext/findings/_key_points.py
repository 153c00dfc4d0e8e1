"""How many texts have each key point, which theme holds it, and what it goes with in a score."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.coding.themes._list import is_general
from dgtext.findings._effects import effect_table
from dgtext.findings._results import ANY, MapResults, Subjects
from dgtext.findings._trends import Periods
from dgtext.findings.statistics._estimates import wilson_interval
from dgtext.io.values._typed_columns import TypedColumn

MOST_TESTED = 30  # Key points. Smaller ones could show nothing, and would raise the bar for all.
_HELD = 0.5  # A theme holds a key point if it has this share of its passages.
_LEAST_TEXTS, _LEAST_SHARE = 3, 0.001  # Of a key point that a report names.


def key_point_table(results: MapResults, failed: Collection[int] = ()) -> pd.DataFrame:
    """Return a row for each key point: problems by size, then praise, and verdicts last.

    ``theme`` is a number, or -1, and never one of the ``failed`` themes. ``asked`` is the share of
    a key point's passages that are requests.
    """
    entries, n_texts = results.key_point_entries, max(results.has_answer.sum(), 1)
    numbers = entries.index.to_numpy(int)
    sizes = results.texts_of_key_points[numbers].sum(axis=1)
    low, high = wilson_interval(sizes / n_texts, n_texts)
    at = np.flatnonzero(results.passage_key_points >= 0)
    places = np.searchsorted(numbers, results.passage_key_points[at]), at
    shape = len(numbers), len(results.passage_key_points)
    members = sp.csr_array((np.ones(len(at), int), places), shape)
    n_passages = members.sum(axis=1).clip(1)
    table = entries[["wording", "kind"]].assign(
        theme=_holding_themes(results, members, failed),
        size=sizes,
        share=sizes / n_texts,
        low=low,
        high=high,
        verdict=entries["verdict"],
        asked=members @ (results.coding.opinions == REQUEST) / n_passages,
    )
    return table.iloc[np.lexsort((-sizes, table["kind"] == "praise", table["verdict"]))]


def _holding_themes(
    results: MapResults, members: sp.csr_array, failed: Collection[int]
) -> np.ndarray:
    """Return the theme that most of each key point's passages have. General remarks hold none."""
    mentions, shape = results.coding.mentions, (members.shape[1], len(results.theme_names))
    marks = sp.csr_array(
        (mentions.strengths.clip(max=1), (mentions.passages, mentions.themes)), shape
    )
    is_held = (members @ (marks > 0)).toarray() >= _HELD * members.sum(axis=1).clip(1)[:, None]
    is_held &= np.array([not is_general(name) for name in results.theme_names])
    is_held[:, :-1] &= ~results.theme_is_aside
    is_held[:, [*failed]] = False
    return np.where(is_held.any(axis=1), ((members @ marks).toarray() * is_held).argmax(axis=1), -1)


def named_key_points(table: pd.DataFrame, results: MapResults) -> pd.DataFrame:
    """Return a ``key_point_table`` as users get it, with the names of the themes."""
    names = np.array([*results.theme_names[:-1], None], object)[table["theme"]]
    return table.drop(columns="asked").assign(theme=pd.Series(names, table.index, object))


def leading_key_points(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Return the rows of one kind that a report may name."""
    is_large = (table["size"] >= _LEAST_TEXTS) & (table["share"] >= _LEAST_SHARE)
    return table[(table["kind"] == kind) & ~table["verdict"] & is_large]


def key_point_effects(
    results: MapResults, score: TypedColumn, periods: Periods | None
) -> pd.DataFrame:
    """Return the ``effect_table`` of the largest key points.

    What is held fixed is each other, and the themes' complaints and praise in all other passages.
    """
    subjects = Subjects.of_key_points(results).largest(MOST_TESTED)
    is_other = ~np.isin(results.passage_key_points, subjects.numbers)
    others = (results.mentions_with(opinion) for opinion in (COMPLAINT, PRAISE))
    fixed = [
        own.where(is_other[own.passages]).of_texts(results.sheet.rows, len(results.themes))
        for own in others
    ]
    n_fixed = 2 * len(results.themes)
    together = subjects._replace(
        numbers=np.r_[subjects.numbers, np.full(n_fixed, -1)],
        names=np.r_[subjects.names, np.full(n_fixed, "", object)],
        mentions=sp.vstack([subjects.mentions, *fixed], "csr"),
        opinions=np.full(len(subjects.numbers) + n_fixed, ANY),
    )
    table = effect_table(together, score, periods).query("key_point >= 0")
    kinds = results.key_point_entries["kind"][table.index]
    return table.assign(opinion=kinds).rename(columns={"name": "wording", "opinion": "kind"})
