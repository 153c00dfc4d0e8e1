"""Groups of near-duplicates: texts that share nearly all of their words."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from dgtext._core._jit import kernel
from dgtext.geometry._neighbours import row_hashes
from dgtext.text._cleaner import TextCleaner


def duplicate_groups(texts: list[str], near: np.ndarray, threshold: float) -> np.ndarray:
    """Number the groups, largest first, and give -1 to a text in none.

    Two texts are joined if they have the same words; or if one is ``near`` the other, and the
    Jaccard index of their words reaches ``threshold``. A negative entry of ``near`` is no text.
    """
    corpus, n = TextCleaner(None)._prepare()._corpus(texts), len(texts)
    marks = np.ones(len(corpus.tokens), bool)
    words = sp.csr_array((marks, corpus.tokens, corpus.ends), (n, len(corpus.words) + 1))
    words.sum_duplicates()
    _, first, same = np.unique(row_hashes(words), return_index=True, return_inverse=True)
    worded = np.flatnonzero(np.diff(words.indptr))
    rows, places = _alike(words.indptr, words.indices, near, threshold).nonzero()
    pairs = np.r_[worded, rows], np.r_[first[same[worded]], near[rows, places]]
    graph = sp.coo_array((np.ones(len(pairs[0]), bool), pairs), (n, n))
    parts = connected_components(graph, directed=False)[1]
    sizes = np.bincount(parts)
    return np.where(sizes > 1, np.argsort(np.argsort(-sizes, kind="stable")), -1)[parts]


@kernel
def _alike(ends: np.ndarray, words: np.ndarray, near: np.ndarray, threshold: float) -> np.ndarray:
    alike = np.zeros(near.shape, np.bool_)
    for i in range(len(near)):
        for place in range(near.shape[1]):
            j = near[i, place]
            if j < 0:
                continue
            a, b, size = ends[i], ends[j], ends[i + 1] - ends[i] + ends[j + 1] - ends[j]
            shared, spare = 0, size * (1 - threshold) / (1 + threshold) + 1e-9
            while a < ends[i + 1] and b < ends[j + 1] and spare >= 0:
                left, right = words[a] <= words[b], words[b] <= words[a]
                shared, spare = shared + (left and right), spare - (left != right)
                a, b = a + left, b + right
            alike[i, place] = shared > 0 and shared >= threshold * (size - shared) - 1e-9
    return alike
