"""PersistenceDiagrams: clouds to diagrams, and the points behind each bar."""

from collections.abc import Sequence

import pandas as pd
from sklearn.utils import Tags

from dgtext._core._base import RaggedStep
from dgtext._core._types import Clouds, Ragged
from dgtext.features._persistence import RipsStep
from dgtext.topology._rips import COLUMNS, generators


class PersistenceDiagrams(RipsStep, RaggedStep):
    """Turn each cloud into its persistence diagrams, in the form that gudhi's vectorizers take.

    A diagram is an array of rows (birth, death), with the finite bars of the Vietoris-Rips
    filtration. Nothing is learned in ``fit``.

    Parameters
    ----------
    homology_dimensions : int or sequence of int, default=(0, 1)
        0 counts clusters, 1 loops, 2 voids. An integer gives each cloud one diagram. A sequence
        gives it a list of them, from which gudhi's ``DimensionSelector`` picks.
    metric : {"euclidean", "angular", "cosine", "precomputed"}, default="euclidean"
        ``"angular"`` is the angle in radians, and ``"cosine"`` is 1 minus its cosine. Both leave
        out a point at the origin. With ``"precomputed"``, each sample is a square matrix of
        distances, in which infinity means no path.
    sequence : bool, default=False
        Whether each point is joined to the next from the start (Zhu 2013). A text that returns to
        a theme then makes a loop, and H0 has no bars. Repeats are kept, and nothing is thinned:
        a cloud over the size of ``max_points="auto"`` is refused.
    max_points : int, "auto" or None, default="auto"
        A cloud with more distinct points is thinned by farthest-point sampling, with one
        warning per call. ``"auto"`` is 1,000 up to H1, 145 for H2 and 60 for H3. None never
        thins. A cloud that is then too large to finish is refused before any work.
    n_jobs : int or None, default=None
        Threads. The output does not depend on it.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    homology_dimensions_ : tuple of int

    Examples
    --------
    >>> there_and_back = [[0], [4], [9], [5], [1]]
    >>> step = PersistenceDiagrams(1, sequence=True)
    >>> step.transform([there_and_back])[0]
    array([[1., 3.]])
    """

    _gives = "diagrams"

    def __init__(
        self,
        homology_dimensions: int | Sequence[int] = (0, 1),
        *,
        metric: str = "euclidean",
        sequence: bool = False,
        max_points: int | str | None = "auto",
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.homology_dimensions = homology_dimensions
        self.metric = metric
        self.sequence = sequence
        self.max_points = max_points
        self.n_jobs = n_jobs
        self.verbose = verbose

    def transform(self, X: Clouds) -> Ragged:
        """Return an object array with each cloud's diagram, or list of diagrams."""
        return self._wrap(self._diagrams(X), X)

    def bars(self, X: Clouds) -> list[pd.DataFrame]:
        """Return each cloud's bars, longest first, with the rows that start and end them.

        Returns
        -------
        list of DataFrame
            The columns are ``dimension``, ``birth`` and ``death``; ``birth_i`` and ``birth_j``,
            the rows of the cloud whose edge starts the bar; and ``death_i`` and ``death_j``, whose
            edge ends it. In H0, both birth rows are the first row of the cluster that dies. Of
            edges that tie, one is named. A cloud maker's ``point_names`` gives each row's word.
        """
        kinds = [int, float, float, int, int, int, int]
        return [
            pd.DataFrame(
                {
                    name: cells.astype(kind)
                    for name, cells, kind in zip(COLUMNS, table.T, kinds, strict=True)
                }
            )
            for table in self._run(self._clouds(X), generators)
        ]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags
