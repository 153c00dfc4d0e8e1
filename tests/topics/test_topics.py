"""The steps from vectors to topics, on input whose answer is known."""

import numpy as np
from corpus import offline_map, results_of
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from dgtext.topics._topic_model import find_details
from dgtext.topics.finding._membership import smoothed


def groups(sizes, spreads, width=30, seed=0):
    """Return vectors about the first axes, and their groups."""
    labels = np.repeat(range(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(labels), width))
    return np.eye(width)[labels] + noise * np.array(spreads)[labels, None], labels


def mapped(vectors, **settings):
    texts = [f"word{i}" for i in range(len(vectors))]
    return offline_map(random_state=0, **settings).fit(texts, vectors=vectors)


def test_peaks_of_one_direction_merge_without_a_count():
    vectors, labels = groups([200, 150, 100], [0.05] * 3)
    assert_array_equal(mapped(vectors).labels_, labels)


def test_a_group_that_stands_alone_persists_longer_than_a_part_of_one():
    vectors, labels = groups([300, 300], [0.05, 0.05])
    found = mapped(vectors, n_topics=3)
    persistence = found.topics_["persistence"]
    [whole] = [topic for topic in range(3) if found.topics_["size"][topic] == 300]
    assert len({*labels[found.labels_ == whole]}) == 1
    assert persistence[whole] > persistence.min() >= 0


def test_typical_texts_are_the_nearest_to_their_groups_direction():
    vectors, _ = groups([120, 100], [0.1, 0.1])
    for distance, row in enumerate([7, 3, 50]):
        vectors[row] = np.eye(30)[0] + 0.1 * distance * np.eye(30)[9]
    found = mapped(vectors)
    assert found.topics_["typical"][0] == ["word7", "word3", "word50"]
    expected = cosine_similarity(vectors[:120], normalize(vectors[:120]).mean(axis=0)[None])
    assert_allclose(results_of(found).sheet.typical[:120], expected.ravel(), atol=0.02)


def test_smoothing_adds_three_tenths_of_each_near_neighbour():
    rows = np.eye(16, dtype=np.float32)  # Sixteen rows give two neighbours each.
    expected = (rows[0] + 0.3 * rows[5] + 0.3 * rows[6]) / np.sqrt(1.18)
    assert_allclose(smoothed(rows[:1], np.array([[5, 6, 7]]), rows)[0], expected, atol=1e-6)


def test_a_text_follows_its_neighbours_and_not_just_the_nearest_centre():
    """The first group is a long arc. Its last text is nearer to the centre of the second."""
    angles = np.radians([*np.linspace(0, 50, 99), 57.5, *np.linspace(85, 89, 90)])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    found = mapped(vectors, n_topics=2)
    assert_array_equal(found.labels_, [0] * 100 + [1] * 90)
    new = [[np.cos(np.radians(58)), np.sin(np.radians(58))]]
    assert found.predict(["new"], vectors=new) == [0]


def test_unusual_is_the_share_of_texts_in_denser_places():
    vectors, _ = groups([150, 150], [0.05, 0.1])
    distances = NearestNeighbors(n_neighbors=10).fit(normalize(vectors)).kneighbors()[0]
    ranks = np.argsort(np.argsort((distances**2).mean(axis=1)))
    assert_allclose(mapped(vectors).to_frame()["unusual"], ranks / 300, atol=0.004)


def test_details_are_the_large_enough_hills_that_do_not_fill_their_topic():
    sizes, topics = [30, 60, 40, 7], np.repeat([0, 0, 1, 0], [30, 60, 40, 7])
    # On each hill the gaps widen away from one end, so it has one peak.
    rows = np.concatenate([1000 * i + np.arange(n) ** 1.2 for i, n in enumerate(sizes)])
    distances, found = NearestNeighbors(n_neighbors=4).fit(rows[:, None]).kneighbors()
    assert_array_equal(find_details(found, distances, topics), np.repeat([1, 0, -1, -1], sizes))


def test_a_count_merges_the_most_alike_groups():
    vectors, labels = groups([80, 70, 60], [0.03] * 3)
    vectors[labels == 2] += 0.8 * np.eye(30)[0]
    assert adjusted_rand_score(labels == 1, mapped(vectors, n_topics=2).labels_) == 1


def test_a_new_text_is_as_unusual_as_its_distance_from_the_fitted_ones():
    vectors, _ = groups([150, 150], [0.05, 0.05])
    known = dict(zip([f"word{i}" for i in range(300)], vectors, strict=True))
    known |= {"central": np.eye(30)[0], "far": np.eye(30)[9]}
    found = offline_map(lambda texts: [known[text] for text in texts], random_state=0)
    sheet = results_of(found.fit([*known][:300]), ["central", "far"]).sheet
    assert_array_equal(sheet.unusual, [0, 1])
