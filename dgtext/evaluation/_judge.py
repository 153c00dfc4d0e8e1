"""One representation in one fold: its features, its model and its score."""

import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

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

from dgtext._core._interrupts import interruptibly
from dgtext._core._types import Matrix
from dgtext._core._validation import as_table
from dgtext.evaluation._candidates import MAJORITY, MEAN, STRONG, TFIDF, beside
from dgtext.evaluation._representations import seeded

Fold: TypeAlias = tuple[np.ndarray, np.ndarray]  # Training and test rows.
Features: TypeAlias = tuple[tuple[Matrix, Matrix], float]  # Theirs, and the seconds taken.
Scoring: TypeAlias = str | Callable[..., float]
_Row = tuple[str, int, float, float]  # Name, dimension, seconds, score.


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
        """Return the training and test features, and the seconds that they took."""
        start, step, y = time.perf_counter(), seeded(step, self.seed), self.y[fold[0]]
        train, test = ([self.texts[i] for i in rows] for rows in fold)
        if self.unlabelled and name in self.built_in:
            train += self.unlabelled
            y = np.concatenate([y, np.full((len(self.unlabelled), *y.shape[1:]), None)])
        with warnings.catch_warnings():  # These two cuts are stated in the docstring of compare.
            warnings.filterwarnings("ignore", "StackPad cut|PersistenceSignature thinned")
            first = as_table(step.fit_transform(train, y), len(train), name)[: len(fold[0])]
            second = as_table(step.transform(test), len(test), name)
        return (first, second), time.perf_counter() - start

    def rows(
        self, name: str, step: BaseEstimator | None, fold: Fold, words: Features
    ) -> list[_Row]:
        """Score ``step`` alone and with TF-IDF. No step means a constant guess, and TF-IDF."""
        if step is None:
            guess = MEAN if self.kind == "continuous" else MAJORITY
            nothing = [np.empty((len(rows), 0)) for rows in fold]
            return [self._score(guess, nothing, 0.0, fold), self._score(name, *words, fold)]
        X, seconds = self.features(name, step, fold)
        rows = [self._score(name, X, seconds, fold)]
        if name != STRONG:
            both = beside(words[0], X)
            rows.append(self._score(f"{TFIDF} + {name}", both, seconds + words[1], fold))
        return rows

    def _score(self, name: str, X: Sequence[Matrix], seconds: float, fold: Fold) -> _Row:
        start, is_default = time.perf_counter(), self.model is None or name in (MAJORITY, MEAN)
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
        return name, X[0].shape[1], seconds + time.perf_counter() - start, float(score)

    def _model_for(self, X: Matrix) -> BaseEstimator:
        """Return the linear model that suits the target, and dense features or sparse ones."""
        if not X.shape[1]:
            return DummyRegressor() if self.kind == "continuous" else DummyClassifier()
        if self.kind == "continuous":
            return Ridge() if sp.issparse(X) else make_pipeline(StandardScaler(), RidgeCV())
        model = LinearSVC() if sp.issparse(X) else LogisticRegression(max_iter=1000)
        model = OneVsRestClassifier(model) if self.kind == "multilabel" else model
        return model if sp.issparse(X) else make_pipeline(StandardScaler(), model)
