"""The parts of the labelled problem, each against plain Python or NumPy."""

from itertools import pairwise

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from dgtext._core._targets import read_target
from dgtext.embeddings import _keys
from dgtext.embeddings._counts import sparse_rows
from dgtext.embeddings._slips import meant_rows, slip_table
from dgtext.embeddings.labelled import _descent
from dgtext.embeddings.labelled._vertices import Loss, Vertices, standard_numbers
from dgtext.text._corpus import Corpus

RNG = np.random.default_rng(0)
WORDS = sorted({"".join(RNG.choice([*"abé😀"], RNG.integers(1, 8))) for _ in range(80)})


def products(rows, least):
    """Return the rows' inner products, as counts of the items that ``least`` rows hold."""
    items = {item for row in rows for item in row if sum(item in own for own in rows) >= least}
    table = np.array([[row.count(item) for item in items] for row in rows])
    return table @ table.T


def test_grams():
    grams = [[f"<{w}>"[i : i + n] for n in (3, 4) for i in range(len(w) + 3 - n)] for w in WORDS]
    scales, table = np.sqrt([8 / len(own) for own in grams]), _keys.gram_table(WORDS, 10)[0]
    assert_allclose(
        (table @ table.T).toarray(), products(grams, 2) * np.outer(scales, scales), 1e-5
    )


def test_pairs_and_their_bound(monkeypatch):
    texts = [[*RNG.choice(WORDS[:6], RNG.integers(9))] for _ in range(40)]
    table = _keys.pair_table(Corpus.of(texts), 10)[0]
    assert_allclose((table @ table.T).toarray(), products([[*pairwise(t)] for t in texts], 1))
    monkeypatch.setattr(_keys, "_PAIRS", 12)
    assert 0 < _keys.pair_table(Corpus.of(texts), 10)[0].shape[1] <= 12


def test_slips():
    known = ["the", "card", "transfer", "1x", "hours", "trial", "complete", "牛奶", "كتب", "once"]
    table = slip_table(known, np.array([2] * 9 + [1]))
    slips = {"teh": 0, "crad": 1, "transfr": 2, "transsfer": 2, "huors": 4}
    assert meant_rows(table, [*slips]).tolist() == [*slips.values()]
    others = ["transfor", "cart", "x1", "horse", "yours", "trail", "compete", "奶牛", "كبت", "ocne"]
    assert set(meant_rows(table, [*others, "transfers", "ransfer"])) == {-1}


@pytest.mark.parametrize("y", [[0, 1, 2, 1], [[0], [1, 2], [], [2]], [0.5, 3, 1, 2]])
def test_the_gradient_is_that_of_the_stated_loss(y):
    target = read_target(y, 4, "auto", [1, 2, 3, 4], "")
    points = RNG.normal(size=(3, 2)) / 2 if target.classes else np.ones((1, 1))
    sums, sizes = RNG.normal(size=(4, points.shape[1])), np.array([1, 2, 0.5, 1])
    loss = Loss(target, Vertices(target.classes, points, np.zeros(len(points), bool)), sizes)
    biases, goals = loss.biases.T.copy(), target.members.toarray()

    def value(flat):
        z = flat.reshape(sums.shape) / sizes[:, None]
        scores = (
            loss.sharpness * z / np.sqrt(1 + np.sum(z**2, axis=1, keepdims=True)) @ points.T
            + biases
        )
        if target.kind == "continuous":
            return np.average(
                (scores[:, 0] - standard_numbers(target)) ** 2 / 2, weights=target.weights
            )
        single = target.kind == "multiclass"
        total = logsumexp(scores, axis=1) if single else np.logaddexp(0, scores).sum(axis=1)
        return np.average(total - np.sum(scores * goals, axis=1), weights=target.weights)

    assert_allclose(loss(sums).ravel(), approx_fprime(sums.ravel(), value), atol=1e-4)


@pytest.mark.parametrize("width", [3, 20])
def test_the_solver_takes_adams_steps(monkeypatch, width):
    monkeypatch.setattr(_descent, "_KEEP", (1, 1))
    parts, words, pairs = (
        RNG.poisson(0.5, shape).astype("f") for shape in [(9, 6), (6, 8), (5, 8)]
    )
    weights, goals = RNG.random(14), RNG.normal(size=(8, width))
    layers = _descent.Layers(*(sparse_rows(sp.csr_array(t)) for t in (parts, words, pairs)), 8)
    found = _descent.learn_feature_points(
        layers, np.split(weights, [9]), lambda z: z - goals, width, 0.01, 6, RNG
    )

    table = np.vstack([parts @ words, pairs]) * weights[:, None]
    points, momentum, variance = np.zeros((14, width)), 0, 0
    for step in range(1, 7):
        gradient = table @ (table.T @ points - goals)
        momentum = 0.9 * momentum + 0.1 * gradient
        variance = 0.99 * variance + 0.01 * np.sum(gradient**2, axis=1, keepdims=True)
        points -= 0.15 * momentum / (1 - 0.9**step) / (np.sqrt(variance / (1 - 0.99**step)) + 0.01)
    assert_allclose(found.texts, table.T @ points, atol=1e-4)
