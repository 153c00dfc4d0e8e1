"""Does geometry help on these labels? A cross-validated comparison with controls."""

import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from joblib import delayed
from scipy import stats
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.metrics import check_scoring, get_scorer_names
from sklearn.model_selection import StratifiedKFold
from tqdm import tqdm

from dgtext._core import _limits
from dgtext._core._drawing import AS_TYPED, axes_or_new
from dgtext._core._interrupts import interruptibly
from dgtext._core._parallel import in_order
from dgtext._core._types import Labels, Matrix, Seed, Stemmer, StopWords, Texts
from dgtext._core._validation import (
    as_table,
    check_integer,
    check_labels,
    check_n_jobs,
    check_texts,
    draw_seed,
)
from dgtext.evaluation import _candidates
from dgtext.evaluation._report import Report, Section
from dgtext.evaluation._representations import Steps, named, seeded
from dgtext.io._cells import printable
from dgtext.topology._rips import NO_GUDHI, has_gudhi

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MAJORITY, _TFIDF = "majority class", "TF-IDF"
_Fold = tuple[np.ndarray, np.ndarray]  # Training and test rows.
_Features = tuple[tuple[Matrix, Matrix], float]  # Theirs, and the seconds taken.
_Scoring = str | Callable[..., float]
_Row = tuple[str, int, float, float]  # Name, dimension, seconds, score.


class Comparison(Report):
    """The scores that :func:`compare` returns.

    Attributes
    ----------
    table : DataFrame
        One row per representation: its ``dimension``; the ``seconds`` that one fold takes to
        fit and score; the mean ``score``, from ``low`` to ``high``; and the paired
        ``difference`` from TF-IDF, from ``difference_low`` to ``difference_high``. Intervals
        are 95% t intervals over the folds, widened for the overlap of their training sets
        (Nadeau and Bengio 2003).
    scores : DataFrame
        Each representation's score in each fold.
    class_sizes : Series
    scoring : str
    """

    _title = "dgtext: comparison on labels"

    def __init__(self, runs: pd.DataFrame, class_sizes: pd.Series, scoring: str) -> None:
        by_name = runs.groupby("representation", sort=False)
        self.class_sizes, self.scoring = class_sizes, scoring
        self.table = by_name[["dimension", "seconds"]].mean().astype({"dimension": int})
        scores = runs.pivot(index="representation", columns="fold", values="score")
        self.scores = scores.loc[self.table.index]
        folds = self.scores.shape[1]
        factor = stats.t.ppf(0.975, folds - 1) * np.sqrt(1 / folds + 1 / (folds - 1))
        for column, prefix, values in (
            ("score", "", self.scores),
            ("difference", "difference_", self.scores - self.scores.loc[_TFIDF]),
        ):
            mean, margin = values.mean(axis=1), factor * values.std(axis=1)
            self.table[column] = mean
            self.table[prefix + "low"], self.table[prefix + "high"] = mean - margin, mean + margin

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each score with its interval, and return the Axes."""
        ax, table = axes_or_new(ax, self._figure_size()), self.table
        rows = -np.arange(len(table))
        ax.axvline(table["score"][_TFIDF], color="0.5", linestyle="--", linewidth=1)
        ax.errorbar(table["score"], rows, xerr=table["high"] - table["score"], fmt="o", capsize=3)
        ax.set_yticks(rows, table.index, **AS_TYPED)
        ax.set_xlabel(f"{self.scoring}, with 95% interval; the line is TF-IDF", **AS_TYPED)
        ax.grid(axis="y", color="0.92")
        return ax

    def _sections(self) -> list[Section]:
        table = self.table

        def interval(mean: str, high: str, sign: str) -> list[str]:
            pairs = zip(table[mean], table[high] - table[mean], strict=True)
            return [f"{value:{sign}.3f} ± {margin:.3f}" for value, margin in pairs]

        shown = table[["dimension"]].assign(seconds=table["seconds"].map("{:.1f}".format))
        shown[self.scoring] = interval("score", "high", "")
        shown["minus TF-IDF"] = interval("difference", "difference_high", "+")
        better = table.index[table["difference_low"] > 0]
        note = f"Means of {self.scores.shape[1]} folds, with 95% intervals. " + (
            f"Clearly above TF-IDF: {', '.join(map(printable, better))}."
            if len(better)
            else "Nothing is clearly above TF-IDF."
        )
        total = f"{self.class_sizes.sum():,} texts in {len(self.class_sizes):,} classes."
        return [
            Section("Classes", total, self.class_sizes.to_frame("texts")),
            Section("Scores", note, shown),
        ]


def compare(
    texts: Texts,
    labels: Labels = None,
    *,
    n_components: int = 10,
    representations: Steps | None = None,
    transformers: Mapping[str, BaseEstimator] | None = None,
    cv: int = 5,
    scoring: _Scoring = "accuracy",
    classifier: BaseEstimator | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    verbose: bool = True,
    stop_words: StopWords = "english",
    stemmer: Stemmer = None,
) -> Comparison:
    """Score dgtext's representations on your labels, beside controls.

    The controls are the majority class, length alone, LSA at the same K, and TF-IDF. Each
    representation is also scored together with TF-IDF. Everything is fitted inside the folds.

    Parameters
    ----------
    texts : list of str
    labels : array-like of shape (n_texts,)
        Classes. Each needs at least ``cv`` texts.
    n_components : int, default=10
        The dimension K.
    representations : list of str or None, default=None
        Some of ``"DGVectorizer"``, ``"DGVectorizer supervised"``, ``"sdp anchored"``,
        ``"sdp as published"`` and ``"signature"``. None is all of them. The two ``sdp`` rows
        stack a text's first 40 words. The signature is of at most 100 corpus word vectors.
    transformers : dict or None, default=None
        Further rows: a name, and any transformer of text.
    cv : int, default=5
        Stratified, shuffled folds.
    scoring : str or callable, default="accuracy"
        Any scorer of scikit-learn. One that needs probabilities needs ``classifier`` too.
    classifier : estimator or None, default=None
        One classifier for every row. By default dense features are standardised for logistic
        regression, and sparse ones, with or without others, go to a linear SVM.
    random_state : int, RandomState or None, default=0
    n_jobs : int or None, default=None
        Processes.
    verbose : bool, default=True
        Whether a run of more than two seconds shows a progress bar.
    stop_words, stemmer
        As in :class:`dgtext.TextCleaner`, for dgtext's own rows.

    Returns
    -------
    Comparison
    """
    texts = check_texts(texts, "compare")
    classes, y = check_labels(labels, len(texts), "compare")
    check_integer(n_components, "n_components", 1, _limits.WORD_COMPONENTS)
    check_integer(cv, "cv", 2)
    check_n_jobs(n_jobs)
    sizes = pd.Series(np.bincount(y), pd.Index(list(map(str, classes)), dtype=object))
    if len(small := sizes[sizes < cv]):
        listed = ", ".join(f"{name!r:.40} has {size}" for name, size in small.iloc[:5].items())
        raise ValueError(
            f"Each class needs {cv} texts for {cv} folds, and {len(small)} of {len(sizes)} have "
            f"fewer: {listed}. Drop or merge such classes, or use fewer folds."
        )
    if not (callable(scoring) or (isinstance(scoring, str) and scoring in get_scorer_names())):
        raise ValueError(f"scoring must be one scorer, such as 'f1_macro'; got {scoring!r}.")
    if (repeats := len(texts) - len(set(texts))) > 0.05 * len(texts):
        warnings.warn(
            f"{repeats:,} of {len(texts):,} texts repeat an earlier one. A copy in the training "
            "folds flatters the scores, TF-IDF's most of all. Drop the repeats.",
            stacklevel=2,
        )
    own, controls = (
        _candidates.own_representations(n_components, stop_words, stemmer),
        _candidates.controls(n_components),
    )
    steps = controls | (
        own if representations is None else named(representations, own, "representations")
    )
    if representations is None and not has_gudhi():
        warnings.warn(f"The signature is left out. {NO_GUDHI}", stacklevel=2)
        del steps["signature"]
    for name, step in named(transformers or {}, {}, "transformers").items():
        if name in (*steps, _MAJORITY, _TFIDF) or name.startswith(f"{_TFIDF} + "):
            raise ValueError(f"The name {name!r} is taken; give that transformer another.")
        steps[name] = step

    seed = draw_seed(random_state)
    folds = list(StratifiedKFold(cv, shuffle=True, random_state=seed).split(y, y))
    jobs = [(name, fold) for name in (_TFIDF, *steps) for fold in range(cv)]
    # A scorer or a classifier may name the classes, so both see the labels as given.
    judge = _Judge(np.array(classes.tolist())[y], classifier, scoring, seed)
    words = [judge.features(_TFIDF, _candidates.tfidf(), texts, fold) for fold in folds]
    tasks = (
        delayed(judge.rows)(name, steps.get(name), texts, folds[fold], words[fold])
        for name, fold in jobs
    )
    results = in_order(tasks, n_jobs, None, early=verbose)
    results = tqdm(results, "Comparing", len(jobs), delay=2, disable=not verbose)
    runs = pd.DataFrame(
        [(fold, *row) for rows, (_, fold) in zip(results, jobs, strict=True) for row in rows],
        columns=["fold", "representation", "dimension", "seconds", "score"],
    )
    combined = runs["representation"].str.startswith(f"{_TFIDF} + ")
    name = scoring if isinstance(scoring, str) else "score"
    return Comparison(pd.concat([runs[~combined], runs[combined]]), sizes, name)


class _Judge:
    """Fits and scores one representation in one fold."""

    def __init__(
        self, y: np.ndarray, classifier: BaseEstimator | None, scoring: _Scoring, seed: int
    ) -> None:
        self.y, self.classifier, self.scoring, self.seed = y, classifier, scoring, seed

    def features(self, name: str, step: BaseEstimator, texts: list[str], fold: _Fold) -> _Features:
        """Return the training and test features, and the seconds that they took."""
        start, step = time.perf_counter(), seeded(step, self.seed)
        train, test = ([texts[i] for i in rows] for rows in fold)
        with warnings.catch_warnings():  # These two cuts are stated in the docstring of compare.
            warnings.filterwarnings("ignore", "StackPad cut|PersistenceSignature thinned")
            first = as_table(step.fit_transform(train, self.y[fold[0]]), len(train), name)
            second = as_table(step.transform(test), len(test), name)
        return (first, second), time.perf_counter() - start

    def rows(
        self, name: str, step: BaseEstimator, texts: list[str], fold: _Fold, words: _Features
    ) -> list[_Row]:
        """Score ``step`` alone and with TF-IDF. No step means the majority class, and TF-IDF."""
        if step is None:
            nothing = [np.empty((len(rows), 0)) for rows in fold]
            majority = self._score(_MAJORITY, nothing, 0.0, fold, DummyClassifier())
            return [majority, self._score(name, words[0], words[1], fold, self.classifier)]
        X, seconds = self.features(name, step, texts, fold)
        both = _candidates.beside(words[0], X)
        return [
            self._score(name, X, seconds, fold, self.classifier),
            self._score(f"{_TFIDF} + {name}", both, seconds + words[1], fold, self.classifier),
        ]

    def _score(
        self,
        name: str,
        X: Sequence[Matrix],
        seconds: float,
        fold: _Fold,
        model: BaseEstimator | None,
    ) -> _Row:
        start = time.perf_counter()
        model = seeded(_candidates.classifier_for(X[0]) if model is None else model, self.seed)
        if self.classifier is None:
            interruptibly(model.fit, X[0], self.y[fold[0]])
        else:
            model.fit(X[0], self.y[fold[0]])
        try:
            score = check_scoring(model, self.scoring)(model, X[1], self.y[fold[1]])
        except AttributeError as error:
            raise ValueError(f"This scoring needs another classifier: {error}") from error
        return name, X[0].shape[1], seconds + time.perf_counter() - start, float(score)
