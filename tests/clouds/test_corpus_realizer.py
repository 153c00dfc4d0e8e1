import numpy as np
import pytest
import scipy.sparse as sp
from corpus import LABELS, SUBJECTS, TEXTS, labelled
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

from dgtext import (
    CorpusRealizer,
    DGRealizer,
    DGVectorizer,
    GraphOfWords,
    MeanPool,
    StackPad,
    TextCleaner,
    datasets,
)
from dgtext.embeddings import _learning
from dgtext.embeddings._counts import product, transposed_product
from dgtext.embeddings.unlabelled import _realize
from dgtext.embeddings.unlabelled._bounded_descent import realize_bounded
from dgtext.embeddings.unlabelled._profiles import cooccurrence_vectors
from dgtext.text import _encoding

TOKENS = TextCleaner().fit_transform(TEXTS)


@pytest.mark.parametrize("supervised", [False, True])
def test_nearest_words_share_a_subject(supervised):
    words = CorpusRealizer(3, supervised, random_state=0).fit(TOKENS, LABELS)
    for subject in map(str.split, SUBJECTS.values()):
        assert {word for word, _ in words.nearest_words(subject[0].upper(), 5)} < set(subject[1:])
    with pytest.raises(ValueError, match="'zebra' is not in the vocabulary"):
        words.nearest_words("zebra")


def test_labels_are_not_read_without_the_flag():
    plain = CorpusRealizer(random_state=0).fit(TOKENS).embedding_
    assert_array_equal(CorpusRealizer(random_state=0).fit(TOKENS, object()).embedding_, plain)


def test_labels_can_cut_across_subjects():
    texts = labelled(500)[0]
    labels = ["slowly" in text or "old" in text for text in texts]

    def fit(supervised):
        steps = DGVectorizer(1, supervised, random_state=0, norm=None), LogisticRegression(C=100)
        return make_pipeline(*steps).fit(texts[:250], labels[:250]).score(texts[250:], labels[250:])

    assert fit(True) > 0.95 > 0.85 > fit(False)


@pytest.mark.parametrize("supervised", [False, True])
@pytest.mark.parametrize("n_components", [2, 10, 150])
@pytest.mark.parametrize(
    "texts",
    [
        ["cats chase mice", "dogs chase cats", "rain fills ponds"],
        ["ice", "snow", ""],
        ["", "ice ice", ""],
        ["ice snow", "ice snow", "ice snow"],
    ],
)
def test_tiny_corpora(texts, n_components, supervised):
    model = DGVectorizer(n_components, supervised, random_state=0)
    vectors = model.fit_transform(texts, [0, 1, 1])
    assert_allclose(np.linalg.norm(vectors, axis=1), [bool(text) for text in texts])
    assert set(model.vocabulary_) == set(" ".join(texts).split())
    assert np.all(pdist(model.embedding_) > 1e-6)


def test_min_df():
    assert list(CorpusRealizer(min_df=2).fit([["a", "a", "b"], ["b", "c"]]).vocabulary_) == ["b"]


@pytest.mark.parametrize("supervised", [False, True])
def test_vectorizer_is_the_three_steps(supervised):
    cleaner = TextCleaner(None if supervised else "english")
    steps = make_pipeline(cleaner, CorpusRealizer(10, supervised, 0), MeanPool()).fit(TEXTS, LABELS)
    texts = [*TEXTS, "the harbuor qqq tides", "qqq", ""]
    means = steps.transform(texts)
    for norm, expected in [(None, means), ("l2", normalize(means))]:
        model = DGVectorizer(10, supervised, 0, norm=norm).fit(TEXTS, LABELS)
        assert_allclose(model.transform(texts), expected, atol=1e-12)
    assert len(steps[1].transform([["harbuor", "qqq", "tide"]])[0]) == 2


@pytest.mark.parametrize("seed", range(5))
def test_words_that_occur_only_alone_stay_apart(seed):
    texts = ["refund", "delivery", "invoice", "ice snow frost", "snow ice", "bean hoe weed"]
    lone = DGVectorizer(4, random_state=seed).fit_transform([*texts, "hoe bean"])[:3]
    assert pdist(lone, "cosine").min() > 0.4


@pytest.mark.parametrize("name", ["words.txt", "words.bin", "words.bin.gz", "words.vec.gz"])
def test_gensim_opens_the_saved_vectors(tmp_path, name):
    gensim = pytest.importorskip("gensim")
    words = CorpusRealizer(random_state=0).fit([*TOKENS, ["new york", "мир"]])
    words.save_word2vec(tmp_path / name)
    opened = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    assert opened.index_to_key == [word.replace(" ", "_") for word in words.vocabulary_]
    assert_array_equal(opened.vectors, words.embedding_.astype(np.float32))


def accuracy(load, *steps):
    model = make_pipeline(*steps, StandardScaler(), LogisticRegression(max_iter=1000))
    return model.fit(*load("train", return_X_y=True)).score(*load("test", return_X_y=True))


@pytest.mark.parametrize(
    ("load", "floors"),
    [
        (datasets.load_20newsgroups, (0.66, 0.81)),
        (datasets.load_r8, (0.94, 0.97)),
        (datasets.load_csp, (0.68, 0.78)),
    ],
)
@pytest.mark.parametrize("supervised", [False, True])
def test_accuracy_floors(data_dir, load, floors, supervised):
    assert accuracy(load, DGVectorizer(10, supervised, random_state=0)) >= floors[supervised]


@pytest.mark.filterwarnings("ignore:StackPad cut")
@pytest.mark.parametrize(("load", "floor"), [(datasets.load_r8, 0.89), (datasets.load_csp, 0.67)])
def test_anchored_accuracy_floors(data_dir, load, floor):
    steps = TextCleaner(), GraphOfWords(), DGRealizer(random_state=0, n_jobs=2), StackPad(40)
    assert accuracy(load, *steps) >= floor


def test_the_realization_beats_its_start_where_classes_outnumber_dimensions(data_dir):
    start, end = (
        accuracy(datasets.load_20newsgroups, DGVectorizer(10, False, 0, max_iter=steps))
        for steps in (0, 30)
    )
    assert end > start + 0.01


def test_the_word_vectors_fit_their_graph_better_than_the_start(monkeypatch):
    seen = []

    def spy(graph, start, n_steps):
        seen.append((graph, normalize(realize_bounded(graph, start, n_steps))))
        return seen[-1][1]

    monkeypatch.setattr(_realize, "realize_bounded", spy)
    vectors = [CorpusRealizer(5, False, 0, max_iter=n).fit(TOKENS).embedding_ for n in (0, 30)]
    assert np.abs(np.diff([*map(normalize, vectors)], axis=0)).max() > 0.05
    ((ends, squared, weights, n_exact), start), (_, end) = seen

    def stress(points):
        gaps = np.sum((points[:, None] - points[ends]) ** 2, axis=2) - squared
        gaps[:, n_exact:] = gaps[:, n_exact:].clip(max=0)
        return weights @ np.sum(gaps**2, axis=1)

    assert stress(end) < 0.85 * stress(start)


def test_fit_reads_a_stream_once_and_keeps_no_text(monkeypatch):
    class Text(str):
        alive = most = 0

        def __del__(self):
            Text.alive -= 1

    def stream():
        for text in TEXTS * 20:
            Text.alive += 1
            Text.most = max(Text.most, Text.alive)
            yield Text(text)

    monkeypatch.setattr(_encoding, "_CHUNK_CHARACTERS", 5000)
    streamed = DGVectorizer(random_state=0).fit(stream())
    assert Text.most < 300
    assert_array_equal(streamed.embedding_, DGVectorizer(random_state=0).fit(TEXTS * 20).embedding_)


@pytest.mark.parametrize("supervised", [False, True])
def test_the_rarest_words_are_placed_among_their_neighbours(monkeypatch, supervised):
    monkeypatch.setattr(_learning, "_REALIZED_WORDS", 44)
    tokens = [[*own, f"id{i}"] for i, own in enumerate(TOKENS)]
    words = CorpusRealizer(3, supervised, random_state=0).fit(tokens, LABELS)
    ids = normalize(words.transform([[f"id{i}" for i in range(90)]])[0])
    similar = ids @ ids.T - 2 * np.eye(90)
    assert np.mean(np.take(LABELS, similar.argmax(axis=1)) == LABELS) > 0.9


@pytest.mark.parametrize("width", [5, 48, 101])
def test_sparse_products_equal_scipys(width):
    rng = np.random.default_rng(0)
    table, dense = sp.csr_array(rng.poisson(0.3, (30, 30))), rng.random((30, width))
    assert_allclose(product(table, dense), table @ dense, rtol=1e-5)
    assert_allclose(transposed_product(table, dense), table.T @ dense, rtol=1e-5)


def test_first_vectors_are_those_of_a_dense_ppmi():
    counts = np.random.default_rng(0).poisson(np.linspace(2, 0.1, 12), (150, 12)).astype("f")
    together = counts.T @ (counts * counts.sum(axis=1, keepdims=True) ** -0.75)
    shares = together.sum(axis=0) ** 0.75
    np.fill_diagonal(together, 0)
    expected = together.sum(axis=1, keepdims=True) * shares / shares.sum()
    ppmi = normalize(np.log(np.maximum(together / expected, 1)))
    left, values, _ = np.linalg.svd(ppmi * (counts > 0).sum(axis=0)[:, None] ** 0.25)
    left = normalize(left[:, values > 0.05] * ppmi.any(axis=1)[:, None])
    found = cooccurrence_vectors(sp.csr_array(counts), 48)
    assert_allclose(found @ found.T, left @ left.T, atol=0.02)
