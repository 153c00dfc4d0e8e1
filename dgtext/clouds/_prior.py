"""Pretrained word vectors, as the prior of a fit."""

import copy
import os
from collections.abc import Mapping
from itertools import islice
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dgtext._core import _limits
from dgtext.clouds._table import changed_settings, fit_on_corpus, rows_of, warn_of_unknown_words
from dgtext.clouds._word_vectors import WordVectors
from dgtext.embeddings._transfer import Pretrained
from dgtext.geometry._axes import unit_rows
from dgtext.io._drafts import FilePath
from dgtext.text._corpus import Corpus
from dgtext.text._words import normalize

Vectors: TypeAlias = "FilePath | Mapping[str, ArrayLike] | pd.DataFrame | WordVectors | None"
_WORDS, _NUMBERS = 100_000, 2**23  # At most, of the pretrained words that a fit keeps for later.
_CENTRED = 1000  # The mean of fewer vectors holds their subject, not only what all words share.


def check_vectors(vectors: object) -> None:
    """Require a value that ``vectors`` takes."""
    is_mapping = hasattr(vectors, "keys") or hasattr(vectors, "index_to_key")
    if not (is_mapping or isinstance(vectors, str | os.PathLike | WordVectors | None)):
        raise ValueError(
            f"vectors must be a path, a mapping, WordVectors or None; got {type(vectors).__name__}."
        )


def shared_vectors(vectors: Vectors) -> dict[str, object]:
    """Return what a clone shares. ``WordVectors`` is copied, as a search may set parameters."""
    return {"vectors": copy.copy(vectors) if isinstance(vectors, WordVectors) else vectors}


def load_prior(vectors: Vectors, corpus: Corpus, n_components: int) -> Pretrained | None:
    """Read ``vectors``, and warn if they know little of the corpus."""
    if vectors is None:
        return None
    table = vectors if isinstance(vectors, WordVectors) else WordVectors(vectors)
    if hasattr(table, "embedding_") and not changed_settings(table):
        warn_of_unknown_words(table, corpus)
    else:
        table = WordVectors(table.source, max_words=table.max_words, encoding=table.encoding)
        fit_on_corpus(table, corpus, None)
    most = min(_WORDS, _NUMBERS // n_components)
    centre = unit_rows(table.embedding_[:_WORDS]).mean(axis=0) * (len(table.embedding_) >= _CENTRED)

    def directions(words: list[str]) -> np.ndarray:
        _limits.check_dense(len(words), table.embedding_.shape[1], "Raise min_df.")
        rows = rows_of(table, words)
        return (
            unit_rows(unit_rows(table.embedding_[rows]) - centre) * (rows >= 0)[:, None]
        ).astype("f")

    words = dict.fromkeys(map(normalize, islice(table.vocabulary_, most)))
    return Pretrained([word for word in words if word.split() == [word]], directions)
