"""The positions and colours of topics."""

import numpy as np
from numpy.testing import assert_allclose

from dgtext.reports._spots import PALETTE, colours, spots, topic_colours


def test_a_colour_comes_again_only_at_the_greatest_distance():
    line = np.c_[np.arange(len(PALETTE) + 2), np.zeros((len(PALETTE) + 2, 2))]
    assert colours(line) == [*PALETTE, *PALETTE[:2]]


def test_a_name_stands_on_the_larger_part_of_a_split_topic():
    points = np.random.default_rng(0).normal(size=(300, 2))
    points[200:] += 50
    found = spots(points, np.zeros(300, int), 2)
    assert_allclose(found[0, :2], 0, atol=0.3)
    assert np.isnan(found[1]).all()


def test_topics_have_shades_of_their_themes_colour():
    shades = topic_colours(["#640000", "#0000c8"], np.array([0, 1, 0, 0]))
    assert shades == ["#640000", "#0000c8", "#924c4c", "#460000"]
