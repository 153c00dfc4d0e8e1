"""The steps that end a pipeline, before a user's own network or in a user's own search."""

import numpy as np
import pytest
from corpus import LABELS, TEXTS, labelled, word_vectors
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import dgtext as dg
from dgtext.metrics import word_gain_scorer

CLOUDS = dg.TextCleaner(), dg.WordVectors(word_vectors())
STEPS = [
    (dg.DGVectorizer(4, random_state=0),),
    (dg.DGVectorizer(4, random_state=0), dg.DGReducer(random_state=0)),
    (dg.CorpusMap(random_state=0, pretrained=False),),
    (dg.TextCleaner(), dg.NgramIncidence(1)),
    (dg.TextCleaner(), dg.TwIdf()),
    (*CLOUDS, dg.StackPad()),
    (*CLOUDS, dg.MeanPool()),
    (*CLOUDS, dg.PersistenceSignature()),
    (*CLOUDS, dg.PersistenceDimension(random_state=0)),
]


@pytest.mark.filterwarnings("ignore:.* too few points")
@pytest.mark.parametrize("steps", STEPS, ids=lambda steps: type(steps[-1]).__name__)
def test_float32_feeds_a_skorch_network(steps):
    skorch, torch = pytest.importorskip("skorch"), pytest.importorskip("torch")
    usual = clone(make_pipeline(*steps))
    single = clone(usual)
    single[-1].set_params(dtype=np.float32)
    expected, found = usual.fit_transform(TEXTS), single.fit_transform(TEXTS)
    assert found.dtype == np.float32
    assert abs(found - expected).max() < 1e-4

    module, loss = torch.nn.Linear(found.shape[1], 3), torch.nn.CrossEntropyLoss
    network = skorch.NeuralNetClassifier(module, criterion=loss, max_epochs=1, verbose=0)
    y = np.unique(LABELS, return_inverse=True)[1]
    assert len(make_pipeline(single, network).fit(TEXTS, y).predict(TEXTS[:5])) == 5


def test_incidence_warns_when_most_rows_are_empty(recwarn):
    model = make_pipeline(dg.TextCleaner(), dg.NgramIncidence(4)).fit(TEXTS)
    model.transform(TEXTS)
    assert not recwarn
    with pytest.warns(UserWarning, match="100% of these texts hold no 4-gram"):
        model.transform([f"quite new words number{i}" for i in range(10)])


class Given:
    def __init__(self, clusters):
        self.predict = lambda texts: clusters


def test_word_gain_of_known_clusterings():
    texts = ["ice snow frost", "bean hoe weed"] * 100
    assert_allclose(word_gain_scorer(Given([0] * 200), texts), 0, atol=1e-9)
    # Each of three words becomes twice as likely, and the cluster takes one bit to name.
    assert_allclose(word_gain_scorer(Given([0, 1] * 100), texts), 3 - 1, atol=0.03)
    assert_allclose(word_gain_scorer(Given([0, 0, 1, 1] * 50), texts), -1, atol=0.01)
    assert word_gain_scorer(Given(range(200)), texts) < -7


def test_a_search_without_labels_finds_the_subjects():
    model = make_pipeline(dg.DGVectorizer(random_state=0), KMeans(n_init=3, random_state=0))
    grid = {"dgvectorizer__n_components": [1, 5], "kmeans__n_clusters": [1, 2, 3, 6, 12]}
    search = GridSearchCV(model, grid, scoring=word_gain_scorer, cv=2).fit(labelled(300)[0])
    assert search.best_params_ == {"dgvectorizer__n_components": 5, "kmeans__n_clusters": 3}
