"""K numbers from a text's wide vector: first what it says of the labels, then its subject."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax

from dgtext._core._saved import SavedPart
from dgtext._core._targets import Target
from dgtext.embeddings._transfer import linear_map
from dgtext.embeddings.labelled._vertices import standard_numbers
from dgtext.encoders._model_names import ModelName
from dgtext.features.whole_text._regression import Regression, RegressionProblem
from dgtext.features.whole_text._space import ReadingOptions, WideSpace
from dgtext.geometry._point_sets import main_axes, unit_rows
from dgtext.text._cleaner import TextCleaner

BLOCK_TEXTS = 4096  # At one time.
# The axes that the labels leave over have this length beside a class's vertex, and twice as much
# with only so many labels.
_SUBJECT_LENGTH, _FEW_LABELS = 0.5, 150
_SHARPNESS = 12.0  # Of the softmax that turns the scores of classes into their shares.
_NUMBER_SCALE = 0.3  # A standard deviation is this long, which scaling a row then bends little.
# The labelled words' share of a score grows with the labels, up to one of these.
_WORDS_BESIDE_MODEL, _WORDS_WITHOUT_MODEL = 0.5, 0.8
_HALF_LABELS, _HALF_PER_CLASS = 800, 40  # With so many labels, that share is half of its most.
_AXIS_TEXTS = 3000  # Enough to find the main axes.


class LabelledTexts(NamedTuple):
    """Texts with their ``target``, and the classes' ``vertices`` from the fit of the words."""

    texts: list[str]
    target: Target
    vertices: np.ndarray


class WholeTextColumn(SavedPart):
    """Makes a text's row from its wide vector, and with labels also from its labelled words.

    The labels' axes hold the mean of the classes' vertices, each weighted by the text's score for
    it. The axes left over are the main axes of the wide vectors.
    """

    def __init__(self, space: WideSpace) -> None:
        self.space = space
        self.regression: Regression | None = None

    def fit_subject(
        self, texts: list[str], n_axes: int, reading: ReadingOptions, earlier: np.ndarray | None
    ) -> None:
        """Find ``n_axes`` main axes. With the texts' ``earlier`` values, find the axes of those."""
        vectors = self.space.vectors(texts, reading).astype(float)
        if earlier is not None:
            axes = linear_map(vectors, unit_rows(earlier), np.ones(len(vectors)))
        else:
            axes = main_axes(vectors.T @ vectors, min(n_axes, vectors.shape[1]))
        self.axes = np.pad(axes.T, [(0, n_axes - axes.shape[1]), (0, 0)]).astype(np.float32)

    def fit_labels(
        self, labelled: LabelledTexts, reading: ReadingOptions, rng: np.random.Generator
    ) -> RegressionProblem:
        """Learn the labels. The result holds the labelled texts, in order, for cross-fitting."""
        target = labelled.target
        rows = np.flatnonzero(target.weights)
        texts = [labelled.texts[i] for i in rows]
        blocks = (texts[start : start + BLOCK_TEXTS] for start in range(0, len(rows), BLOCK_TEXTS))
        vectors = np.vstack([self.space.vectors(block, reading) for block in blocks])
        goals, weights = _goals(target)[rows], target.weights[rows]
        problem = RegressionProblem(vectors, goals, weights / weights.mean(), rng)
        self.regression, self.kind = problem.solve(), target.kind
        self.vertices = labelled.vertices[: goals.shape[1]].astype(float)
        most = _WORDS_BESIDE_MODEL if self.space.model else _WORDS_WITHOUT_MODEL
        self.words_share = most / (
            1 + (_HALF_LABELS + _HALF_PER_CLASS * goals.shape[1]) / len(rows)
        )
        self.subject_length = _SUBJECT_LENGTH * (1 + _FEW_LABELS / len(rows))
        return problem

    def rows(self, texts: list[str], word_rows: np.ndarray, reading: ReadingOptions) -> np.ndarray:
        """Return the texts' rows. ``word_rows`` are the directions of their words' means."""
        return self._rows(self.space.vectors(texts, reading), word_rows, self.regression)

    def held_out_rows(
        self, problem: RegressionProblem, fold: np.ndarray, word_rows: np.ndarray
    ) -> np.ndarray:
        """Return the rows of a ``fold`` of the labelled texts, by a fit on the other folds."""
        regression = problem.solve(left_out=fold)
        blocks = (slice(start, start + BLOCK_TEXTS) for start in range(0, len(fold), BLOCK_TEXTS))
        parts = (self._rows(problem.vectors[fold[b]], word_rows[b], regression) for b in blocks)
        return np.vstack([*parts])

    def _rows(
        self, vectors: np.ndarray, word_rows: np.ndarray, regression: Regression | None
    ) -> np.ndarray:
        subject = unit_rows(np.einsum("ij,kj->ik", vectors, self.axes).astype(float))
        if regression is None:
            return subject
        by_words = np.einsum("ij,kj->ik", word_rows[:, : self.vertices.shape[1]], self.vertices)
        scores = (1 - self.words_share) * regression.scores(vectors) + self.words_share * by_words
        if self.kind == "multiclass":
            scores = softmax(_SHARPNESS * (scores + regression.means), axis=1)
        elif self.kind == "continuous":
            scores = _NUMBER_SCALE * scores
        among_vertices = np.einsum("ij,jk->ik", scores, self.vertices)
        is_known = vectors.any(axis=1, keepdims=True)
        return np.hstack([among_vertices * is_known, self.subject_length * subject])


def _goals(target: Target) -> sp.csr_array:
    """Return a column for each class or label, or the one column of numbers."""
    if target.kind == "continuous":
        return sp.csr_array(standard_numbers(target)[:, None])
    return target.members


class ColumnPlan(NamedTuple):
    """What the vectorizer's parameters ask of its column."""

    n_components: int
    model: ModelName | None
    cleaners: list[TextCleaner]
    reading: ReadingOptions
    earlier_rows: Callable[[list[str]], np.ndarray] | None  # The fit whose axes are to be kept.


def are_few(n_labelled: int, n_texts: int) -> bool:
    """Tell whether labels are so few that reading whole texts is worth its time."""
    return 2 * n_labelled < n_texts


def fit_column(
    texts: list[str], labelled: LabelledTexts | None, plan: ColumnPlan, rng: np.random.Generator
) -> tuple[WholeTextColumn, RegressionProblem | None]:
    """Learn from all ``texts``, of which the first may be ``labelled``."""
    n_labelled = np.count_nonzero(labelled.target.weights) if labelled else 0
    space = WideSpace(plan.model, plan.cleaners, unlabelled_share=1 - n_labelled / len(texts))
    kept = space.fit(texts, plan.n_components, plan.reading, rng)
    column = WholeTextColumn(space)

    n_label_axes = labelled.vertices.shape[1] if labelled else 0
    sample = kept[:: -(-len(kept) // _AXIS_TEXTS)]
    earlier = plan.earlier_rows(sample)[:, n_label_axes:] if plan.earlier_rows else None
    column.fit_subject(sample, plan.n_components - n_label_axes, plan.reading, earlier)
    return column, labelled and column.fit_labels(labelled, plan.reading, rng)


def cross_fitted_rows(
    column: WholeTextColumn,
    problem: RegressionProblem,
    held_out: tuple[np.ndarray, np.ndarray],
    cv: int,
) -> np.ndarray:
    """Return the rows of the labelled texts, each by a fit that did not see its label.

    ``held_out`` has those texts in the order in which they were dealt into folds, and the
    cross-fitted means of their words. The regression takes the same folds.
    """
    texts, word_means = held_out
    positions, word_rows = np.searchsorted(np.sort(texts), texts), unit_rows(word_means)
    rows = np.empty_like(word_rows)
    for fold in range(min(cv, len(texts))):
        rows[fold::cv] = column.held_out_rows(problem, positions[fold::cv], word_rows[fold::cv])
    return rows
