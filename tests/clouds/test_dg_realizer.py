import numpy as np
import pytest
from corpus import LABELS, TEXTS, word_vectors
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity

from dgtext import CorpusRealizer, DGRealizer, GraphOfWords, StackPad, TextCleaner, WordVectors
from dgtext.metrics import edge_errors


def graphs_of(texts):
    return GraphOfWords().transform(TextCleaner().fit_transform(texts))


GRAPHS = graphs_of(TEXTS)


@pytest.mark.parametrize("n_components", [1, 2, 10, 40])
def test_anchoring_changes_no_distance(n_components):
    realizer = DGRealizer(n_components, random_state=0).fit(GRAPHS)
    unplaced, job_of = realizer._realize(list(GRAPHS))
    for cloud, i in zip(realizer.transform(GRAPHS), job_of, strict=True):
        assert_allclose(pdist(cloud), pdist(unplaced[i].points), rtol=0, atol=1e-9)


def test_the_pose_is_scipys_procrustes():
    vectors = word_vectors(3)
    realizer = DGRealizer(3, anchors=WordVectors(vectors), anchor_length=None, random_state=0)
    for graph, cloud in zip(GRAPHS, realizer.fit_transform(GRAPHS), strict=True):
        anchors = np.array([vectors[word] for word in graph.words])
        assert_allclose(cloud.mean(axis=0), anchors.mean(axis=0), atol=5e-3)
        cloud, anchors = cloud - cloud.mean(axis=0), anchors - anchors.mean(axis=0)
        best = cloud @ orthogonal_procrustes(cloud, anchors)[0]
        assert np.linalg.norm(cloud - anchors) < np.linalg.norm(best - anchors) + 1e-3


@pytest.mark.parametrize("anchors", ["corpus", None])
def test_sentences_of_one_length_get_different_vectors(anchors):
    texts = ["cats chase mice", "dogs chase cats", "rain fills ponds"]
    realizer = DGRealizer(anchors=anchors, random_state=0).fit(graphs_of(texts))
    unseen = ["mice chase cats", "wholly unseen words", "other strange tokens"]
    assert (
        pdist(StackPad().fit_transform(realizer.transform(graphs_of(texts + unseen)))).min() > 0.1
    )


@pytest.mark.parametrize(
    "anchors",
    [
        CorpusRealizer(20),
        CorpusRealizer(2),
        CorpusRealizer(4, supervised=True),
        WordVectors(word_vectors(30)),
        WordVectors(word_vectors(30)).fit(),
    ],
)
def test_given_anchors_carry_their_meaning(anchors):
    clouds = DGRealizer(4, anchors=anchors, random_state=0).fit_transform(GRAPHS, LABELS)
    similar = cosine_similarity([cloud.mean(axis=0) for cloud in clouds]) - 2 * np.eye(90)
    assert np.mean(np.take(LABELS, similar.argmax(axis=1)) == LABELS) > 0.9


def test_fitted_anchors_stay_fitted_in_a_search():
    words = CorpusRealizer(3, random_state=0).fit([graph.tokens for graph in GRAPHS])
    realizer = clone(DGRealizer(3, anchors=words)).fit(GRAPHS[:2])
    assert_array_equal(realizer.anchors_.embedding_, words.embedding_)


def test_report_gives_the_errors_of_the_output():
    graphs = GraphOfWords().transform([list("abcde"), list("ababc"), [], list("aaa")])
    realizer = DGRealizer(random_state=0)
    clouds, report = realizer.fit_transform(graphs), realizer.report(graphs)
    assert [cloud.shape for cloud in clouds] == [(5, 10), (3, 10), (0, 10), (1, 10)]
    errors = edge_errors(clouds[1], graphs[1].edges, graphs[1].weights)
    assert_allclose(report.loc[1, ["mde", "lde"]].astype(float), [errors.mean(), errors.max()])
    assert list(report["lde"] > 0.01) == [False, True, False, False]
    assert report["converged"].all()


def test_verbose_shows_progress(capsys):
    DGRealizer(verbose=True).fit_transform(GRAPHS)
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("anchors", ["corpus", None])
@pytest.mark.parametrize("method", ["sdp", "qrt"])
def test_walden_is_exact_without_repeats_and_alike_in_threads(walden_graphs, method, anchors):
    realizer = DGRealizer(method=method, anchors=anchors, random_state=0).fit(walden_graphs)
    clouds = realizer.transform(walden_graphs)
    for graph, cloud in zip(walden_graphs, clouds, strict=True):
        if len(graph.words) == len(graph.tokens):
            assert edge_errors(cloud, graph.edges, graph.weights).max() < 0.01
    threaded = realizer.set_params(n_jobs=2).transform(walden_graphs)
    assert_array_equal(np.vstack(threaded), np.vstack(clouds))


def test_two_seeds_agree_on_walden(walden_graphs):
    similarities = []
    for seed in (0, 1):
        clouds = DGRealizer(random_state=seed).fit_transform(walden_graphs)
        cosines = cosine_similarity(StackPad().fit_transform(clouds)[::3])
        similarities.append(cosines[np.triu_indices(len(cosines), 1)])
    assert np.corrcoef(*similarities)[0, 1] > 0.8


def test_fitted_anchors_follow_a_parameter_that_is_set_later():
    words = CorpusRealizer(3, random_state=0).fit([graph.tokens for graph in GRAPHS])
    realizer = clone(DGRealizer(3, anchors=words)).set_params(anchors__n_components=5)
    with pytest.warns(UserWarning, match="fitted with another n_components"):
        assert realizer.fit(GRAPHS).anchors_.embedding_.shape[1] == 5
    assert words.n_components == words.embedding_.shape[1] == 3


def test_the_default_anchors_serve_any_k():
    cloud = DGRealizer(1025, method="qrt", random_state=0).fit_transform(GRAPHS[:3])[0]
    assert cloud.shape[1] == 1025
    assert edge_errors(cloud, GRAPHS[0].edges, GRAPHS[0].weights).max() < 0.5


def test_progress_under_the_multiprocessing_backend():
    realizer = DGRealizer(method="qrt", anchors=None, random_state=0, verbose=True).fit(GRAPHS)
    graphs = list(GRAPHS) * 20
    with parallel_config(backend="multiprocessing", n_jobs=2):
        spread = realizer.transform(graphs)
    assert_array_equal(np.vstack(spread), np.vstack(realizer.transform(graphs)))
