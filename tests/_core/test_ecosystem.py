"""Saving with skops, and tables that are sparse or single."""

import pickle
import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp
import skops.io
from corpus import TEXTS
from numpy.testing import assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from dgtext import (
    DGRealizer,
    GraphOfWords,
    NgramIncidence,
    PersistenceSignature,
    StackPad,
    TextCleaner,
)


@pytest.mark.parametrize(
    "steps",
    [
        [NgramIncidence(2)],
        [GraphOfWords(), DGRealizer(3), StackPad()],
        [GraphOfWords(), DGRealizer(3, anchors=None), PersistenceSignature()],
    ],
)
def test_skops_saves_and_opens(steps):
    pipeline = make_pipeline(TextCleaner(), *steps).fit(TEXTS)
    names = pipeline.get_feature_names_out()
    saved = skops.io.dumps(pipeline)
    opened = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))
    assert_array_equal(opened.get_feature_names_out(), names)
    assert abs(opened.transform(TEXTS) - pipeline.transform(TEXTS)).max() == 0


@pytest.mark.parametrize("n", [1, 2, 4])
def test_ngrams_against_count_vectorizer(n):
    def ngrams(tokens):
        return [tuple(tokens[i : i + n]) for i in range(max(len(tokens) - n + 1, bool(tokens)))]

    rng = np.random.default_rng(0)
    words = [*map(str, range(300))]
    tokens = [[words[i] for i in rng.zipf(1.2, rng.integers(7)) % 300] for _ in range(2000)]
    ours = NgramIncidence(n).fit(tokens[:3])
    assert len(ours.vocabulary_) < 20  # A later fit must not keep this.
    theirs = CountVectorizer(analyzer=ngrams, binary=True)
    assert (ours.fit_transform(tokens[:1500]) != theirs.fit_transform(tokens[:1500])).nnz == 0
    assert ours.vocabulary_ == theirs.vocabulary_
    assert (ours.transform(tokens) != theirs.transform(tokens)).nnz == 0


@pytest.mark.filterwarnings("ignore:StackPad cut")
def test_sparse_rows_are_the_dense_ones():
    clouds = [np.random.default_rng(n).normal(size=(n, 3)) for n in (4, 0, 9, 1)]
    sparse = StackPad(5, dtype="float32", sparse_output=True).fit_transform(clouds)
    assert sp.issparse(sparse)
    assert (sparse.dtype, sparse.nnz) == (np.float32, 30)
    assert_array_equal(sparse.toarray(), StackPad(5).fit_transform(clouds).astype(np.float32))


def test_a_single_table_is_built_in_place():
    tracemalloc.start()
    table = StackPad(1000, dtype="float32").fit_transform([np.ones((3, 10))] * 200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * table.nbytes


def test_a_large_table_is_an_ordinary_array():
    table = StackPad(2000).fit_transform([np.ones((3, 10))] * 1000)
    table += 1
    assert (table.shape, table.sum()) == ((1000, 20_000), 20_030_000)


def test_what_passes_between_steps_is_pickled_whole_and_acts_as_an_array():
    tokens = TextCleaner().fit_transform([*TEXTS[:5], ""])
    graphs = GraphOfWords().transform(tokens)
    for samples in (tokens, graphs, graphs[:4].reshape(2, 2)):
        assert pickle.loads(pickle.dumps(samples)).tolist() == samples.tolist()
    assert repr(tokens).startswith("array([list(")
    assert (graphs == graphs).all() is np.True_
    assert not pickle.loads(pickle.dumps(graphs))[0].edges.flags.writeable


def test_a_pipelines_memory_fits_each_step_once(tmp_path):
    for _ in range(3):
        steps = TextCleaner(), GraphOfWords(), DGRealizer(3, random_state=0), StackPad()
        make_pipeline(*steps, "passthrough", memory=str(tmp_path)).fit(TEXTS)
    assert len([*tmp_path.rglob("output.pkl")]) == 4
