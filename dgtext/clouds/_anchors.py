"""Anchors: the vectors of its words, onto which a realization is moved rigidly."""

import copy
import warnings

import numpy as np
from sklearn.base import clone

from dgtext._core import _limits
from dgtext._core._types import Labels
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.clouds._table import (
    WordTable,
    changed_settings,
    fit_on_corpus,
    independent_copy,
    rows_of,
    warn_of_unknown_words,
)
from dgtext.clouds._word_vectors import WordVectors
from dgtext.geometry._axes import main_axes
from dgtext.geometry._placing import Anchors
from dgtext.geometry.liberti._starts import gaussian, random_streams
from dgtext.text._corpus import Corpus

_TIE_BREAK = 1e-3


def fit_anchors(
    anchors: str | WordTable,
    earlier: WordTable | None,
    corpus: Corpus,
    y: Labels,
    n_components: int,
    seed: int,
) -> WordTable:
    """Return the fitted table that ``anchors`` stands for. A fitted one is used as it is.

    ``earlier`` is the table of the last fit, which serves if the anchors' file is gone.
    """
    if isinstance(anchors, str):  # Anchors of a smaller width are padded.
        anchors = CorpusRealizer(min(n_components, _limits.WORD_COMPONENTS))
    if hasattr(anchors, "embedding_"):
        if not (changed := changed_settings(anchors)):
            warn_of_unknown_words(anchors, corpus)
            return independent_copy(anchors)
        warnings.warn(
            f"The anchors were fitted with another {' and '.join(changed)}, so they are fitted "
            "again, on these graphs. To search their parameters, pass unfitted anchors.",
            stacklevel=3,
        )
    table = clone(anchors)
    if isinstance(earlier, WordVectors) and type(earlier) is type(anchors):
        table = copy.copy(earlier).set_params(**anchors.get_params())
    elif isinstance(table, CorpusRealizer) and table.random_state is None:
        table.set_params(random_state=seed)
    return fit_on_corpus(table, corpus, y)


def anchor_map(
    table: WordTable, vertices: Corpus, n_components: int, length: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``origin`` and ``basis``: a word's anchor is ``(vector - origin) @ basis``.

    Wider vectors are reduced by PCA of the training words; narrower ones are padded.
    """
    rows = rows_of(table, vertices.words)[vertices.tokens]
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
    vertices: Corpus, table: WordTable, origin: np.ndarray, basis: np.ndarray
) -> Anchors:
    """Return the anchors of each graph's words. An unknown word's is near zero."""
    rows = rows_of(table, vertices.words)
    # Too few distinct anchors leave the pose open. A nudge by each word's spelling decides it.
    streams = random_streams(0, [word.encode("utf-8", "surrogatepass") for word in vertices.words])
    anchors = gaussian(np.arange(len(streams) + 1), basis.shape[1], streams)
    anchors *= _TIE_BREAK
    # Unlike a BLAS product, einsum gives a row the same bits in any batch.
    anchors[rows >= 0] += np.einsum("ij,jk->ik", table.embedding_[rows[rows >= 0]] - origin, basis)
    return Anchors(anchors, vertices.tokens, vertices.ends)
