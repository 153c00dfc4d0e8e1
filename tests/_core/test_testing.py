"""dgtext.testing passes what conforms, and names what does not."""

from contextlib import suppress
from unittest import SkipTest

import numpy as np
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from dgtext import NgramIncidence, TextCleaner
from dgtext.testing import check_text_estimator, parametrize_with_text_checks


class Lengths(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return np.array([[len(text)] for text in X], float)


class DependsOnTheBatch(Lengths):
    def transform(self, X):
        lengths = super().transform(X)
        return lengths - lengths.mean()


class WorksInInit(Lengths):
    def __init__(self):
        self.lengths_ = []


@parametrize_with_text_checks([NgramIncidence(1)])
def test_the_decorator(estimator, check):
    with suppress(SkipTest):  # The check of the array API skips itself.
        check(estimator)


@pytest.mark.parametrize(
    ("estimator", "expected"),
    [
        (Lengths(), set()),
        (CountVectorizer(), set()),
        (make_pipeline(TextCleaner(), NgramIncidence(1)), set()),
        (DependsOnTheBatch(), {"check_methods_subset_invariance"}),
        (WorksInInit(), {"check_no_attributes_set_in_init"}),
    ],
)
def test_faults_are_found(estimator, expected):
    results = check_text_estimator(estimator)
    assert {row["check_name"] for row in results if row["status"] == "failed"} == expected


def test_bad_arguments():
    with pytest.raises(ValueError, match="instance of a transformer"):
        check_text_estimator(TextCleaner)
    with pytest.raises(ValueError, match="two words or more"):
        check_text_estimator(TextCleaner(), words="bean")
    with pytest.raises(ValueError, match="With tokens: n must be"):
        check_text_estimator(NgramIncidence(0))
