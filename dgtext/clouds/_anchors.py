"""Anchoring: moving each realization rigidly onto the vectors of its words."""

import copy
import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
from sklearn.base import clone

from dgtext._core import _limits
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.clouds._table import WordTable
from dgtext.clouds._word_vectors import WordVectors
from dgtext.geometry._axes import main_axes
from dgtext.geometry._procrustes import place
from dgtext.geometry._starts import gaussian, random_streams
from dgtext.graphs._word_graph import WordGraph

_TIE_BREAK = 1e-3


def fit_anchors(
    anchors: str | WordTable,
    earlier: WordTable | None,
    graphs: Sequence[WordGraph],
    y: Any,
    n_components: int,
    seed: int,
) -> WordTable:
    """Return the fitted table that ``anchors`` stands for. A fitted one is used as it is.

    ``earlier`` is the table of the last fit, which serves if the anchors' file is gone.
    """
    if isinstance(anchors, str):  # Anchors of a smaller width are padded.
        anchors = CorpusRealizer(min(n_components, _limits.WORD_COMPONENTS))
    samples = [list(graph.tokens) for graph in graphs]
    if hasattr(anchors, "embedding_"):
        if not (changed := anchors._changed_settings()):
            anchors._warn_of_unknown(anchors.unknown_share(samples))
            return copy.copy(anchors)
        warnings.warn(
            f"The anchors were fitted with another {' and '.join(changed)}, so they are fitted "
            "again, on these graphs. To search their parameters, pass unfitted anchors.",
            stacklevel=3,
        )
    if isinstance(earlier, WordVectors) and type(earlier) is type(anchors):
        return copy.copy(earlier).set_params(**anchors.get_params()).fit(samples)
    table = clone(anchors)
    if isinstance(table, CorpusRealizer) and table.random_state is None:
        table.set_params(random_state=seed)
    return table.fit(samples, y)


def anchor_map(
    table: WordTable, graphs: Sequence[WordGraph], n_components: int, length: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``origin`` and ``basis``: a word's anchor is ``(vector - origin) @ basis``.

    Wider vectors are reduced by PCA of the training words; narrower ones are padded.
    """
    rows = table._rows(list(chain.from_iterable(graph.words for graph in graphs)))
    rows, counts = np.unique(rows[rows >= 0], return_counts=True)
    vectors, shares = table.embedding_[rows].astype(float), counts / max(counts.sum(), 1)
    width = vectors.shape[1]
    origin, basis = np.zeros(width), np.eye(width, n_components)
    if width > n_components and len(rows) > 1:
        origin = shares @ vectors
        vectors = vectors - origin
        basis = main_axes((vectors.T * shares) @ vectors, n_components)
    size = np.sqrt(shares @ np.sum((vectors @ basis) ** 2, axis=1))
    return origin, basis * (length / size if length is not None and size > 1e-12 else 1.0)


def word_anchors(
    graphs: Sequence[WordGraph], table: WordTable, origin: np.ndarray, basis: np.ndarray
) -> list[np.ndarray]:
    """Return the anchors of each graph's words. An unknown word's is near zero."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    words = [[numbers[word] for word in graph.words] for graph in graphs]
    rows = table._rows(list(numbers))
    # Too few distinct anchors leave the pose open. A nudge by each word's spelling decides it.
    streams = random_streams(0, (word.encode(errors="surrogatepass") for word in numbers))
    anchors = gaussian(np.arange(len(streams) + 1), basis.shape[1], streams)
    anchors *= _TIE_BREAK
    # Unlike a BLAS product, einsum gives a row the same bits in any batch.
    anchors[rows >= 0] += np.einsum("ij,jk->ik", table.embedding_[rows[rows >= 0]] - origin, basis)
    return [anchors[own] for own in words]


def place_chunk(jobs: Sequence[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
    """Move each pair's points onto its anchors. Clouds of one size are moved together."""
    clouds = [points for points, _ in jobs]
    by_size = defaultdict(list)
    for i, points in enumerate(clouds):
        by_size[len(points)].append(i)
    for size, members in by_size.items():
        if size:
            points, anchors = map(np.array, zip(*(jobs[i] for i in members), strict=True))
            for i, cloud in zip(members, place(points, anchors), strict=True):
                clouds[i] = cloud
    return clouds
