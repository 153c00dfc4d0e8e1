"""What every public transformer must do. A new one joins as soon as dgtext exports it."""

import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
from corpus import LABELS, TEXTS, chain_parser, letter_counts, tiny_model, word_vectors
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

import dgtext
from dgtext import GraphOfWords, TextCleaner, WordGraph, WordVectors
from dgtext._core._base import VectorStep
from dgtext.testing import check_text_estimator

pytestmark = pytest.mark.filterwarnings("ignore:StackPad cut", "ignore:Can't test estimator")
VECTORS = word_vectors()
WORDS = list(VECTORS)
REQUIRED = {"WordVectors": {"source": VECTORS}, "SentenceVectors": {"encoder": letter_counts}}
REQUIRED["TokenVectors"] = {"model": tiny_model()}
REQUIRED["SyntaxGraph"] = {"parser": chain_parser, "stop_words": "english"}
REQUIRED["ThemeCoder"] = {"themes": ["bean, soil", "tide, sail", "moon"], "pretrained": False}
REQUIRED["OpinionClassifier"] = REQUIRED["CorpusMap"] = {"pretrained": False}


def make(name):
    step = getattr(dgtext, name)(**REQUIRED.get(name, {}))
    return step.set_params(random_state=0) if "random_state" in step.get_params() else step


OF_MATRICES = "DGReducer", "PersistenceClusterer"  # These take check_estimator as it is.
NAMES = [
    name
    for name in dgtext.__all__
    if hasattr(getattr(dgtext, name), "fit") and name not in OF_MATRICES
]
STEPS = [make(name) for name in NAMES] + [
    dgtext.DGRealizer(method="qrt", anchors=None, random_state=0),
    dgtext.DGRealizer(anchors=None, random_state=0),
    dgtext.GraphOfWords(related={"bean": WORDS[:20]}),
    dgtext.WordVectors(VECTORS, weighting="sif"),
    dgtext.StackPad(sparse_output=True),
    dgtext.MeanPool(remove_components=1),
    dgtext.PersistenceDiagrams(1, metric="cosine", sequence=True),
    dgtext.GraphStatistics(4, n_shuffles=3, random_state=0),
]
every_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: type(step).__name__)


def stages(texts):
    tokens = TextCleaner().fit_transform(list(texts))
    clouds = WordVectors(VECTORS).fit().transform(tokens)
    return [list(texts), list(tokens), list(GraphOfWords().transform(tokens)), list(clouds)]


def stage_of(step):
    """Find the one kind of input that a step takes."""
    taken = []
    for i, X in enumerate(stages(TEXTS[:4])):
        try:
            clone(step).fit(X)
            taken.append(i)
        except ValueError:
            pass
    assert len(taken) == 1
    return taken[0]


def native(step, texts=(*TEXTS[:30], "", "bean", "tide tide tide")):
    return stages(texts)[stage_of(step)]


def numbers(output):
    """Turn any step's output into one flat array per sample."""
    if sp.issparse(output):
        return list(output.toarray())
    rows = []
    for item in output.to_numpy() if hasattr(output, "iloc") else output:
        if isinstance(item, WordGraph):
            item = np.r_[[WORDS.index(w) for w in item.words], item.edges.ravel(), item.weights]
        elif isinstance(item, list) and item and isinstance(item[0], np.ndarray):
            item = np.vstack(item)
        elif isinstance(item, list) and item and isinstance(item[0], tuple | list | dict):
            item = [(len(phrase), score) for phrase, score in item]
        elif isinstance(item, list):
            item = [WORDS.index(word) for word in item]
        rows.append(np.asarray(item, float).ravel())
    return rows


def assert_same(first, second):
    for a, b in zip(first, second, strict=True):
        assert_array_equal(a, b)


def test_all_transformers_are_found():
    assert len(NAMES) >= 17


@pytest.mark.parametrize("step", [own for own in STEPS if getattr(own, "_gives", "") == "cloud"])
def test_each_point_has_a_name(step):
    X = native(step)
    fitted = clone(step).fit(X[:3])
    assert [*map(len, fitted.point_names(X))] == [*map(len, fitted.transform(X))]


@every_step
def test_check_estimator(step):
    check_estimator(step)


@every_step
def test_full_checks_through_the_adapter(step):
    results = check_text_estimator(step, words=WORDS)
    assert [row for row in results if row["status"] == "failed"] == []
    assert sum(row["status"] == "passed" for row in results) >= 46
    assert not get_tags(step).non_deterministic


@every_step
def test_clone_pickle_and_set_params(step):
    X = native(step)
    fitted = clone(step).fit(X)
    expected = numbers(fitted.transform(X))
    assert len(expected) == len(X)
    assert all(np.isfinite(row).all() for row in expected)
    assert_same(numbers(pickle.loads(pickle.dumps(fitted)).transform(X)), expected)
    assert_same(numbers(clone(fitted).fit_transform(iter(X))), expected)
    rebuilt = make(type(step).__name__).set_params(**step.get_params(deep=False))
    assert_same(numbers(rebuilt.fit_transform(X)), expected)


@every_step
def test_input_is_unchanged(step):
    X = native(step)
    before = copy.deepcopy(X)
    clone(step).fit(X).transform(X)
    assert_same(X, before)


@every_step
def test_batch_and_order_do_not_matter(step):
    X = native(step)
    fitted = clone(step).fit(X)
    whole = numbers(fitted.transform(X))
    assert_same(numbers(fitted.transform(X[::-1]))[::-1], whole)
    assert_same([numbers(fitted.transform([sample]))[0] for sample in X], whole)
    assert numbers(fitted.transform([])) == []


@every_step
def test_pandas_in_and_out(step):
    X = native(step)
    series = pd.Series(np.fromiter(X, object), index=np.arange(len(X)) + 100)
    expected = numbers(clone(step).fit_transform(X))
    for given in (series, series.to_frame("column")):
        fitted = clone(step).set_output(transform="pandas")
        output = fitted.fit_transform(given)
        assert list(output.index) == list(series.index)
        assert list(pd.DataFrame(output).columns) == list(fitted.get_feature_names_out())
        for a, b in zip(numbers(output), expected, strict=True):
            assert_allclose(a, b)


@every_step
def test_arrow_and_polars_in_and_polars_out(step):
    X = native(step)
    expected = numbers(clone(step).fit_transform(X))
    if isinstance(X[0], str | list):
        cells = [sample or None for sample in X]
        arrow, series = pa.array(cells), pl.Series("column", cells)
        chunked = pa.chunked_array([arrow[:5], arrow[5:]])
        for given in (arrow, chunked, pa.table({"column": arrow}), series, series.to_frame()):
            assert_same(numbers(clone(step).fit_transform(given)), expected)
    fitted = clone(step).set_output(transform="polars")
    output = fitted.fit_transform(X)
    if isinstance(step, VectorStep):
        assert output.columns == list(fitted.get_feature_names_out())
        output = output.to_numpy()
    assert_same(numbers(output), expected)


def test_pandas_output_keeps_sparse_fractions():
    class Fractions(dgtext.NgramIncidence):
        def transform(self, X):
            return self._wrap(sp.csr_matrix([[0.5, 0], [0, 1.25]]), X)

    frame = Fractions(1).set_output(transform="pandas").fit([["a"], ["b"]]).transform([])
    assert frame.to_numpy().tolist() == [[0.5, 0], [0, 1.25]]


@every_step
def test_bad_input_is_named(step):
    X = native(step)
    for missing in (None, float("nan"), pd.NA):
        if isinstance(X[0], str):
            found, empty = (clone(step).fit_transform([*X[:2], own]) for own in (missing, ""))
            assert_same(numbers(found), numbers(empty))
            continue
        with pytest.raises(ValueError, match="sample 2 is missing"):
            clone(step).fit([*X[:2], missing])
    with pytest.raises(ValueError, match="bare string"):
        clone(step).fit("one text")
    with pytest.raises(ValueError, match="0 samples"):
        clone(step).fit([])
    if get_tags(step).requires_fit:
        with pytest.raises(NotFittedError):
            clone(step).transform(X)


@every_step
def test_each_bad_parameter_is_named(step):
    X = native(step)
    y = None if is_classifier(step) else LABELS[: len(X)]
    for name in step.get_params(deep=False).keys() - {"verbose"}:
        with pytest.raises(ValueError, match=name):
            clone(step).set_params(**{name: -1.5}).fit(X, y)
