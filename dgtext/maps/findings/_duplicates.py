"""Groups of near-duplicates: texts that share nearly all of their words."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from dgtext._core._jit import kernel
from dgtext.geometry.neighbours._search import row_hashes
from dgtext.text._cleaning import Cleaning


def duplicate_groups(texts: list[str], near: np.ndarray, threshold: float) -> np.ndarray:
    """Number the groups, largest first, and give -1 to a text in none.

    Two texts are joined if they have the same words; or if one is ``near`` the other, and the
    Jaccard index of their words reaches ``threshold``. A negative entry of ``near`` is no text.
    """
    words = _word_sets(texts)
    _, first, word_set = np.unique(row_hashes(words), return_index=True, return_inverse=True)
    worded = np.flatnonzero(np.diff(words.indptr))
    same_pairs = np.array([worded, first[word_set[worded]]])
    rows, columns = _alike(words.indptr, words.indices, near, threshold).nonzero()
    alike_pairs = np.array([rows, near[rows, columns]])
    return _groups_by_size(np.hstack([same_pairs, alike_pairs]), len(texts))


def _word_sets(texts: list[str]) -> sp.csr_array:
    """Mark the words of each text, in a row whose columns are sorted."""
    corpus = Cleaning().corpus(texts, "CorpusMap")
    marks, shape = np.ones(len(corpus.tokens), bool), (len(texts), len(corpus.words) + 1)
    words = sp.csr_array((marks, corpus.tokens, corpus.ends), shape)
    words.sum_duplicates()
    return words


def _groups_by_size(pairs: np.ndarray, n_texts: int) -> np.ndarray:
    """Number the groups that ``pairs`` of texts connect, largest first. A lone text gets -1."""
    graph = sp.coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), (n_texts, n_texts))
    groups = connected_components(graph, directed=False)[1]
    sizes = np.bincount(groups)
    ranks = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.where(sizes > 1, ranks, -1)[groups]


@kernel
def _alike(ends: np.ndarray, words: np.ndarray, near: np.ndarray, threshold: float) -> np.ndarray:
    """Tell which of its ``near`` texts each text shares enough words with, by merging the two."""
    alike = np.zeros(near.shape, np.bool_)
    for i in range(len(near)):
        for column in range(near.shape[1]):
            j = near[i, column]
            if j < 0:
                continue
            a, b, size = ends[i], ends[j], ends[i + 1] - ends[i] + ends[j + 1] - ends[j]
            shared, spare = 0, size * (1 - threshold) / (1 + threshold) + 1e-9
            while a < ends[i + 1] and b < ends[j + 1] and spare >= 0:
                left, right = words[a] <= words[b], words[b] <= words[a]
                shared, spare = shared + (left and right), spare - (left != right)
                a, b = a + left, b + right
            alike[i, column] = shared > 0 and shared >= threshold * (size - shared) - 1e-9
    return alike
