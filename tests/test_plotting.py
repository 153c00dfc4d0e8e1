import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from dgtext import DGRealizer, GraphOfWords, PersistenceDiagrams, PersistenceSignature, plotting

WORDS = ["$5", r"$\frac{$", "a$b$c", "_pond"]


@pytest.mark.parametrize("words", [WORDS, WORDS[:1], []])
def test_words_stay_text(words):
    graphs = GraphOfWords().transform([words])
    cloud = DGRealizer(anchors=None).fit_transform(graphs)[0]
    figure, axes = plt.subplots(1, 3)
    assert plotting.plot_graph(graphs[0], axes[0]) is axes[0]
    assert plotting.plot_realization(cloud, graphs[0], axes[1]) is axes[1]
    assert plotting.plot_merge_tree(cloud, words, axes[2]) is axes[2]
    figure.canvas.draw()  # The second word is no valid formula.
    for labels in (axes[0].texts, axes[1].texts, axes[2].get_yticklabels()):
        assert {text.get_text() for text in labels if not text.get_parse_math()} == set(words)


@pytest.mark.parametrize("size", [(5, 4), (7, 3), (4, 6)])
@pytest.mark.parametrize("seed", range(4))
def test_a_realizations_labels_stay_inside_the_axes(seed, size):
    cloud = np.random.default_rng(seed).normal(size=(10, 3))
    figure, ax = plt.subplots(figsize=size, layout="constrained")
    plotting.plot_realization(cloud, [f"word{i}" for i in range(10)], ax)
    figure.canvas.draw()
    for text in ax.texts:
        assert ax.bbox.count_contains(text.get_window_extent().corners()) == 4
    plt.close(figure)


def test_the_tree_merges_at_the_deaths_of_h0():
    cloud = np.random.default_rng(0).normal(size=(6, 3))
    branches = plotting.plot_merge_tree(cloud, list("abcdef")).collections[0].get_segments()
    deaths = PersistenceSignature(0).diagrams([cloud])[0][:, 1]
    assert_allclose(sorted(branch[:, 0].max() for branch in branches), sorted(deaths))


def test_diagram_and_barcode_show_each_bar():
    diagram = PersistenceSignature().diagrams([[[0, 0], [0, 1], [1, 0], [1, 1]]])[0]
    assert_allclose(plotting.plot_diagram(diagram).collections[1].get_offsets(), [[1, 2**0.5]])
    ax = plotting.plot_barcode(diagram[1], dimensions=1)
    assert_allclose(ax.collections[0].get_segments()[0][:, 0], [1, 2**0.5])
    assert ax.get_legend().get_texts()[0].get_text() == "H1"
    for empty in (np.empty((0, 2)), [np.empty((0, 2))] * 2):
        plotting.plot_diagram(empty).figure.canvas.draw()


def test_points_and_words_must_match():
    with pytest.raises(ValueError, match="2 points and 1 words"):
        plotting.plot_realization(np.eye(2), ["ice"])


@pytest.mark.parametrize(("size", "all_fit"), [(None, True), ((3.5, 3.5), False)])
def test_a_hundred_names_do_not_overlap(size, all_fit):
    words = [f"${i}$" for i in range(100)]
    ax = plt.subplots(figsize=size)[1] if size else None
    ax = plotting.plot_realization(np.random.default_rng(0).normal(size=(100, 2)), words, ax)
    ax.figure.canvas.draw()
    names = [text for text in ax.texts if not text.get_parse_math()]
    boxes = [Text.get_window_extent(text) for text in names]
    assert {box.count_overlaps(boxes) for box in boxes} == {1}
    assert (len(names) == 100) is all_fit
    assert all_fit or ax.texts[-1].get_text().startswith(f"{len(names)} of 100")

    graph = GraphOfWords().transform([words])[0]
    ax = plotting.plot_graph(graph, plt.subplots(figsize=size)[1] if size else None)
    ax.figure.canvas.draw()
    names = [text for text in ax.texts if not text.get_parse_math()]
    feet = ax.transData.transform([text.get_position() for text in names]) * 72 / ax.figure.dpi
    assert pdist(feet).min() > names[0].get_size()
    assert (len(names) == 100) is all_fit


def test_the_words_behind_the_longest_bars():
    bars = PersistenceDiagrams().bars([[[0], [1], [5], [20]], []])
    ax = plotting.plot_longest_bars(bars[0], WORDS[::-1], n=2)
    ax.figure.canvas.draw()
    left, right = ([t.get_text() for t in own.get_yticklabels()] for own in (ax, *ax.child_axes))
    assert left == ["$5", r"$\frac{$"]
    assert right == [r"$\frac{$ – $5", r"a$b$c – $\frac{$"]
    plotting.plot_longest_bars(bars[1], []).figure.canvas.draw()
    with pytest.raises(ValueError, match="only 2 names"):
        plotting.plot_longest_bars(bars[0], WORDS[:2])


def test_a_table_of_bars_knows_its_dimensions_and_many_clouds_are_refused():
    step, clouds = PersistenceDiagrams(1), [[[0, 0], [0, 1], [1, 0], [1, 1]]] * 2
    assert plotting.plot_barcode(step.bars(clouds)[0]).get_legend().texts[0].get_text() == "H1"
    with pytest.raises(ValueError, match="one cloud's item"):
        plotting.plot_diagram(step.transform(clouds))
