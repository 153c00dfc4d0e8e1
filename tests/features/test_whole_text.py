"""``DGVectorizer`` with ``pretrained`` or ``unlabelled``."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from corpus import SUBJECTS, labelled
from exported import export
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from dgtext import DGVectorizer, TextCleaner
from dgtext.cli import main
from dgtext.encoders._model_names import ENGLISH, MULTILINGUAL, chosen_model
from dgtext.encoders._text_model import text_model
from dgtext.evaluation import compare
from dgtext.features import _vectorizer
from dgtext.features.whole_text import _regression
from dgtext.features.whole_text._space import ReadingOptions, WideSpace
from dgtext.geometry._point_sets import unit_rows

TEXTS, LABELS = labelled(300)
NEW, TRUTH = labelled(90, seed=1)
# Six labelled texts, which hold a third of the subjects' words.
FEW = ["bean hoe", "weed soil", "wave tide", "sail mast", "comet orbit", "planet moon"]
FEW_LABELS = np.repeat(list(SUBJECTS), 2)
UNSEEN = ["spade compost", "reef keel", "meteor dome"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return export(tmp_path_factory.mktemp("model"))


@pytest.fixture(params=["pretrained", "unlabelled", "both"])
def helped(request, model):
    """The settings by which a few labels get help."""
    both = {"pretrained": model, "unlabelled": TEXTS}
    return {name: value for name, value in both.items() if request.param in (name, "both")}


def classifier(k=8, **settings):
    return make_pipeline(DGVectorizer(k, True, 0, **settings), LogisticRegression())


def test_labels_reach_words_that_no_labelled_text_holds(helped):
    fitted = classifier(cv=None, **helped).fit(FEW, FEW_LABELS)
    assert fitted.predict(UNSEEN).tolist() == list(SUBJECTS)
    assert classifier(cv=None).fit(FEW, FEW_LABELS).predict(UNSEEN).tolist() != list(SUBJECTS)


def test_the_recipe_works_in_a_column_transformer_and_in_cross_validation(helped):
    table = pd.DataFrame({"text": NEW[:30], "age": np.arange(30) / 30}, index=range(100, 130))
    column = DGVectorizer(8, supervised=True, random_state=0, **helped)
    columns = make_column_transformer((column, "text"), remainder="passthrough")
    pipeline = make_pipeline(columns, LogisticRegression()).set_output(transform="pandas")
    assert cross_val_score(pipeline, table, TRUTH[:30], cv=3, error_score="raise").mean() > 0.9
    assert columns.fit_transform(table, TRUTH[:30]).index.equals(table.index)


@pytest.mark.parametrize("supervised", [False, True])
def test_a_row_depends_on_its_text_alone(helped, supervised):
    step = DGVectorizer(8, supervised, 0, **helped).fit(TEXTS[:30], LABELS[:30])
    texts = [*NEW, "", None, "  "]
    whole = step.transform(texts)
    assert_allclose(np.linalg.norm(whole, axis=1), [1] * len(NEW) + [0] * 3)
    assert_array_equal(np.vstack([step.transform([text]) for text in texts]), whole)
    assert_array_equal(pickle.loads(pickle.dumps(step)).transform(texts[::-1])[::-1], whole)
    twin = clone(step).set_params(n_jobs=2).fit(iter(TEXTS[:30]), LABELS[:30])
    assert_array_equal(twin.transform(texts), whole)
    assert step.transform([]).shape == (0, 8)


@pytest.mark.parametrize("k", [1, 2, 40, 300])
def test_any_width_and_no_label(helped, k):
    step = DGVectorizer(k, random_state=0, dtype=np.float32, **helped)
    rows = step.fit_transform(NEW)
    assert (rows.shape, rows.dtype) == ((90, k), np.float32)
    assert_array_equal(rows, step.transform(NEW))
    assert k == 1 or LogisticRegression().fit(rows, TRUTH).score(rows, TRUTH) > 0.95


def test_without_labels_or_a_model_the_unlabelled_texts_are_just_more_texts():
    joined = DGVectorizer(4, random_state=0).fit(NEW + TEXTS)
    rows = DGVectorizer(4, random_state=0, unlabelled=pd.Series(TEXTS)).fit_transform(NEW)
    assert_array_equal(rows, joined.transform(NEW))


def test_cross_fitted_rows_have_not_seen_their_labels(helped):
    noise = np.random.default_rng(0).integers(2, size=300)

    def leak(cv):
        rows = DGVectorizer(4, True, 0, cv=cv, **helped).fit_transform(TEXTS, noise)
        return abs(roc_auc_score(noise, rows[:, 0]) - 0.5)

    assert leak(5) < 0.1 < 0.2 < leak(None)


def test_missing_labels_and_zero_weights_are_unlabelled_texts(model):
    step = DGVectorizer(4, True, 0, pretrained=model)
    missing = step.fit_transform(TEXTS, [*LABELS[:30], *[None] * 270])
    wrong = [*LABELS[:30], *["sea"] * 270]
    assert_array_equal(step.fit_transform(TEXTS, wrong, np.arange(300) < 30), missing)
    assert LogisticRegression().fit(missing[:30], LABELS[:30]).score(missing, LABELS) > 0.95


def test_numbers_and_several_labels(helped):
    value = {"garden": 1.5, "sea": 2.5, "stars": 5.5}
    step = DGVectorizer(4, True, 0, **helped)
    rows = step.fit_transform(TEXTS[:60], [value[label] for label in LABELS[:60]])
    line = LinearRegression().fit(rows[:, :1], [value[label] for label in LABELS[:60]])
    assert line.score(step.transform(NEW)[:, :1], [value[label] for label in TRUTH]) > 0.85
    step.fit(TEXTS[:60], [["outdoors", label] if label != "stars" else [] for label in LABELS[:60]])
    garden, outdoors, _, _ = step.transform(NEW).T
    assert roc_auc_score(np.equal(TRUTH, "garden"), garden) > 0.98
    assert roc_auc_score(np.not_equal(TRUTH, "stars"), outdoors) > 0.98


@pytest.mark.parametrize("supervised", [False, True])
def test_a_warm_start_keeps_the_axes(model, supervised):
    step = DGVectorizer(4, supervised, 0, pretrained=model, warm_start=True)
    before = step.fit(TEXTS, LABELS).transform(NEW)
    others = [text for i, text in enumerate(TEXTS) if i % 3 == 2 or i < 60]
    labels = [label for i, label in enumerate(LABELS) if i % 3 == 2 or i < 60]
    warm, cold = (own.fit(others, labels).transform(NEW) for own in (step, clone(step)))
    assert np.mean(np.sum(warm * before, axis=1)) > 0.9 > np.mean(np.sum(cold * before, axis=1))


@pytest.mark.parametrize("n_left_out", [0, 20])
def test_the_regression_is_scikit_learns_kernel_ridge(n_left_out, monkeypatch):
    monkeypatch.setattr(_regression, "_BLOCK", 32)
    rng = np.random.default_rng(0)
    vectors, goals = unit_rows(rng.standard_normal((110, 12), "f")), rng.random((80, 3))
    weights = rng.uniform(0.5, 1.5, 80)
    problem = _regression.RegressionProblem(vectors[:80], sp.csr_array(goals), weights, rng)
    found = problem.solve(np.arange(n_left_out) if n_left_out else None)
    rows = slice(n_left_out, 80)
    means = np.average(goals[rows], axis=0, weights=weights[rows])
    peer = KernelRidge(0.2, kernel="rbf", gamma=1)
    peer.fit(vectors[rows], goals[rows] - means, weights[rows])
    assert_allclose(found.means, means)
    assert_allclose(found.scores(vectors[80:]), peer.predict(vectors[80:]), atol=2e-3)


def test_a_text_is_drawn_to_its_neighbours_by_the_share_of_unlabelled_texts():
    options, texts = ReadingOptions(True, None), list(dict.fromkeys(labelled(950)[0]))
    plain, drawn = (WideSpace(None, [TextCleaner().fit([""])], share) for share in (0, 0.5))
    for space in (plain, drawn):
        space.fit(texts, 4, options, np.random.default_rng(0))
    fitted, new = (plain.vectors(some, options) for some in (texts, NEW))
    nearest = np.argsort(-new @ fitted.T, axis=1)[:, :10]
    expected = unit_rows(new + 0.5 * fitted[nearest].mean(axis=1))
    assert_allclose(drawn.vectors(NEW, options), expected, atol=0.01)
    assert np.abs(expected - new).max() > 0.03


def test_the_language_chooses_the_model(monkeypatch):
    def refuse(texts, labelled, plan, rng):
        raise LookupError(plan.model.address)

    monkeypatch.setattr(_vectorizer, "fit_column", refuse)
    for stop_words, name in [("auto", ENGLISH), (None, ENGLISH), ("german", MULTILINGUAL)]:
        with pytest.raises(LookupError, match=name.address):
            DGVectorizer(pretrained=True, stop_words=stop_words).fit(TEXTS)


def test_errors_name_their_cause_and_leave_the_fit_whole(model, tmp_path):
    step = DGVectorizer(4, random_state=0, pretrained=model).fit(TEXTS)
    before = step.transform(NEW)
    with pytest.raises(ValueError, match="read as a whole"):
        step.contributions("bean")
    with pytest.raises(ValueError, match="no folder"):
        step.set_params(pretrained=tmp_path / "absent").fit(NEW)
    assert_array_equal(step.transform(NEW), before)
    for bad, cause in [(iter(TEXTS), "cannot be a stream"), ("bean", "bare string")]:
        with pytest.raises(ValueError, match=f"unlabelled.*{cause}"):
            DGVectorizer(unlabelled=bad).fit(NEW)


@pytest.mark.filterwarnings("ignore:Some texts have no label")
@pytest.mark.parametrize("with_model", [False, True])
def test_embed_learns_from_rows_with_no_label(model, tmp_path, with_model):
    table, out, saved = (str(tmp_path / name) for name in ("in.csv", "out.npy", "model.joblib"))
    pd.DataFrame({"text": TEXTS, "label": LABELS[:30] + [""] * 270}).to_csv(table, index=False)
    flags = ["--pretrained", str(model)] * with_model + ["--supervised", "--label", "label"]
    assert not main(["embed", table, "--text", "text", "-o", out, "--save-model", saved, *flags])
    step = DGVectorizer(10, True, 0, pretrained=with_model and model, unlabelled=TEXTS[30:])
    assert_allclose(np.load(out)[:30], step.fit_transform(TEXTS[:30], LABELS[:30]), atol=1e-6)
    assert not main(["embed", table, "--text", "text", "-o", out, "--model", saved])
    assert_allclose(np.load(out), step.transform(TEXTS), atol=1e-6)


def test_compare_scores_the_model_and_reads_each_test_text_anew(model, monkeypatch):
    loaded, read = text_model(chosen_model(model, is_english=True), False), []
    vector = loaded._vector
    monkeypatch.setattr(loaded, "_vector", lambda text: read.append(text) or vector(text))
    loaded.encode(TEXTS, None)
    read.clear()
    labels = [*LABELS[:120], *[None] * 180]
    result = compare(TEXTS, labels, representations=[], cv=3, pretrained=model)
    rows = result.table.loc[["pretrained model alone", "DGVectorizer pretrained"]]
    assert rows["dimension"].tolist() == [6, 10]
    assert (rows["score"] > 0.95).all()
    assert min(map(read.count, TEXTS[:120])) >= 2
    assert set(read) == set(TEXTS[:120])
    assert "ms a text" in repr(result)


def test_five_labels_a_class_beat_the_model_alone_on_real_questions(pretrained, banking77):
    pretrained(ENGLISH.address)
    (texts, labels), (test, truth) = banking77
    table = pd.DataFrame({"text": texts, "label": labels})
    table = table[table["label"].isin(np.unique(labels)[:20])].sample(frac=1, random_state=0)
    few, is_tested = table.groupby("label").head(5), np.isin(truth, table["label"])
    test, truth = np.array(test)[is_tested].tolist(), truth[is_tested]
    ours = classifier(32, pretrained=True, unlabelled=table["text"].drop(few.index)[:1200])
    vectors = text_model(ENGLISH, False).encode([*few["text"], *test], 2)
    peer = LogisticRegression(C=10).fit(unit_rows(vectors[:100]), few["label"])
    accuracy = ours.fit(few["text"], few["label"]).score(test, truth)
    assert accuracy > peer.score(unit_rows(vectors[100:]), truth)
