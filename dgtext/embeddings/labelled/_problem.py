"""Points from labels: how much each feature weighs, and the fit on all texts or on folds."""

import numpy as np
import scipy.sparse as sp

from dgtext._core._targets import Target
from dgtext.embeddings._counts import count_table, document_frequency, presence, sparse_rows
from dgtext.embeddings._keys import Keyed, gram_table, keyed, pair_table
from dgtext.embeddings._transfer import Kin
from dgtext.embeddings.labelled._descent import FeaturePoints, Layers, learn_feature_points
from dgtext.embeddings.labelled._vertices import Loss, Vertices, standard_numbers
from dgtext.text._corpus import Corpus, smoothed_idf

# Beside a word's own feature: a gram, a pair, a pretrained vector, and its kin.
_GRAM, _PAIR, _PRETRAINED, _KIN = 0.45, 1.3, 1.5, 3.0
_UNSEEN = 1.3  # A word that no text holds has no point of its own, so its prior counts more.
_SHORT, _PAIR_FADING = 12, 0.3  # A pair counts as this length over the texts' mean, to this power.
_EMPHASIS, _KIN_EMPHASIS = 0.8, 0.5  # A feature weighs as its unevenness, to this power.
_EVEN = 0.02  # The least unevenness, so that every feature can be learned.
# Adam's epsilon is large, which keeps rare features from overfitting. It is this for 8 classes
# and 8,000 labelled texts, and falls with each by a power.
_EPSILON, _BY_CLASSES, _BY_TEXTS = 3e-3, 0.2, 0.75


class LabelledProblem:
    """The tables of a corpus, which every fold shares.

    ``prior`` holds each word's pretrained vector, and ``profiles`` what co-occurrence says of
    the first words. Either may have no column. Profiles count by the ``unlabelled`` share.
    """

    def __init__(
        self, corpus: Corpus, width: int, prior: np.ndarray, profiles: np.ndarray, unlabelled: float
    ) -> None:
        n_texts, n_words = corpus.n_texts, len(corpus.words)
        self.words = count_table(corpus.tokens, corpus.ends, n_words)
        self.pairs, self.pair_keys = pair_table(corpus, width)
        grams, self.gram_keys = gram_table(corpus.words, width)
        self.kin = Kin(prior)
        kin = self.kin(prior)
        self.holders = presence(self.words), presence(grams), kin, presence(self.pairs)

        spread = document_frequency(self.words)
        spreads = spread, spread @ self.holders[1], document_frequency(self.pairs)
        self.idf, gram_idf, pair_idf = (
            smoothed_idf(n_texts, held_by.clip(max=n_texts)) for held_by in spreads
        )
        fading = (_SHORT / max(len(corpus.tokens) / n_texts, 1)) ** _PAIR_FADING
        self.scales = self.idf, _GRAM * gram_idf, _KIN, _PAIR * fading * pair_idf

        dense = _dense_parts(prior, profiles, spread, unlabelled)
        rare = sp.diags_array(self.idf)
        parts = sp.hstack(
            [sp.eye_array(n_words, dtype="f"), grams, rare @ kin, rare @ dense], "csr"
        )
        self.squares = _squared(parts), _squared(self.words), _squared(self.pairs)
        rows = [sparse_rows(table.T.tocsr()) for table in (parts, self.words, self.pairs)]
        self.layers = Layers(rows[0], rows[1], rows[2], n_texts)

    def tfidf(self) -> sp.csr_array:
        """Return the texts as unit rows of their words' TF-IDF."""
        from sklearn.preprocessing import normalize

        return normalize(self.words @ sp.diags_array(self.idf))

    def solve(
        self, target: Target, vertices: Vertices, n_steps: int, rng: np.random.Generator
    ) -> FeaturePoints:
        """Learn the points. Free vertices are moved in place."""
        parts, pairs = self._weights(target)
        sizes = np.sqrt(self.squares[1] @ (self.squares[0] @ parts**2) + self.squares[2] @ pairs**2)
        n_labelled = target.weights.sum() ** 2 / np.sum(target.weights**2)
        n_classes, n_axes = max(len(target.classes), 2), vertices.points.shape[1]
        epsilon = _EPSILON * (8 / n_classes) ** _BY_CLASSES * (8000 / n_labelled) ** _BY_TEXTS
        loss = Loss(target, vertices, sizes)
        return learn_feature_points(
            self.layers, (parts, pairs), loss, n_axes, epsilon, n_steps, rng
        )

    def held_out(
        self, target: Target, vertices: Vertices, cv: int, n_steps: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the labelled texts, and each one's sum by a fit that did not see its label."""
        held = vertices._replace(free=np.zeros_like(vertices.free))
        # Dealing the texts in the order of their labels spreads even the smallest class.
        rows = rng.permutation(np.flatnonzero(target.weights))
        if target.kind != "multilabel":
            rows = rows[np.argsort(target.numbers[rows], kind="stable")]
        sums = np.zeros((len(rows), held.points.shape[1]))
        for fold in range(min(cv, len(rows))):
            weights = target.weights.copy()
            weights[rows[fold::cv]] = 0
            solution = self.solve(target._replace(weights=weights), held, n_steps, rng)
            sums[fold::cv] = solution.texts[rows[fold::cv]]
        return rows, sums

    def tables(self, solution: FeaturePoints) -> tuple[Keyed | None, Keyed | None]:
        """Return the points of the grams and of the pairs, by their keys."""
        grams = solution.parts[len(self.idf) :][: len(self.gram_keys)]
        return keyed(self.gram_keys, grams), keyed(self.pair_keys, solution.pairs)

    def unseen_word_points(self, prior: np.ndarray, solution: FeaturePoints) -> np.ndarray:
        """Return the points of words that no text holds, by their pretrained vectors."""
        kin, points = self.kin(prior), solution.parts[len(self.idf) + len(self.gram_keys) :]
        linear = points[kin.shape[1] :][: prior.shape[1]]
        placed = kin @ points[: kin.shape[1]] + _PRETRAINED * prior @ linear
        return _UNSEEN * self.idf.max() * placed

    def _weights(self, target: Target) -> tuple[np.ndarray, np.ndarray]:
        """Weigh the parts and the pairs by their idf, and by how unevenly classes hold them."""
        shares = target.weights / target.weights[target.weights > 0].mean()
        members = target.members
        if target.kind == "continuous":
            high = standard_numbers(target) > 0
            members = sp.csr_array(np.c_[high, ~high])
        elif target.kind == "multilabel":
            members = sp.hstack([members, sp.csr_array((members.sum(axis=1) == 0)[:, None])])
        members = sp.csr_array(members.T * shares, dtype=np.float32)
        words = members @ self.holders[0]
        counts = words, words @ self.holders[1], words @ self.holders[2], members @ self.holders[3]
        powers = _EMPHASIS, _EMPHASIS, _KIN_EMPHASIS, _EMPHASIS
        *parts, pairs = (
            scale * _unevenness(held_by) ** power
            for scale, held_by, power in zip(self.scales, counts, powers, strict=True)
        )
        dense = np.ones(self.squares[0].shape[1] - sum(map(len, parts)))
        return np.concatenate([*parts, dense]), pairs


def _dense_parts(
    prior: np.ndarray, profiles: np.ndarray, spread: np.ndarray, unlabelled: float
) -> sp.csr_array:
    """Return each word's pretrained vector and its profile side by side, each at its weight."""
    profiles = np.pad(profiles, [(0, len(prior) - len(profiles)), (0, 0)])
    usual_length = np.sqrt(spread @ np.sum(profiles**2, axis=1) / spread.sum()) or 1
    return sp.csr_array(np.hstack([_PRETRAINED * prior, profiles * (unlabelled / usual_length)]))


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
    return np.log(np.maximum(highest, 1 / lowest)) + _EVEN


def _squared(table: sp.csr_array) -> sp.csr_array:
    return sp.csr_array((table.data**2, table.indices, table.indptr), table.shape)
