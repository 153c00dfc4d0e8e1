"""A linear model of the texts' words, which has learned to give a pretrained model's vectors."""

from itertools import compress, repeat

import numpy as np
import scipy.sparse as sp
from sklearn.preprocessing import normalize

from dgtext._core._saved import SavedPart
from dgtext.embeddings._counts import count_table, document_frequency
from dgtext.text._cleaning import Cleaning
from dgtext.text._corpus import Corpus, smoothed_idf

_RIDGE = 0.3
_STEPS = 25  # Of conjugate gradients.


class Student(SavedPart):
    """Learns from the model's vectors of a sample, by ridge regression.

    It reads a text's words, by TF-IDF. It also reads the corpus's own vector of the text, which
    knows the words that the sample lacks.
    """

    vocabulary: dict[str, int]
    idf: np.ndarray
    weights: np.ndarray

    def __init__(self, texts: list[str], corpus_rows: np.ndarray, goals: np.ndarray) -> None:
        corpus = Cleaning().corpus(texts, "CorpusMap")
        # The corpus's own order of words is not the same in every run, and would change rounding.
        words = sorted(compress(corpus.words, corpus.counts()))
        self.vocabulary = {word: column for column, word in enumerate(words)}
        self.idf = smoothed_idf(len(texts), document_frequency(self._counts(corpus))[:-1])
        self.weights = _ridge(self._features(texts, corpus_rows), goals)

    def __call__(self, texts: list[str], corpus_rows: np.ndarray) -> np.ndarray:
        """Return the vectors that the model would give, as nearly as the words tell."""
        return self._features(texts, corpus_rows) @ self.weights

    def _features(self, texts: list[str], corpus_rows: np.ndarray) -> sp.csr_array:
        words = self._counts(Cleaning().corpus(texts, "CorpusMap"))
        words.data = np.sqrt(words.data) * self.idf[words.indices]
        return sp.hstack([normalize(words), sp.csr_array(corpus_rows)], "csr", np.float32)

    def _counts(self, corpus: Corpus) -> sp.csr_array:
        """Count the known words of each text. One more column stays empty, so there is one."""
        columns = np.fromiter(map(self.vocabulary.get, corpus.words, repeat(-1)), np.int32)
        return count_table(*corpus.renumbered(columns), len(self.vocabulary) + 1)


def _ridge(features: sp.csr_array, goals: np.ndarray) -> np.ndarray:
    """Solve for all columns of ``goals`` at once. scikit-learn takes one at a time."""
    transposed = features.T.tocsr()
    residual = transposed @ goals
    weights, direction = np.zeros_like(residual), residual.copy()
    squares = np.einsum("ij,ij->j", residual, residual)
    for _ in range(_STEPS):
        image = transposed @ (features @ direction) + np.float32(_RIDGE) * direction
        lengths = squares / np.einsum("ij,ij->j", direction, image).clip(1e-30)
        weights += lengths * direction
        residual -= lengths * image
        earlier, squares = squares, np.einsum("ij,ij->j", residual, residual)
        direction = residual + squares / earlier.clip(1e-30) * direction
    return weights
