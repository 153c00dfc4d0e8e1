"""The result of a comparison: scores with intervals, as a table, a plot and a page."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import stats

from dgtext._drawing import AS_TYPED, axes_or_new
from dgtext.evaluation._candidates import STRONG, TFIDF
from dgtext.evaluation._report import ScoreReport, Section
from dgtext.io._safe_text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Comparison(ScoreReport):
    """The scores that :func:`compare` returns.

    Attributes
    ----------
    table : DataFrame
        One row per representation: its ``dimension``; the ``seconds`` that one fold takes to
        fit and score; the mean ``score``, from ``low`` to ``high``; and the paired
        ``difference`` from TF-IDF, from ``difference_low`` to ``difference_high``. Intervals
        are 95% t intervals over the folds, widened for the overlap of their training sets
        (Nadeau and Bengio 2003). Last is ``ms_per_text``, the milliseconds that the fitted
        representation takes for a new text.
    scores : DataFrame
        Each representation's score in each fold.
    class_sizes : Series
        The texts of each class or label. It is empty for numbers.
    scoring : str
    """

    _title = "dgtext: comparison on labels"

    def __init__(self, runs: pd.DataFrame, class_sizes: pd.Series, scoring: str) -> None:
        by_name = runs.groupby("representation", sort=False)
        self.class_sizes, self.scoring = class_sizes, scoring
        self.table = by_name[["dimension", "seconds"]].mean().astype({"dimension": int})
        scores = runs.pivot(index="representation", columns="fold", values="score")
        self.scores = scores.loc[self.table.index]
        for column, prefix, values in (
            ("score", "", self.scores),
            ("difference", "difference_", self.scores - self.scores.loc[TFIDF]),
        ):
            mean, margin = values.mean(axis=1), _margins(values)
            self.table[column] = mean
            self.table[prefix + "low"], self.table[prefix + "high"] = mean - margin, mean + margin
        self.table["ms_per_text"] = by_name["ms_per_text"].median()  # The first fold may compile.

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each score with its interval, and return the Axes."""
        ax, table = axes_or_new(ax, self._figure_size()), self.table
        rows = -np.arange(len(table))
        ax.axvline(table["score"][TFIDF], color="0.5", linestyle="--", linewidth=1)
        ax.errorbar(table["score"], rows, xerr=table["high"] - table["score"], fmt="o", capsize=3)
        ax.set_yticks(rows, table.index, **AS_TYPED)
        ax.set_xlabel(f"{self.scoring}, with 95% interval; the line is TF-IDF", **AS_TYPED)
        ax.grid(axis="y", color="0.92")
        return ax

    def _sections(self) -> list[Section]:
        table = self.table

        def interval(mean: str, high: str, sign: str) -> list[str]:
            pairs = zip(table[mean], table[high] - table[mean], strict=True)
            return [f"{value:{sign}.3f} ± {margin:.3f}" for value, margin in pairs]

        shown = table[["dimension"]].assign(seconds=table["seconds"].map("{:.1f}".format))
        shown["ms a text"] = table["ms_per_text"].map("{:.3f}".format)
        shown[self.scoring] = interval("score", "high", "")
        shown["minus TF-IDF"] = interval("difference", "difference_high", "+")
        note = f"Means of {self.scores.shape[1]} folds, with 95% intervals."
        for baseline in table.index.intersection([TFIDF, STRONG]):
            gains = self.scores - self.scores.loc[baseline]
            better = "; ".join(map(printable, table.index[gains.mean(axis=1) > _margins(gains)]))
            note += f"\nClearly above {baseline}: {better or 'nothing'}."
        sections, sizes = [Section("Scores", note, shown)], self.class_sizes
        if len(sizes):
            total = f"{sizes.sum():,} labels in {len(sizes):,} classes."
            sections.insert(0, Section("Classes", total, sizes.to_frame("texts")))
        return sections


def _margins(scores: pd.DataFrame) -> pd.Series:
    folds = scores.shape[1]
    factor = stats.t.ppf(0.975, folds - 1) * np.sqrt(1 / folds + 1 / (folds - 1))
    return factor * scores.std(axis=1)
