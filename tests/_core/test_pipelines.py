"""The steps together, and inside scikit-learn's own compositions."""

import numpy as np
import pandas as pd
import pytest
from corpus import LABELS, TEXTS, word_vectors
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.random_projection import GaussianRandomProjection

from dgtext import (
    CorpusRealizer,
    DGRealizer,
    DGVectorizer,
    GraphOfWords,
    MeanPool,
    NgramIncidence,
    PersistenceSignature,
    StackPad,
    TextCleaner,
    WordVectors,
    split_sentences,
)
from dgtext.metrics import bcubed_f1


def liberti(*after, memory=None, **settings):
    steps = [TextCleaner(), GraphOfWords(), DGRealizer(random_state=0, **settings), StackPad(12)]
    return make_pipeline(*steps, *after, memory=memory)


def test_grid_search_over_k_method_and_reducer():
    pipeline = Pipeline([*liberti().steps, ("reduce", PCA()), ("cluster", KMeans(3, n_init=5))])
    grid = {
        "dgrealizer__n_components": [2, 5],
        "dgrealizer__method": ["qrt", "sdp"],
        "reduce": [PCA(4), GaussianRandomProjection(20, random_state=0)],
        "cluster__random_state": [0],
    }
    scorer = make_scorer(bcubed_f1)
    search = GridSearchCV(pipeline, grid, scoring=scorer, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(TEXTS, LABELS).best_score_ > 0.8


def test_grid_search_swaps_cloud_makers_under_a_union():
    union = make_union(PersistenceSignature(n_components=5), MeanPool())
    steps = [("clean", TextCleaner()), ("cloud", None), ("read", union)]
    makers = [
        make_pipeline(GraphOfWords(), DGRealizer(random_state=0)),
        CorpusRealizer(random_state=0),
        WordVectors(word_vectors()),
    ]
    pipeline = Pipeline([*steps, ("classify", LogisticRegression())])
    search = GridSearchCV(pipeline, {"cloud": makers}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(TEXTS, LABELS).cv_results_["mean_test_score"].min() > 0.9


def test_column_transformer_keeps_the_index():
    frame = pd.DataFrame({"text": TEXTS, "size": range(len(TEXTS))}, index=range(500, 590))
    signature = make_pipeline(TextCleaner(), CorpusRealizer(), PersistenceSignature(n_components=2))
    columns = ColumnTransformer(
        [("dg", liberti(), "text"), ("mean", DGVectorizer(3), ["text"]), ("ph", signature, "text")],
        remainder="passthrough",
    )
    with config_context(transform_output="pandas"):
        table = columns.fit_transform(frame)
    assert table.shape == (90, 120 + 3 + 4 + 1)
    assert list(table.index) == list(frame.index)
    assert_array_equal(table.iloc[:, :120], liberti().fit_transform(TEXTS))


def test_feature_union_with_a_sparse_part():
    union = make_union(liberti(), make_pipeline(TextCleaner(), NgramIncidence()))
    assert union.fit_transform(TEXTS).shape == (90, len(union.get_feature_names_out()))


def test_memory_gives_the_same_output(tmp_path):
    for _ in range(2):
        assert_array_equal(
            liberti(memory=str(tmp_path)).fit_transform(TEXTS), liberti().fit_transform(TEXTS)
        )
    assert len(list(tmp_path.rglob("output.pkl"))) == 3


def test_the_missing_step_is_named():
    with pytest.raises(ValueError, match="got tokens; put GraphOfWords before DGRealizer"):
        make_pipeline(TextCleaner(), DGRealizer()).fit(TEXTS)
    with pytest.raises(ValueError, match="got text; put TextCleaner before GraphOfWords"):
        GraphOfWords().fit(TEXTS)


@pytest.mark.filterwarnings("ignore:The texts have no word", "ignore:StackPad cut")
@given(st.lists(st.text(st.characters(), max_size=60), min_size=1, max_size=6))
def test_any_unicode_gives_finite_rows(texts):
    texts = texts + split_sentences(" ".join(texts), min_words=0)
    union = make_union(StackPad(), MeanPool(), PersistenceSignature(metric="angular"))
    for model in (make_pipeline(*liberti()[:3], union), DGVectorizer(random_state=0)):
        table = model.fit_transform(texts)
        assert len(table) == len(texts)
        assert np.isfinite(table).all()


def test_stack_pad_cuts_with_one_warning():
    stack = StackPad().fit([np.ones((2, 2))])
    with pytest.warns(UserWarning, match="cut 2 of 3") as caught:
        table = stack.transform([np.arange(6).reshape(3, 2), np.ones((5, 2)), []])
    assert len(caught) == 1
    assert_allclose(table, [[0, 1, 2, 3], [1, 1, 1, 1], [0, 0, 0, 0]])


@pytest.mark.parametrize("method", ["sdp", "qrt"])
def test_the_main_job_on_walden(walden, method):
    assert abs(len(walden) - 3940) < 394
    pipeline = liberti(PCA(400), method=method).set_params(stackpad__max_words=None)
    vectors = pipeline.fit_transform(walden)
    assert vectors.shape == (len(walden), 400)
    assert np.isfinite(vectors).all()
