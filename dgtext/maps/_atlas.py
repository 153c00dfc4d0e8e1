"""The numbers of a map: from vectors to points, topics and how unusual each text is."""

import numpy as np

from dgtext._core._types import Matrix
from dgtext.geometry._nearest import Found, is_own
from dgtext.geometry._neighbours import EXACT_ROWS
from dgtext.geometry._placing import CANDIDATES
from dgtext.maps._reducer import DGReducer
from dgtext.maps._topics import assign, find_details, find_topics, smoothed
from dgtext.topology._density import log_density

Reading = tuple[np.ndarray, ...]  # The fields of a Sheet from ``points`` to ``unusual``.


class Atlas:
    """Is fitted on vectors of length 1, and reads others off. It holds only the distinct ones."""

    def __init__(self, reducer: DGReducer, near: Found, n_topics: int | None, seed: int) -> None:
        self.reducer, (found, distances) = reducer, near
        rows, owner = reducer._neighbours.rows, reducer._neighbours.owner
        copies = np.bincount(owner)
        smooth = smoothed(rows * copies[:, None].astype(np.float32), found, rows)
        # With more texts, the same topics should get fuller, and not more numerous.
        sample = owner[np.sort(np.random.default_rng(seed).permutation(len(owner))[:EXACT_ROWS])]
        centres, persistence = find_topics(rows[sample], smooth[sample], n_topics, reducer.n_jobs)
        topics = assign(smooth, centres)
        sizes = np.bincount(topics, copies, len(centres))
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        numbers = np.zeros(len(centres), np.int64)
        numbers[order] = np.arange(len(order))
        self.centres, self.persistence = centres[order], persistence[order]
        self.topics = numbers[topics]
        self.typical = np.einsum("ij,ij->i", rows, self.centres[self.topics])
        self.details = find_details(found, distances, self.topics)
        self.density = log_density(found, distances, copies, found.shape[1])
        self.densities = np.sort(self.density[owner])
        low, high = reducer.embedding_.min(axis=0), reducer.embedding_.max(axis=0)
        self.nowhere = low - 0.04 * max((high - low).max(), 1)

    def fitted(self) -> Reading:
        """Read off the vectors of the fit."""
        owner = self.reducer._neighbours.owner
        own = self.topics, self.details, self.typical, self._unusual(self.density)
        return self.reducer.embedding_, *(values[owner] for values in own)

    def read(self, vectors: np.ndarray, n_jobs: int | None) -> Reading:
        """Read off any vectors but zero ones."""
        parts = self.reducer._neighbours.visit(vectors, CANDIDATES, self._read, n_jobs)
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def spread(self, reading: Reading | None, known: np.ndarray, n_texts: int) -> Reading:
        """Put a reading in the rows ``known``. The other texts lie off the map, in no topic."""
        blank = self.nowhere, -1, -1, np.float32(0), np.nan
        whole = tuple(np.full((n_texts, *np.shape(value)), value) for value in blank)
        for target, values in zip(whole, reading or (), strict=False):
            target[known] = values
        return whole

    def _read(self, queries: Matrix, near: Found) -> Reading:
        (found, distances), neighbours = near, self.reducer._neighbours
        own, first, k = is_own(distances), found[:, 0], self.reducer.n_neighbors
        topics = assign(smoothed(queries, found, neighbours.rows), self.centres)
        topics[own] = self.topics[first[own]]
        details = np.where(self.topics[first] == topics, self.details[first], -1)
        density = -0.5 * np.log((distances[:, :k].astype(float) ** 2).mean(axis=1).clip(1e-60))
        density[own] = self.density[first[own]]
        typical = np.einsum("ij,ij->i", queries, self.centres[topics])
        return self.reducer._place(queries, near), topics, details, typical, self._unusual(density)

    def _unusual(self, density: np.ndarray) -> np.ndarray:
        """Return the share of the fitted texts that lie in denser places."""
        return 1 - np.searchsorted(self.densities, density, "right") / len(self.densities)
