"""The parents of a map's themes. A parent counts each text of the themes under it once.

Whatever is found of themes can be found of parents, from results that have those as their themes.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext.coding._coding import Mentions
from dgtext.coding.themes._audit import Retest
from dgtext.coding.themes._parents import ThemePath, spelled_path
from dgtext.findings._results import MapResults, count_themes
from dgtext.findings._shares import CheckedSample, Checks
from dgtext.findings._tables import theme_table
from dgtext.io.reading._cells import plain


class Parent(NamedTuple):
    """Some themes, by their numbers. A theme with no parent stands for itself, and has no path."""

    id: str
    name: str
    path: ThemePath
    themes: list[int]


def parents_of(results: MapResults) -> list[Parent]:
    """List every parent. One whose name a theme has too is told from it by "(all)"."""
    members, taken = dict[ThemePath, list[int]](), {*map(plain, results.theme_names)}
    for theme, path in enumerate(results.theme_parents):
        for end in range(len(path)):
            members.setdefault(path[: end + 1], []).append(theme)
    names = (name + " (all)" * (plain(name) in taken) for name in map(spelled_path, members))
    return [
        Parent(parent_id(path), name, path, themes)
        for name, (path, themes) in zip(names, members.items(), strict=True)
    ]


def parent_id(path: ThemePath) -> str:
    """Return the id by which a page knows a parent, or nothing for none."""
    return f"parent {spelled_path(path)}" if path else ""


def main_themes(results: MapResults) -> list[Parent]:
    """List the topmost parents, and the themes that have none."""
    alone = (i for i, path in enumerate(results.theme_parents) if not path)
    return [
        *(parent for parent in parents_of(results) if len(parent.path) == 1),
        *(Parent(results.theme_ids[i], results.theme_names[i], (), [i]) for i in alone),
    ]


def rolled_up(results: MapResults, parents: list[Parent]) -> MapResults:
    """Return the results in which some parents are the themes."""
    mentions, opinions = _rolled_mentions(results, parents)
    coding = results.coding._replace(mentions=mentions)
    numbers = {theme: i for i in reversed(range(len(parents))) for theme in parents[i].themes}
    of_topics = [numbers.get(theme, -1) for theme in results.topics["theme"]]
    topics = results.topics.assign(theme=pd.Series(of_topics, results.topics.index, int))
    counts = count_themes(coding, opinions, results.sheet.rows, len(parents))
    above, names = (
        [parent.path[:-1] for parent in parents],
        dict(enumerate(results.theme_names[:-1])),
    )
    return replace(
        results,
        coding=coding,
        mention_opinions=opinions,
        topics=topics,
        themes=theme_table([parent.name for parent in parents], topics, counts, above),
        theme_ids=[parent.id for parent in parents],
        theme_meanings=[", ".join(names.get(i, "") for i in parent.themes) for parent in parents],
        theme_parents=above,
    )


def _rolled_mentions(results: MapResults, parents: list[Parent]) -> tuple[Mentions, np.ndarray]:
    """A passage mentions a parent once, with the opinions of all its themes there."""
    mentions = results.coding.mentions
    pairs = [np.flatnonzero(np.isin(mentions.themes, parent.themes)) for parent in parents]
    at = np.concatenate([np.empty(0, int), *pairs])
    numbers = np.repeat(np.arange(len(parents)), [*map(len, pairs)])
    _, places = np.unique(mentions.passages[at] * len(parents) + numbers, return_inverse=True)
    rolled = Mentions.joined([mentions.where(at)._replace(themes=numbers)])
    members = sp.csr_array(
        (np.ones(len(at)), (places, at)), (len(rolled.themes), len(mentions.themes))
    )
    return rolled, members @ results.mention_opinions > 0


def rolled_checks(checks: Checks, parents: list[Parent]) -> Checks:
    """A text is checked for a parent if it is for all of its themes, and so no yes is favoured."""

    def of_any(table: np.ndarray) -> np.ndarray:
        return np.stack([table[..., parent.themes].max(axis=-1) for parent in parents], axis=-1)

    themes, opinions = checks.sample
    sample = CheckedSample(of_any(themes), of_any(np.where(themes == 0, 0, opinions)))
    learned = np.where(of_any(checks.learned == 1), 1, of_any(checks.learned))
    return Checks(sample, learned, checks.retest and Retest(*map(of_any, checks.retest)))
