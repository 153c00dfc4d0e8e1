"""Vectors from labels: targets, cross-fitting, priors, warm starts and contributions."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from corpus import LABELS, SUBJECTS, TEXTS, labelled, word_vectors
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer, StandardScaler, normalize

from dgtext import DGVectorizer, SentenceVectors, WordVectors

SEVERAL = [[y, *["old"] * ("old" in text)] for text, y in zip(TEXTS, LABELS, strict=True)]


def vectorizer(k=10, **settings):
    return DGVectorizer(k, True, 0, **settings)


def classifier(k=10, **settings):
    return make_pipeline(
        vectorizer(k, **settings), StandardScaler(), LogisticRegression(max_iter=1000)
    )


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (None, "requires y"),
        (LABELS[1:], "one label for each"),
        (["a"] * 90, "two classes"),
        ([None] * 90, "no labelled text"),
        ([0.5] * 90, "labels that differ"),
        ([0.5] * 89 + [np.inf], "no finite number"),
        (["a", ["b", "c"]] * 45, "mixes lists"),
        (np.arange(180.0).reshape(90, 2), "2 columns of other values"),
        (np.zeros((90, 2, 2)), "shape"),
        ([{"a": 1}] * 90, "y must be"),
    ],
)
def test_bad_labels_are_named(y, message):
    with pytest.raises(ValueError, match=message):
        vectorizer().fit(TEXTS, y)


@pytest.mark.parametrize("weights", [[1] * 89, [-1] * 90, [np.nan] * 90, "heavy"])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        vectorizer().fit(TEXTS, LABELS, weights)


def test_the_forms_of_several_labels_agree():
    matrix, expected = (
        MultiLabelBinarizer().fit_transform(SEVERAL),
        vectorizer().fit_transform(TEXTS, SEVERAL),
    )
    for y in (
        matrix,
        matrix.tolist(),
        sp.csr_array(matrix),
        pd.DataFrame(matrix > 0),
        [*map(set, SEVERAL)],
    ):
        assert_allclose(vectorizer().fit_transform(TEXTS, y), expected, atol=1e-5)
    assert cross_val_score(RidgeCV(), expected, matrix).mean() > 0.7


def test_numbers():
    texts = labelled(400)[0]
    y = np.array([text.count("old") - text.count("small") for text in texts])
    assert vectorizer().fit(texts, y).realizer_.target_type_ == "multiclass"
    assert vectorizer().fit(texts, y + 0.5).realizer_.target_type_ == "continuous"
    model = make_pipeline(vectorizer(target_type="continuous"), RidgeCV())
    assert model.fit(texts[:300], y[:300]).score(texts[300:], y[300:]) > 0.7


def test_none_and_nan_are_unlabelled_and_minus_one_is_a_class():
    codes = np.unique(LABELS, return_inverse=True)[1] - 1
    labelled_rows = np.arange(90) < 6
    expected = vectorizer().fit(TEXTS, codes, labelled_rows).transform(TEXTS)
    for missing in (None, np.nan):
        y = [*codes[:6], *[missing] * 84]
        assert_array_equal(vectorizer().fit(TEXTS, y).transform(TEXTS), expected)
    # Six texts hold half the words. Co-occurrence places the others.
    assert LogisticRegression().fit(expected[:6], codes[:6]).score(expected, codes) > 0.95


def test_weights_settle_a_contradiction():
    texts, y = ["ice", "hoe", "pond", "pond"] * 5, [0, 1, 0, 1] * 5
    for weights, kin in [([1, 1, 5, 1], "ice"), ([1, 1, 1, 5], "hoe")]:
        pond, other = vectorizer(1).fit(texts, y, weights * 5).transform(["pond", kin])
        assert pond @ other > 0


def test_order_function_words_and_spelling_count():
    texts = ["dog bites man", "man bites dog", "who refunded it", "where refunded it", "invoices"]
    model = classifier().fit(texts * 6, [*range(5)] * 6)
    assert model.predict([*texts, "invocies", "invoces"]).tolist() == [0, 1, 2, 3, 4, 4, 4]


@pytest.mark.parametrize("n_classes", [2, 30])
def test_cross_fitted_rows_do_not_know_their_labels(n_classes):
    texts = [f"{text} own{i}" for i, text in enumerate(labelled(600)[0])]
    y = np.random.default_rng(0).permutation(600) % n_classes
    crossed, plain = (
        cross_val_score(
            LogisticRegression(C=10, max_iter=1000), vectorizer(cv=cv).fit_transform(texts, y), y
        ).mean()
        for cv in (5, None)
    )
    assert crossed < 1 / n_classes + 0.06 < 0.8 < plain


@pytest.mark.parametrize("k", [1, 2, 10])
def test_folds_share_the_axes_of_the_fit(k):
    model = vectorizer(k)
    rows = model.fit_transform(TEXTS, LABELS)
    assert np.mean(np.sum(rows * model.transform(TEXTS), axis=1)) > 0.85
    assert_array_equal(model.embedding_, vectorizer(k).fit(TEXTS, LABELS).embedding_)
    assert_array_equal(vectorizer(k, cv=None).fit_transform(TEXTS, LABELS), model.transform(TEXTS))


def test_classes_too_small_to_split():
    rows = vectorizer().fit_transform(TEXTS, ["one", "two", "two", *LABELS[3:]])
    assert_allclose(np.linalg.norm(rows, axis=1), 1)


@pytest.mark.parametrize("supervised", [False, True])
def test_pretrained_vectors_place_unseen_words_and_leave_with_the_fit(tmp_path, supervised):
    unseen = [words.split()[-1] for words in SUBJECTS.values()]
    texts = [" ".join(w for w in text[:-1].split() if w not in unseen) for text in TEXTS]
    WordVectors(word_vectors()).fit([["bean"]]).save_word2vec(path := tmp_path / "words.vec")
    models = [
        classifier(3, vectors=vectors)
        .set_params(dgvectorizer__supervised=supervised)
        .fit(texts, LABELS)
        for vectors in (path, word_vectors(), WordVectors(path))
    ]
    path.unlink()
    for model in models:
        assert pickle.loads(pickle.dumps(model)).predict(unseen).tolist() == [*SUBJECTS]


@pytest.mark.parametrize("supervised", [False, True])
def test_a_warm_refit_keeps_an_earlier_classifier_working(banking77, supervised):
    (texts, y), test = banking77
    model = classifier(warm_start=True).set_params(dgvectorizer__supervised=supervised)
    before = model.fit(texts[::2], y[::2]).score(*test)
    model[0].fit(texts[1::2], y[1::2])
    assert model.score(*test) > before - 0.03
    model[0].set_params(warm_start=False, random_state=1).fit(texts[1::2], y[1::2])
    assert model.score(*test) < before - 0.2


def test_a_warm_refit_takes_other_classes_but_no_other_width():
    model = vectorizer(warm_start=True).fit(TEXTS, LABELS)
    before = model.transform(TEXTS)
    model.fit([*TEXTS, *["ice snow"] * 9], [*LABELS, *["frost"] * 9])
    # The fourth class takes over the third axis, which was unlabelled. The others stay.
    kept = (normalize(np.delete(own, 2, axis=1)) for own in (before, model.transform(TEXTS)))
    assert np.einsum("ij,ij->i", *kept).min() > 0.9
    with pytest.raises(ValueError, match="warm_start needs"):
        model.set_params(n_components=3).fit(TEXTS, LABELS)


@pytest.mark.parametrize("supervised", [False, True])
@pytest.mark.parametrize("norm", ["l2", None])
@pytest.mark.parametrize("text", [TEXTS[0], "tide tide qqq harbuor", "qqq", ""])
def test_contributions_sum_to_the_vector(supervised, norm, text):
    model = DGVectorizer(4, supervised, 0, norm=norm).fit(TEXTS, LABELS)
    table = model.contributions(text)
    tokens = model.cleaner_.transform([text])[0]
    assert list(table.index[: len(tokens)]) == tokens
    assert all(supervised and " " in pair for pair in table.index[len(tokens) :])
    assert_allclose(table.sum(), model.transform([text])[0], atol=1e-9)


def test_banking77_and_its_typos(banking77):
    train, (texts, y) = banking77
    model = classifier().fit(*train)
    swapped = [
        " ".join(
            w[0] + w[2] + w[1] + w[3:] if len(w) > 3 and (i + j) % 5 == 0 else w
            for j, w in enumerate(text.split())
        )
        for i, text in enumerate(texts)
    ]
    assert model.score(swapped, y) + 0.02 > model.score(texts, y) > 0.89


def test_a_pair_has_its_own_contribution():
    texts = ["good food", "good staff", "not good food", "not good staff", "bad food", "not bad"]
    model = DGVectorizer(1, True, 0, norm=None).fit(texts * 5, [1, 1, 0, 0, 0, 1] * 5)
    table = model.contributions("not qqq good")
    assert list(table.index) == ["not", "qqq", "good", "not good"]
    assert_allclose(2 * table.loc["good"], model.transform(["good"])[0])
    assert table.loc["good"].item() * table.loc["not good"].item() < 0


@pytest.mark.parametrize("supervised", [False, True])
def test_slips_are_corrected_and_real_words_are_not(supervised):
    texts = ["open hours trial 牛奶", "card transfer fee"] * 4
    model = DGVectorizer(2, supervised, 0).fit(texts, [0, 1] * 4)
    assert_allclose(*model.transform(["crad tranfer", "card transfer"]))
    real_words = model.transform(["horse", "trail", "奶牛"])
    assert not real_words[[0, 2]].any()
    assert_allclose(model.set_params(spelling=False).transform(["trail"])[0], real_words[1])
    assert not model.transform(["crad"]).any()


@pytest.mark.parametrize(
    "y",
    [
        ["sea", np.nan, "garden", None],
        [["sea"], ["sea", "stars"], [], ["garden"]],
        [0.5, 1.5, np.nan, 2.5],
        sp.csr_matrix([[1, 0], [1, 1], [0, 0], [0, 1]]),
    ],
)
def test_sentences_get_their_documents_labels(y):
    documents = [" ".join(TEXTS[i : i + 2]) for i in range(0, 8, 2)]
    repeated = y[[0, 0, 1, 1, 2, 2, 3, 3]] if sp.issparse(y) else [v for v in y for _ in "ab"]
    found = SentenceVectors(DGVectorizer(2, True, 0)).fit(documents, y).encoder_
    assert_allclose(found.embedding_, DGVectorizer(2, True, 0).fit(TEXTS[:8], repeated).embedding_)
