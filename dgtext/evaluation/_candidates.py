"""The rows of a comparison: controls, dgtext's representations, and how each is classified."""

from functools import partial

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler
from sklearn.svm import LinearSVC

from dgtext._core._types import Labels, Matrix, Stemmer, StopWords
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.evaluation._representations import liberti_pipeline
from dgtext.features._signature import PersistenceSignature
from dgtext.features._vectorizer import DGVectorizer
from dgtext.text._cleaner import TextCleaner
from dgtext.text._words import find_words, fold, mend


def own_representations(
    n_components: int, stop_words: StopWords, stemmer: Stemmer
) -> dict[str, BaseEstimator]:
    """Return dgtext's transformers of text, by the names of their rows."""
    signature = PersistenceSignature(max_points=100)
    cleaner = TextCleaner(stop_words, stemmer=stemmer)
    vectorizer = partial(DGVectorizer, n_components, stop_words=stop_words, stemmer=stemmer)
    return {
        "DGVectorizer": vectorizer(),
        "DGVectorizer supervised": vectorizer(supervised=True),
        "sdp anchored": liberti_pipeline(cleaner, 40, n_components=n_components),
        "sdp as published": liberti_pipeline(cleaner, 40, n_components=n_components, anchors=None),
        "signature": make_pipeline(cleaner, CorpusRealizer(n_components), signature),
    }


def controls(n_components: int) -> dict[str, BaseEstimator]:
    """Return the transformers that owe nothing to geometry, TF-IDF itself apart."""
    lsa = make_pipeline(tfidf(), _ClippedSVD(n_components), Normalizer())
    return {"length": FunctionTransformer(_lengths), "LSA": lsa}


def tfidf() -> TfidfVectorizer:
    """Return TF-IDF of all words, found as TextCleaner finds them in any script."""
    return TfidfVectorizer(analyzer=_words, sublinear_tf=True)


def classifier_for(X: Matrix) -> Pipeline | LinearSVC:
    """Return the linear classifier that suits dense features, or sparse ones."""
    if sp.issparse(X):
        return LinearSVC()
    return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))


def beside(words: tuple[Matrix, Matrix], other: tuple[Matrix, Matrix]) -> tuple[Matrix, Matrix]:
    """Join TF-IDF and other features, for training and test rows.

    Dense features are standardised, and together weigh half as much as TF-IDF.
    """
    if not sp.issparse(other[0]):
        scaler = StandardScaler().fit(other[0])
        weight = 0.5 / np.sqrt(other[0].shape[1])
        other = weight * scaler.transform(other[0]), weight * scaler.transform(other[1])
    train, test = (
        sp.hstack([a, sp.csr_matrix(b)], "csr") for a, b in zip(words, other, strict=True)
    )
    return train, test


class _ClippedSVD(TruncatedSVD):
    """TruncatedSVD that gives fewer components when there are fewer words."""

    def fit_transform(self, X: Matrix, y: Labels = None) -> np.ndarray:
        self.set_params(n_components=min(self.get_params()["n_components"], X.shape[1]))
        return super().fit_transform(X, y)


def _words(text: str) -> list[str]:
    return [*map(fold, find_words(mend(text)))]


def _lengths(texts: list[str]) -> np.ndarray:
    return np.log1p([[len(_words(text))] for text in texts])
