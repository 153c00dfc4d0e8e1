"""The result of realize."""

import pickle

import numpy as np
import pytest
from scipy.spatial import KDTree

from dgtext import realize
from dgtext.geometry.unfolding import _any_graph

POINTS = np.random.default_rng(0).random((60, 2))
EDGES = KDTree(POINTS).query_pairs(0.4, output_type="ndarray")
LENGTHS = np.linalg.norm(np.subtract(*POINTS[EDGES.T]), axis=1)


@pytest.mark.parametrize(
    "read",
    [
        lambda result: result.trace,
        lambda result: result[-1],
        lambda result: result[3:][1],
        lambda result: [*result][4],
        lambda result: (result + ())[4],  # noqa: RUF005
        lambda result: result._asdict()["trace"],
        lambda result: result._replace(mde=0).trace,
        lambda result: pickle.loads(pickle.dumps(result)).trace,
    ],
)
def test_the_relaxation_is_solved_when_the_trace_is_read(monkeypatch, read):
    calls, relax = [], _any_graph.relax
    monkeypatch.setattr(_any_graph, "relax", lambda *given: calls.append(1) or relax(*given))
    result = realize(EDGES, LENGTHS, 2, random_state=0)
    assert result.exact
    assert result[:3][1] == result.mde
    assert "when read" in repr(result)
    assert not calls
    assert read(result) == pytest.approx(realize(EDGES, LENGTHS, 2, unfold=False).trace)
    assert len(calls) == 1


def test_exact_goes_wherever_the_fields_do():
    result = realize([(0, 1), (1, 2), (0, 2)], [1, 1, 5], 2, random_state=0)
    assert len(result) == 5
    assert repr(result).endswith("exact=False)")
    assert result._asdict()["exact"] is False
    changed = result._replace(mde=7, trace=8)
    assert (changed.mde, changed.trace, changed[4], changed.exact) == (7, 8, 8, False)
    assert changed.errors is result.errors
    assert result._replace(exact=True).exact
    assert pickle.loads(pickle.dumps(result)).exact is False
