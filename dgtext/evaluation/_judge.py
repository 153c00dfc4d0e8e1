"""One representation in one fold: its features, its model and its score."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import check_scoring
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from dgtext._core._types import Matrix
from dgtext._core._validation import as_table
from dgtext._core.working._interrupts import interruptibly
from dgtext.encoders._text_model import forget_vectors
from dgtext.evaluation._candidates import MAJORITY, MEAN, MODEL_ALONE, STRONG, TFIDF, beside
from dgtext.evaluation._representations import seeded
from dgtext.features._vectorizer import DGVectorizer
from dgtext.features.whole_text._fitting import are_few

Fold: TypeAlias = tuple[np.ndarray, np.ndarray]  # Training and test rows.
Scoring: TypeAlias = str | Callable[..., float]
_Row = tuple[str, int, float, float, float]  # Name, dimension, seconds, ms a text, score.


class Features(NamedTuple):
    """The training and the test features, the time for both, and that for one test text."""

    tables: tuple[Matrix, Matrix]
    seconds: float = 0.0
    ms_per_text: float = 0.0


@dataclass
class Judge:
    """``y`` goes with ``texts``. Steps named in ``built_in`` also learn from ``unlabelled``."""

    texts: list[str]
    y: np.ndarray
    kind: str
    unlabelled: list[str]
    built_in: set[str]
    model: BaseEstimator | None
    scoring: Scoring
    seed: int

    def features(self, name: str, step: BaseEstimator, fold: Fold) -> Features:
        """Fit a step on the training texts of a fold, and apply it to the test texts."""
        start, step = time.perf_counter(), seeded(step, self.seed)
        train, test = ([self.texts[i] for i in rows] for rows in fold)
        with warnings.catch_warnings():  # These two cuts are stated in the docstring of compare.
            warnings.filterwarnings("ignore", "StackPad cut|PersistenceSignature thinned")
            first = self._fit_transform(name, step, train, self.y[fold[0]])
            forget_vectors(test)
            fitted = time.perf_counter()
            second = as_table(step.transform(test), len(test), name)
        end = time.perf_counter()
        return Features((first, second), end - start, 1000 * (end - fitted) / len(test))

    def rows(
        self, name: str, step: BaseEstimator | None, fold: Fold, words: Features
    ) -> list[_Row]:
        """Score ``step`` alone and with TF-IDF. No step means a constant guess, and TF-IDF."""
        if step is None:
            guess = MEAN if self.kind == "continuous" else MAJORITY
            nothing = Features((np.empty((len(fold[0]), 0)), np.empty((len(fold[1]), 0))))
            return [self._score(guess, nothing, fold), self._score(name, words, fold)]
        alone = self.features(name, step, fold)
        rows = [self._score(name, alone, fold)]
        if name != STRONG:
            times = alone.seconds + words.seconds, alone.ms_per_text + words.ms_per_text
            both = Features(beside(words.tables, alone.tables), *times)
            rows.append(self._score(f"{TFIDF} + {name}", both, fold))
        return rows

    def _fit_transform(
        self, name: str, step: BaseEstimator, texts: list[str], y: np.ndarray
    ) -> Matrix:
        """Return the rows of ``texts``. A built-in step is given the unlabelled texts too."""
        more = self.unlabelled if name in self.built_in and name != MODEL_ALONE else []
        if isinstance(step, DGVectorizer) and are_few(len(texts), len(texts) + len(more)):
            step, more = step.set_params(unlabelled=more), []
        if more:
            y = np.concatenate([y, np.full((len(more), *y.shape[1:]), None)])
        table = as_table(step.fit_transform(texts + more, y), len(texts) + len(more), name)
        return table[: len(texts)]

    def _score(self, name: str, features: Features, fold: Fold) -> _Row:
        start, is_default = time.perf_counter(), self.model is None or name in (MAJORITY, MEAN)
        X = features.tables
        model = seeded(self._model_for(X[0]) if is_default else self.model, self.seed)
        with warnings.catch_warnings():  # A rare one of several labels may miss a fold.
            warnings.filterwarnings("ignore", "Label .* is present in all training examples")
            if is_default:
                interruptibly(model.fit, X[0], self.y[fold[0]])
            else:
                model.fit(X[0], self.y[fold[0]])
        try:
            score = check_scoring(model, self.scoring)(model, X[1], self.y[fold[1]])
        except AttributeError as error:
            raise ValueError(f"This scoring needs another classifier: {error}") from error
        seconds = features.seconds + time.perf_counter() - start
        return name, X[0].shape[1], seconds, features.ms_per_text, float(score)

    def _model_for(self, X: Matrix) -> BaseEstimator:
        """Return the linear model that suits the target, and dense features or sparse ones."""
        if not X.shape[1]:
            return DummyRegressor() if self.kind == "continuous" else DummyClassifier()
        if self.kind == "continuous":
            return Ridge() if sp.issparse(X) else make_pipeline(StandardScaler(), RidgeCV())
        model = LinearSVC() if sp.issparse(X) else LogisticRegression(max_iter=1000)
        model = OneVsRestClassifier(model) if self.kind == "multilabel" else model
        return model if sp.issparse(X) else make_pipeline(StandardScaler(), model)
