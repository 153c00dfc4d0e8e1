"""Word Mover's Distance, Arora's mean, and TW-IDF."""

import numpy as np
import pytest
from corpus import LABELS, TEXTS, word_vectors
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from dgtext import MeanPool, TextCleaner, TwIdf, WordVectors
from dgtext.evaluation import compare
from dgtext.geometry.distances import _transport
from dgtext.metrics import nearest_clouds, word_movers_distance

VECTORS = word_vectors()
TOKENS = [*TextCleaner().fit_transform(TEXTS), [], ["bean"], ["tide"] * 3, ["bean"]]
CLOUDS = WordVectors(VECTORS).fit_transform(TOKENS)


def test_word_movers_distance_is_gensims():
    keyed = KeyedVectors(6, dtype=float)
    keyed.add_vectors([*VECTORS], [*VECTORS.values()])
    for i, j in [(0, 1), (0, 3), (5, 5), (2, -4), (2, -3), (-2, -3), (-1, -3), (-2, 7)]:
        expected = keyed.wmdistance(TOKENS[i], TOKENS[j], norm=False)
        assert word_movers_distance(CLOUDS[i], CLOUDS[j]) == pytest.approx(expected, abs=1e-9)
    small = word_movers_distance(CLOUDS[0] * 1e-20, CLOUDS[3] * 1e-20)
    assert small * 1e20 == pytest.approx(word_movers_distance(CLOUDS[0], CLOUDS[3]))


@pytest.mark.parametrize("block", [1, 2**23])
def test_the_search_gives_the_answers_of_brute_force(monkeypatch, block):
    queries, solved, cost = CLOUDS[-12:], [], _transport._cost
    table = np.array([[word_movers_distance(a, b) for b in CLOUDS] for a in queries])
    monkeypatch.setattr(_transport, "_BLOCK", block)
    monkeypatch.setattr(_transport, "_cost", lambda *own: solved.append(1) or cost(*own))
    for n in (len(CLOUDS), 1, 3):
        solved.clear()
        distances, indices = nearest_clouds(queries, CLOUDS, n)
        assert_array_equal(indices, np.argsort(table, axis=1, kind="stable")[:, :n])
        assert_allclose(distances, np.sort(table, axis=1)[:, :n])
    assert len(solved) < table.size / 4


def test_odd_searches():
    assert nearest_clouds([], CLOUDS, 2)[1].shape == (0, 2)
    assert nearest_clouds([[[1]]], [[], []], 2)[0].tolist() == [[np.inf] * 2]
    with pytest.raises(ValueError, match="n must be an integer from 1 to 2"):
        nearest_clouds(CLOUDS, CLOUDS[:2], 3)
    with pytest.raises(ValueError, match="1 dimensions; expected 6"):
        nearest_clouds([[[1]]], CLOUDS, 3)


def test_aroras_mean():
    flat = [token for tokens in TOKENS[:60] for token in tokens]
    weighted = {w: v * 1e-3 / (1e-3 + flat.count(w) / len(flat)) for w, v in VECTORS.items()}
    means = np.array([np.mean([*map(weighted.get, own)] or [[0] * 6], axis=0) for own in TOKENS])
    common = TruncatedSVD(1, algorithm="arpack").fit(means[:60]).components_
    model = make_pipeline(WordVectors(VECTORS, weighting="sif"), MeanPool(remove_components=1))
    found = model.fit(TOKENS[:60]).transform(TOKENS)
    assert_allclose(found, means - means @ common.T @ common, atol=1e-10)
    assert_array_equal(MeanPool(1).fit([[[0, 0]]]).transform([[[3, 4]]]), [[3, 4]])
    with pytest.raises(ValueError, match="counts the training tokens"):
        WordVectors(VECTORS, weighting="sif").fit()


def test_tw_idf_by_hand():
    """In a window of 3, c follows a, b and d; a follows b and c; d follows c and a."""
    step = TwIdf(3, b=0.5).fit([[*"abcadc"], [*"ce"]])
    once, twice = np.log(3), np.log(3 / 2)
    expected = np.array([2 * once, once, 3 * twice, 2 * once, 0]) / (0.5 + 0.5 * 6 / 4)
    assert_allclose(step.transform([[*"abcadc"]]).toarray()[0], expected)
    assert step.transform([[], ["a"], ["a"] * 3]).nnz == 0


@given(st.lists(st.lists(st.sampled_from("abcdez")), min_size=1), st.integers(2, 5))
def test_in_degrees_against_brute_force(texts, window):
    step = TwIdf(window, b=0).fit([[*"edcba"]])
    for tokens, row in zip(texts, step.transform(texts).toarray() / step.idf_, strict=True):
        pairs = {(u, v) for i, u in enumerate(tokens) for v in tokens[i + 1 : i + window] if u != v}
        assert_allclose(row, [sum(v == word for _, v in pairs) for word in "abcde"])


def test_tw_idf_joins_compare_and_yields_to_a_users_own():
    ours = compare(TEXTS, LABELS, cv=2, representations=["TW-IDF"]).table
    assert ours["score"]["TW-IDF"] > 0.9
    own = {"TW-IDF": CountVectorizer(max_features=2)}
    theirs = compare(TEXTS, LABELS, cv=2, representations=["TW-IDF"], transformers=own).table
    assert theirs["dimension"]["TW-IDF"] == 2
