"""Points from labels: how much each feature weighs, and the fit on all texts or on folds."""

import numpy as np
import scipy.sparse as sp

from dgtext._core._targets import Target
from dgtext.embeddings._counts import count_table, document_frequency, presence
from dgtext.embeddings._descent import Layers, Solution, descend, P
from dgtext.embeddings._features import gram_table, pair_table
from dgtext.embeddings._products import sparse_rows
from dgtext.embeddings._vertices import Loss, Vertices
from dgtext.text._corpus import Corpus


class LabelledProblem:
    """The tables of a corpus, which every fold shares. ``prior`` has a row for each word."""

    def __init__(self, corpus: Corpus, prior: np.ndarray, n_components: int) -> None:
        n_words = len(corpus.words)
        self.words = count_table(corpus.tokens, corpus.ends, n_words)
        self.pairs, self.pair_keys = pair_table(corpus, n_components)
        self.grams, self.gram_keys = gram_table(corpus.words, n_components)
        self.holders = presence(self.words), presence(self.grams), presence(self.pairs)
        spread = document_frequency(self.words)
        spreads = spread, spread @ self.holders[1], document_frequency(self.pairs)
        own, grams, pairs = (
            np.log((1 + corpus.n_texts) / (1 + own.clip(max=corpus.n_texts))) + 1 for own in spreads
        )
        pairs *= P("PW", 1.3) * (12 / max(len(corpus.tokens) / corpus.n_texts, 1)) ** P("PL", .3)
        self.idf = own, P("GW", .45) * grams, pairs
        self.prior = prior * own[:, None]
        parts = [sp.eye_array(n_words, format="csr"), self.grams.T, sp.csr_array(self.prior.T)]
        tables = sp.vstack([part.tocsr() for part in parts]), self.words.T, self.pairs.T
        self.layers = Layers(*(sparse_rows(table.tocsr()) for table in tables), corpus.n_texts)

    def tfidf(self) -> sp.csr_array:
        """Return the texts as unit rows of their words' TF-IDF."""
        from sklearn.preprocessing import normalize

        return normalize(self.words @ sp.diags_array(self.idf[0]))

    def solve(
        self, target: Target, vertices: Vertices, n_steps: int, rng: np.random.Generator
    ) -> tuple[Solution, np.ndarray]:
        """Return the points, and each text's size. Free vertices are moved in place."""
        own, grams, pairs = self._weights(target)
        words = own**2 + _squared(self.grams) @ grams**2 + np.sum(self.prior**2, axis=1) * P("PSZ", 1)
        sizes = np.sqrt(_squared(self.words) @ words + _squared(self.pairs) @ pairs**2)
        weights = np.r_[own, grams, np.ones(self.prior.shape[1])], pairs
        n_labelled = target.weights.sum() ** 2 / np.sum(target.weights**2)
        epsilon = P("EPS", 3e-3) * (max(len(target.classes), 2) / 8) ** -P("EC", .2) * (n_labelled / 8000) ** -P("EN", .5)
        loss = Loss(target, vertices, sizes)
        n_axes = vertices.points.shape[1]
        return descend(self.layers, weights, loss, n_axes, epsilon, n_steps, rng), sizes

    def held_out(
        self, target: Target, vertices: Vertices, cv: int, n_steps: int, rng: np.random.Generator
    ) -> np.ndarray:
        """Return each labelled text's sum, from a fit that did not see its label."""
        held = vertices._replace(free=np.zeros_like(vertices.free))
        sums = np.zeros((self.layers.n_texts, held.points.shape[1]))
        # Dealing the texts in the order of their labels spreads even the smallest class.
        rows = rng.permutation(np.flatnonzero(target.weights))
        if target.kind != "multilabel":
            rows = rows[np.argsort(target.numbers[rows], kind="stable")]
        for fold in range(min(cv, len(rows))):
            weights = target.weights.copy()
            weights[rows[fold::cv]] = 0
            solution, _ = self.solve(target._replace(weights=weights), held, n_steps, rng)
            sums[rows[fold::cv]] = solution.texts[rows[fold::cv]]
        return sums

    def _weights(self, target: Target) -> list[np.ndarray]:
        """Weigh a feature by its idf, and by how unevenly the classes hold it."""
        shares = target.weights / target.weights[target.weights > 0].mean()
        members = target.members
        if target.kind == "continuous":
            high = target.numbers > np.average(target.numbers, weights=shares)
            members = sp.csr_array(np.c_[high, ~high])
        elif target.kind == "multilabel":
            members = sp.hstack([members, sp.csr_array((members.sum(axis=1) == 0)[:, None])])
        members = sp.csr_array(members.T * shares, dtype=np.float32)
        words = members @ self.holders[0]
        counts = words, words @ self.holders[1], members @ self.holders[2]
        return [idf * _unevenness(own) ** P("NB", .7) for idf, own in zip(self.idf, counts, strict=True)]


def _unevenness(counts: sp.csr_array) -> np.ndarray:
    """Return each column's largest naive Bayes log-ratio (Wang and Manning 2012), in any row."""
    totals, sizes = counts.sum(axis=0), counts.sum(axis=1)
    highest, lowest = np.ones_like(totals), np.ones_like(totals)
    for row in np.flatnonzero(sizes):
        inside, span = np.zeros_like(totals), slice(*counts.indptr[row : row + 2])
        inside[counts.indices[span]] = counts.data[span]
        ratios = (inside + 1) / ((totals - inside).clip(0) + 1)
        ratios *= (sizes.sum() - sizes[row] + len(totals)) / (sizes[row] + len(totals))
        np.maximum(highest, ratios, out=highest)
        np.minimum(lowest, ratios, out=lowest)
    return np.log(np.maximum(highest, 1 / lowest)) + P("NB0", 0.02)


def _squared(table: sp.csr_array) -> sp.csr_array:
    return sp.csr_array((table.data**2, table.indices, table.indptr), table.shape)
