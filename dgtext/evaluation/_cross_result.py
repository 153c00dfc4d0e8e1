"""The result of a cross-evaluation."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dgtext._core._types import Matrix
from dgtext._drawing import AS_TYPED, axes_or_new
from dgtext.evaluation._report import ScoreReport, Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BASELINE = "predict the mean"


class CrossEvaluation(ScoreReport):
    """The paper's Tables 1 and 2, as :func:`cross_evaluate` returns them.

    A row of ``losses`` is an input, such as ``"sdp-rp"``, and a column is the clustering that
    the network had to predict from it. Losses are means over the seeds.

    Attributes
    ----------
    dimensions : DataFrame
        The width of each representation (columns), after each reducer and originally (rows).
    n_clusters : DataFrame
        The clusters of each representation after each reducer, in the first seed.
    losses : DataFrame
        Mean squared error on the test rows.
    row_sums : Series
    baseline : Series
        The loss of predicting the mean of the training targets, for each clustering.
    table : DataFrame
        ``losses``, with ``baseline`` as a last row and the sums as a last column.
    spread : DataFrame
        The standard deviation over the seeds of each cell of ``table``. NaN for one seed.
    runs : DataFrame
        ``table`` for each seed, indexed by seed and input.
    inputs : dict
        Each reduced input by its name, with a row for each sentence, in the first seed.
    clusterings : DataFrame
        The cluster of each sentence (rows) by each input (columns), in the first seed.
    """

    _title = "dgtext: cross-evaluation"

    def __init__(
        self,
        dimensions: pd.DataFrame,
        n_clusters: pd.DataFrame,
        runs: pd.DataFrame,
        inputs: dict[str, Matrix] | None = None,
        clusterings: dict[str, np.ndarray] | None = None,
    ) -> None:
        self.inputs, self.clusterings = inputs or {}, pd.DataFrame(clusterings)
        self.dimensions, self.n_clusters = dimensions, n_clusters
        self.runs = runs.assign(sum=runs.sum(axis=1))
        by_input = self.runs.groupby(level="input", sort=False)
        self.table, self.spread = by_input.mean(), by_input.std()
        self.losses = self.table.iloc[:-1, :-1]
        self.row_sums, self.baseline = self.table.iloc[:-1, -1], self.table.iloc[-1, :-1]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the losses as a heat map, and return the Axes.

        Colour shows each loss as a share of its column's baseline.
        """
        ax, losses = axes_or_new(ax, self._figure_size()), self.table.iloc[:, :-1]
        shares = (losses / self.baseline.clip(lower=1e-12)).to_numpy()
        image = ax.imshow(shares, cmap="Blues_r", vmin=0, vmax=1, aspect="auto")
        for (i, j), loss in np.ndenumerate(losses.to_numpy()):
            colour = "white" if shares[i, j] < 0.4 else "black"
            ax.text(j, i, f"{loss:.3f}", ha="center", va="center", color=colour)
        ax.set_xticks(range(losses.shape[1]), losses.columns, **AS_TYPED)
        ax.set_yticks(range(losses.shape[0]), losses.index, **AS_TYPED)
        ax.set(xlabel="Clustering to predict", ylabel="Input")
        ax.figure.colorbar(image, ax=ax, label="Loss / baseline", extend="max")
        return ax

    def _sections(self) -> list[Section]:
        shown, n_seeds = self.table.map("{:.3f}".format), len(self.runs) // len(self.table)
        note = "Rows are inputs; columns are clusterings. A loss near the last row shows no skill."
        if n_seeds > 1:
            shown += self.spread.map(" ± {:.3f}".format)
            note += f"\nMean and standard deviation over {n_seeds} seeds."
        return [
            Section("Dimensions", "The width of each input.", self.dimensions),
            Section("Clusters", "The number of k-means clusters to learn.", self.n_clusters),
            Section("Test loss", note, shown),
        ]
