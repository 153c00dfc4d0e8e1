"""What a fit takes from pretrained vectors, and from an earlier fit."""

import numpy as np
from numpy.testing import assert_allclose

from dgtext.embeddings._transfer import Earlier, Kin, on_earlier_axes
from dgtext.embeddings.unlabelled._realize import Realized


def directions(*degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def test_kin_weigh_by_how_far_their_cosine_passes_a_quarter():
    kin = Kin(np.vstack([directions(0), [0, 0], directions(90, 180)]))  # One word has no vector.
    expected = [[0.75**1.5, 0, 0], [0.25**1.5, (np.sqrt(3) / 2 - 0.25) ** 1.5, 0], [0, 0, 0]]
    assert_allclose(kin(directions(0, 60, 270)).toarray(), expected)


def test_where_all_words_are_alike_kin_must_be_closer_than_most():
    kin = Kin(directions(0, 20, 40, 60))
    assert (kin(directions(5)).toarray() > 0).tolist() == [[True, True, False, False]]


def test_after_a_warm_start_a_word_is_three_quarters_its_earlier_vector():
    """Two words now have one vector, so no linear map can tell them apart."""
    new = Realized(np.ones((2, 1)), np.ones((2, 1)))
    earlier = Earlier(lambda words: np.arange(2), np.array([[4.0], [-4.0]]), None)
    assert_allclose(on_earlier_axes(new, ["a", "b"], np.ones(2), earlier), [[3], [-3]])
