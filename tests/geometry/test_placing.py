"""New rows on a layout."""

import numpy as np
from numpy.testing import assert_allclose

from dgtext.geometry.layout._placing import place_new_rows

# Rows 0 to 2 lie together, on the map too. Row 3 is like them, but is a stray among 4 and 5.
ROWS = np.float32([[0], [1], [2], [3], [50], [51]])
POINTS = np.array([[0.0, 0], [1, 0], [2, 0], [100, 0], [101, 0], [102, 0]])
SURROUNDINGS = np.int32([[0, 1, 2]] * 3 + [[3, 4, 5]] * 3)


def placed(value):
    distances = np.abs(ROWS.T - value)
    near = np.argsort(distances)[:, :4], np.sort(distances)[:, :4]
    return place_new_rows(np.float32([[value]]), near, ROWS, POINTS, SURROUNDINGS)[0]


def test_a_new_row_goes_among_its_like_and_not_to_a_stray():
    weights = 1 / np.array([2.75, 1.75, 0.75])
    assert_allclose(placed(2.75), [weights @ [0, 1, 2] / weights.sum(), 0])


def test_a_fitted_row_gets_its_own_point_even_if_it_is_a_stray():
    assert_allclose(placed(3), POINTS[3])
