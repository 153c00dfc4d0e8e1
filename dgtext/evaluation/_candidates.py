"""The pipelines that the experiments run: the controls, dgtext's own, and those of a user."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Self, TypeAlias

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

from dgtext._core._types import Labels, Matrix
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.clouds._dg_realizer import DGRealizer
from dgtext.embeddings._counts import count_table
from dgtext.encoders._model_names import ModelName, chosen_model
from dgtext.encoders._text_model import text_model
from dgtext.features._signature import PersistenceSignature
from dgtext.features._stack_pad import StackPad
from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry._point_sets import unit_rows
from dgtext.graphs._graph_of_words import GraphOfWords
from dgtext.graphs._tw_idf import TwIdf
from dgtext.io._drafts import FilePath
from dgtext.text._cleaner import TextCleaner
from dgtext.text._corpus import Corpus
from dgtext.text.languages._languages import is_for_english

MAJORITY, MEAN, TFIDF, STRONG = "majority class", "mean", "TF-IDF", "TF-IDF, pairs, characters"
TW_IDF, MODEL_ALONE = "TW-IDF", "pretrained model alone"
Step: TypeAlias = str | BaseEstimator  # A transformer, or the name of a built-in one.
Steps: TypeAlias = Sequence[str] | Mapping[str, Step]


def built_in_representations(
    n_components: int, cleaner: TextCleaner, target_type: str
) -> dict[str, BaseEstimator]:
    """Return dgtext's transformers of text, by the names of their rows."""
    signature = PersistenceSignature(max_points=100)
    vectorizer = partial(
        DGVectorizer, n_components, stop_words=cleaner.stop_words, stemmer=cleaner.stemmer
    )
    return {
        "DGVectorizer": vectorizer(),
        "DGVectorizer supervised": vectorizer(supervised=True, target_type=target_type),
        "sdp anchored": liberti_pipeline(cleaner, 40, n_components=n_components),
        "sdp as published": liberti_pipeline(cleaner, 40, n_components=n_components, anchors=None),
        TW_IDF: make_pipeline(cleaner, TwIdf(), Normalizer()),
        "signature": make_pipeline(cleaner, CorpusRealizer(n_components), signature),
    }


def pretrained_rows(
    n_components: int, cleaner: TextCleaner, target_type: str, pretrained: bool | FilePath
) -> dict[str, BaseEstimator]:
    """Return a pretrained model's own vectors, and the labelled column that is made with them."""
    vectorizer = DGVectorizer(
        n_components,
        supervised=True,
        stop_words=cleaner.stop_words,
        stemmer=cleaner.stemmer,
        target_type=target_type,
        pretrained=pretrained,
    )
    model = chosen_model(pretrained, is_for_english(cleaner.stop_words))
    alone = FunctionTransformer(_model_vectors, kw_args={"name": model})
    return {MODEL_ALONE: alone, "DGVectorizer pretrained": vectorizer}


def controls(n_components: int, cleaner: TextCleaner) -> dict[str, BaseEstimator]:
    """Return the transformers that owe nothing to geometry, TF-IDF of words apart."""
    words = TfidfVectorizer(analyzer=_words_and_pairs, sublinear_tf=True)
    characters = make_pipeline(_CharacterCounts(), TfidfTransformer(sublinear_tf=True))
    return {
        STRONG: make_pipeline(cleaner, make_union(words, characters)),
        "length": make_pipeline(cleaner, FunctionTransformer(_lengths)),
        "LSA": make_pipeline(tfidf(cleaner), _ClippedSVD(n_components), Normalizer()),
    }


def tfidf(cleaner: TextCleaner) -> Pipeline:
    """Return TF-IDF of the cleaner's words."""
    return make_pipeline(cleaner, TfidfVectorizer(analyzer=list, sublinear_tf=True))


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


class _CharacterCounts(TransformerMixin, BaseEstimator):
    """Counts of the 3- and 4-grams within words. Each distinct word is spelled only once."""

    def fit(self, X: Iterable[list[str]], y: Labels = None) -> Self:
        self.grams_ = CountVectorizer(analyzer="char_wb", ngram_range=(3, 4), lowercase=False)
        self.grams_.fit(Corpus.of(X).words)
        return self

    def transform(self, X: Iterable[list[str]]) -> sp.csr_matrix:
        corpus = Corpus.of(X)
        words = count_table(corpus.tokens, corpus.ends, len(corpus.words))
        counts = sp.csr_array(words @ self.grams_.transform(corpus.words))
        return sp.csr_matrix((counts.data, counts.indices, counts.indptr), counts.shape)


def _model_vectors(texts: list[str], name: ModelName) -> np.ndarray:
    return unit_rows(text_model(name, False).encode(texts, None))


def _words_and_pairs(tokens: list[str]) -> list[str]:
    return [*tokens, *map(" ".join, pairwise(tokens))]


def _lengths(texts: Iterable[list[str]]) -> np.ndarray:
    return np.log1p([[len(tokens)] for tokens in texts])


def liberti_pipeline(
    cleaner: TextCleaner, max_words: int | None = None, **realizer: Any
) -> Pipeline:
    """Return steps 1 to 4 of Liberti's section 4: text to a stacked realization."""
    return make_pipeline(cleaner, GraphOfWords(), DGRealizer(**realizer), StackPad(max_words))


def named(given: Steps, built_in: Mapping[str, Step], what: str) -> dict[str, Step]:
    """Read a list of names, or a mapping from name to transformer or built-in name."""
    if isinstance(given, str):
        given = [given]
    if isinstance(given, list | tuple) and all(isinstance(name, str) for name in given):
        given = dict(zip(given, given, strict=True))
    if not isinstance(given, Mapping):
        raise ValueError(f"{what} must be a list of names, or a dict from name to transformer.")
    for name, step in given.items():
        if not (step in built_in if isinstance(step, str) else hasattr(step, "fit_transform")):
            options = "".join(f", or {option!r}" for option in built_in)
            raise ValueError(f"{what}[{name!r}] must be a transformer{options}; got {step!r:.60}.")
    return {
        str(name): built_in[step] if isinstance(step, str) else step for name, step in given.items()
    }


def unset_seeds(estimator: BaseEstimator) -> list[str]:
    """Name each ``random_state`` of an estimator, or of its parts, that is None."""
    params = estimator.get_params() if hasattr(estimator, "get_params") else {}
    return [name for name in params if name.endswith("random_state") and params[name] is None]


def seeded(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """Return a clone in which each ``random_state`` that was None is ``seed``."""
    copy = clone(estimator, safe=False)
    names = unset_seeds(copy)
    return copy.set_params(**dict.fromkeys(names, seed)) if names else copy
