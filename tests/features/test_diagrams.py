import gudhi
import networkx as nx
import numpy as np
import pytest
from gudhi import representations
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from sklearn.pipeline import make_pipeline

from dgtext import CorpusRealizer, PersistenceDiagrams, PersistenceSignature, WordVectors

ENDS = ["birth_i", "birth_j", "death_i", "death_j"]


def simplex_tree(matrix, top):
    tree = gudhi.SimplexTree.create_from_array(matrix - np.diag(matrix.diagonal()))
    tree.expansion(top + 1)
    tree.compute_persistence(2, 1e-12, True)
    return tree


def assert_bars(found, expected):
    expected = np.reshape(expected, (-1, 2))
    parts = [
        own[np.isfinite(own[:, 1]) & (np.ptp(own, axis=1) > 1e-12)] for own in (found, expected)
    ]
    assert_allclose(*(own[np.lexsort(own.round(9).T)] for own in parts), atol=1e-9)


@pytest.mark.parametrize("sequence", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
@pytest.mark.parametrize("dimensions", [(0, 1), (0, 1, 2)])
def test_bars_and_their_rows_against_a_simplex_tree(dimensions, metric, sequence):
    rng = np.random.default_rng(0)
    clouds = [rng.normal(size=(n, 4)) for n in (1, 2, 5, 14, 30, 60 if len(dimensions) < 3 else 9)]
    clouds = [cloud[rng.integers(len(cloud), size=len(cloud) * 3 // 2)] for cloud in clouds]
    matrices = [cdist(a, a, metric.replace("precomputed", "cityblock")).clip(0) for a in clouds]
    X = [own.copy() for own in matrices] if metric == "precomputed" else clouds
    step = PersistenceDiagrams(dimensions, metric=metric, sequence=sequence)
    for matrix, diagrams, table in zip(matrices, step.transform(X), step.bars(X), strict=True):
        for i in range(1, len(matrix) if sequence else 0):
            matrix[i, i - 1] = matrix[i - 1, i] = 0
        tree = simplex_tree(matrix, dimensions[-1])
        for d in dimensions:
            assert_bars(diagrams[d], tree.persistence_intervals_in_dimension(d))
            assert_bars(table[table["dimension"] == d][["birth", "death"]].to_numpy(), diagrams[d])
        for end in ("birth", "death"):
            assert_allclose(matrix[table[f"{end}_i"], table[f"{end}_j"]], table[end], atol=1e-9)
        assert (table["death"] - table["birth"]).is_monotonic_decreasing


def test_the_edges_are_gudhis_generators():
    cloud = np.random.default_rng(1).normal(size=(40, 3))
    merges, [loops], *_ = simplex_tree(cdist(cloud, cloud), 1).flag_persistence_generators()
    table = PersistenceDiagrams().bars([cloud])[0]
    h0, h1 = (table[table["dimension"] == d][ENDS].to_numpy() for d in (0, 1))
    assert {*map(tuple, h1)} == {(*sorted(own[:2]), *sorted(own[2:])) for own in loops}
    assert {*map(tuple, h0[:, 2:])} == {(*sorted(own[1:]),) for own in merges}


def test_rows_are_the_clouds_own_after_repeats_origins_and_thinning():
    line = PersistenceDiagrams(0).bars([[[0], [0], [10], [1], [12]]])[0]
    assert line[ENDS].to_numpy().tolist() == [[2, 2, 2, 3], [4, 4, 2, 4], [3, 3, 0, 3]]
    cloud = np.r_[np.zeros((2, 3)), np.random.default_rng(0).normal(size=(50, 3)).repeat(2, 0)]
    for metric, X in (("cosine", cloud), ("precomputed", cdist(cloud, cloud))):
        with pytest.warns(UserWarning, match="PersistenceDiagrams thinned 1 of 1"):
            table = PersistenceDiagrams(0, metric=metric, max_points=20).bars([X])[0]
        matrix = cdist(cloud, cloud, metric) if metric == "cosine" else X
        assert len(table) == 19
        assert_allclose(matrix[table["death_i"], table["death_j"]], table["death"])


def test_zhus_loop():
    """The text ends near its start. That edge closes a loop, which the first chord fills."""
    walk = [[0, 0], [4, 0], [4, 3], [1, 0]]
    step = PersistenceDiagrams(sequence=True, max_points=2)
    assert step.bars([walk])[0].to_numpy().tolist() == [[1, 1, 3, 0, 3, 1, 3]]
    assert_array_equal(step.transform([[*walk[:3], walk[0]]])[0][1], [[0, 4]])
    assert not len(PersistenceDiagrams(1).transform([walk])[0])
    assert not len(step.bars([[[0], [1], [2], [3]]])[0].query("death - birth > 0"))
    with pytest.raises(ValueError, match="1,001 points, too many for H1.* Split"):
        step.transform([np.zeros((1001, 1))])


@pytest.mark.parametrize("n", [9, 60])
def test_shortest_paths_of_a_ring_and_a_stray_edge(n):
    graph = nx.disjoint_union(nx.cycle_graph(n), nx.path_graph(2))
    matrix = shortest_path(nx.to_numpy_array(graph))
    step = PersistenceDiagrams(metric="precomputed")
    h0, h1 = step.transform([matrix])[0]
    assert_array_equal(h0, [[0, 1]] * n)
    assert_array_equal(h1, [[1, n / 3]])
    assert step.bars([matrix])[0].iloc[0, :3].tolist() == [1, 1, n / 3]


def test_the_signature_takes_the_same_distances():
    clouds = list(np.random.default_rng(0).normal(size=(3, 20, 4)))
    direct = PersistenceSignature(metric="cosine", sequence=True).fit_transform(clouds)
    given = PersistenceSignature(metric="precomputed", sequence=True)
    assert direct.any()
    assert_allclose(given.fit_transform([cdist(a, a, "cosine") for a in clouds]), direct, atol=1e-9)


@pytest.mark.parametrize("sequence", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_empty_lone_and_repeated_points(metric, sequence):
    X = [[], [[0.0]], np.zeros((5, 5))] if metric == "precomputed" else [[], [[1]], [[2]] * 5]
    step = PersistenceDiagrams(metric=metric, sequence=sequence)
    assert {own.shape for both in step.fit_transform(X) for own in both} == {(0, 2)}
    assert [own.shape for own in step.bars(X)] == [(0, 7)] * 3


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.ones((2, 3)), "square"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[1, 0], [0, 1]], "diagonal"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [np.nan, 0]], "NaN"),
        (None, "square"),
    ],
)
def test_a_bad_matrix_is_named(matrix, message):
    with pytest.raises(ValueError, match=f"sample 1 .*{message}"):
        PersistenceDiagrams(metric="precomputed").fit([[[0]], matrix])


@pytest.mark.parametrize(
    "name", ["Landscape", "PersistenceImage", "SlicedWassersteinKernel", "BettiCurve"]
)
def test_gudhi_follows_in_a_pipeline(name):
    clouds = [*np.random.default_rng(0).normal(size=(3, 30, 2)), np.empty((0, 2))]
    vectorizer = getattr(representations, name)
    expected = vectorizer().fit_transform(PersistenceSignature(1).diagrams(clouds))
    assert np.any(expected)
    for steps in (
        [PersistenceDiagrams(1)],
        [PersistenceDiagrams(), representations.DimensionSelector(1)],
    ):
        assert_allclose(make_pipeline(*steps, vectorizer()).fit(clouds).transform(clouds), expected)


def test_names_skip_what_has_no_point():
    step = WordVectors({"Ice": [1], "pond": [2]}).fit()
    assert step.point_names([["ice", "on", "pond", "ice"], []]) == [["ice", "pond", "ice"], []]
    step = CorpusRealizer(2, random_state=0).fit([["ice", "pond"]] * 3)
    assert step.point_names([["pond", "zq", "ice"]]) == [["pond", "ice"]]
