import numpy as np
import pandas as pd
import pytest
from corpus import labelled
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn.metrics import precision_score, recall_score

from dgtext import ThemeCoder
from dgtext.coding.themes._audit import Retest, audited

TEXTS, LABELS = labelled(300)
TEXTS, TRUTH = pd.Series(TEXTS), pd.get_dummies(LABELS).astype(int)
THEMES = {"garden": "bean, morning", "sea": "tide", "stars": "comet, moon, orbit"}
SAMPLE = TRUTH.sample(100, random_state=0)


def coder(y=None):
    return ThemeCoder(THEMES, pretrained=False).fit(TEXTS, y)


def test_precision_and_recall_are_scikit_learns_and_the_share_is_corrected():
    audit, given = coder().audit(TEXTS, SAMPLE), coder().predict(TEXTS[SAMPLE.index])
    assert audit.index.tolist() == [*THEMES]
    assert [*audit][:5] == ["precision", "recall", "share", "low", "high"]
    assert_allclose(audit["precision"], precision_score(SAMPLE, given, average=None))
    assert_allclose(audit["recall"], recall_score(SAMPLE, given, average=None))
    assert (audit["low"] < 1 / 3).all()
    assert (audit["high"] > 1 / 3).all()
    assert not audit["predicted"].between(audit["low"], audit["high"]).all()


def test_a_share_is_of_those_who_wrote_and_is_exact_if_all_were_checked():
    audit = coder().audit(TEXTS.reindex(range(600)), TRUTH.reindex(range(600), fill_value=0))
    assert_allclose(audit[["share", "low", "high"]], 1 / 3)


def test_a_sample_with_no_judgement_is_refused():
    with pytest.raises(ValueError, match="no judgement"):
        coder().audit(TEXTS, SAMPLE * np.nan)
    assert coder().audit(TEXTS, SAMPLE[["sea"]])["share"].isna().tolist() == [True, False, True]


@pytest.mark.parametrize("taught", ["errors", "passages", "all"])
def test_learning_from_the_sample_does_not_change_its_verdict(taught):
    before = coder()
    is_wrong = before.predict(TEXTS[SAMPLE.index]) != SAMPLE
    if taught == "passages":
        wrong = before.mentions(TEXTS).query("row in @SAMPLE.index")
        wrong = wrong[[LABELS[row] != own for row, own in wrong[["row", "theme"]].to_numpy()]]
        after = coder().fit(TEXTS, passages=wrong.assign(judgement="no"))
    else:
        after = coder(SAMPLE.where(is_wrong) if taught == "errors" else SAMPLE)
    figures = ["precision", "recall", "share", "low", "high", "sample", "n_right"]
    expected = before.audit(TEXTS, SAMPLE)[figures]
    assert expected["precision"].min() < 0.8
    assert_allclose(after.audit(TEXTS, SAMPLE)[figures], expected, atol=1e-6)


def test_too_little_evidence_leaves_the_coded_share():
    given, checked = np.zeros(2000), np.full(2000, np.nan)
    given[-65:], checked[:20] = 1, 0
    found = audited(given, checked * np.nan, checked)
    assert (found.share, found.corrected, found.n_true) == (65 / 2000, False, 0)
    given[:1000] = 1  # Twenty wrong answers do refute a coder.
    found = audited(given, checked * np.nan, checked)
    assert (found.share, found.corrected, found.n_predicted) == (0, True, 20)


def test_with_a_useless_coder_the_interval_is_the_samples_own():
    checked = np.full(10**6, np.nan)
    checked[:200] = np.arange(200) < 13
    found = audited(np.full(10**6, 0.3), checked * np.nan, checked)
    assert_allclose(
        [found.low, found.high], binomtest(13, 200).proportion_ci(method="wilsoncc"), 1e-3
    )


@pytest.mark.parametrize("share", [0.005, 0.03, 0.15, 0.5, 0.95])
@pytest.mark.parametrize("recall", [0.3, 0.8, 0.98])
@pytest.mark.parametrize("corrects_the_sample", [False, True])
def test_the_interval_holds_the_true_share_whatever_was_learned_from(
    share, recall, corrects_the_sample
):
    rng = np.random.default_rng(0)
    truth = (rng.random(4000) < share).astype(float)
    is_given = rng.random(4000) < np.where(truth, recall, 0.01)
    untaught, found = 0.05 + 0.9 * is_given, []
    for _ in range(400):
        is_sampled = rng.permutation(4000) < 200
        is_learned = is_given & (is_given.cumsum() <= 30)  # These are no random sample.
        is_learned |= corrects_the_sample & is_sampled & (is_given != truth)
        before = np.where(is_learned & ~is_sampled, truth, untaught)
        retest = Retest(before, untaught) if (is_learned & is_sampled).any() else None
        learned, checked = (np.where(own, truth, np.nan) for own in (is_learned, is_sampled))
        found.append(audited(np.where(is_learned, truth, untaught), learned, checked, retest))
    found = pd.DataFrame(found)
    assert ((found["low"] <= truth.mean()) & (truth.mean() <= found["high"])).mean() > 0.92
    if found["corrected"].all():
        assert abs(found["share"].mean() - truth.mean()) < 0.005
    if share == 0.5 and recall > 0.5:
        assert (found["high"] - found["low"]).mean() < 0.1  # The sample's own is 0.14.
