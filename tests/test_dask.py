import numpy as np
import pytest
from corpus import LABELS, TEXTS, labelled
from joblib import parallel_config
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from dgtext import DGRealizer, DGVectorizer, GraphOfWords, PersistenceSignature, TextCleaner

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, processes=True, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def executed(client):
    return np.array([*client.run(lambda dask_worker: dask_worker.state.executed_count).values()])


@pytest.mark.parametrize("verbose", [False, True])
def test_realizations_and_signatures_equal_the_serial_ones(client, verbose):
    texts = labelled(3000)[0]
    realizer = DGRealizer(random_state=0, verbose=verbose)
    steps = TextCleaner(), GraphOfWords(), realizer, PersistenceSignature()
    pipeline = make_pipeline(*steps).fit(TEXTS)
    before = executed(client)
    with parallel_config(backend="dask"):
        spread = pipeline.transform(texts)
    assert 2 < (executed(client) - before).sum() < len(texts) / 20
    assert_array_equal(spread, pipeline.transform(texts))


def test_the_vectorizer_uses_both_workers(client):
    model, texts = DGVectorizer(random_state=0, n_jobs=-1).fit(TEXTS), TEXTS * 1000
    before = executed(client)
    with parallel_config(backend="dask"):
        spread = model.transform(texts)
    assert (executed(client) > before).all()
    assert_array_equal(spread, model.transform(texts))


def test_a_search(client):
    pipeline = make_pipeline(DGVectorizer(random_state=0), LogisticRegression())
    search = GridSearchCV(pipeline, {"dgvectorizer__n_components": [1, 3]}, cv=2, n_jobs=-1)
    with parallel_config(backend="dask"):
        spread = search.fit(TEXTS, LABELS).cv_results_["mean_test_score"]
    serial = search.set_params(n_jobs=1).fit(TEXTS, LABELS).cv_results_["mean_test_score"]
    assert_array_equal(spread, serial)
