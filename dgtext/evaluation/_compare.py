"""Does geometry help on these labels? A cross-validated comparison with controls."""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import scipy.sparse as sp
from joblib import delayed
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import check_scoring, get_scorer_names
from sklearn.model_selection import GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from tqdm import tqdm

from dgtext._core import _limits
from dgtext._core._targets import TARGET_TYPES, Target, read_target
from dgtext._core._types import Labels, Matrix, Seed, Stemmer, StopWords, Texts
from dgtext._core._validation import (
    as_table,
    check_integer,
    check_n_jobs,
    check_option,
    check_texts,
    draw_seed,
)
from dgtext._core.working._interrupts import interruptibly
from dgtext._core.working._parallel import in_order
from dgtext.encoders._model_names import check_pretrained
from dgtext.encoders._text_model import forget_vectors
from dgtext.evaluation import _candidates
from dgtext.evaluation._candidates import (
    MAJORITY,
    MEAN,
    MODEL_ALONE,
    STRONG,
    TFIDF,
    TW_IDF,
    Steps,
    beside,
    named,
    seeded,
)
from dgtext.evaluation._comparison import Comparison
from dgtext.features._vectorizer import DGVectorizer
from dgtext.features.whole_text._column import are_few
from dgtext.io._drafts import FilePath
from dgtext.io._safe_text import printable
from dgtext.io.reading._cells import plain
from dgtext.text._cleaner import TextCleaner

T = TypeVar("T")
_SCORING = {"multiclass": "accuracy", "multilabel": "f1_micro", "continuous": "r2"}
Fold: TypeAlias = tuple[np.ndarray, np.ndarray]  # Training and test rows.
Scoring: TypeAlias = str | Callable[..., float]
_Row = tuple[str, int, float, float, float]  # Name, dimension, seconds, ms a text, score.


def compare(
    texts: Texts,
    labels: Labels = None,
    *,
    n_components: int = 10,
    representations: Steps | None = None,
    transformers: Mapping[str, BaseEstimator] | None = None,
    cv: int = 5,
    scoring: Scoring | None = None,
    classifier: BaseEstimator | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    verbose: bool = True,
    stop_words: StopWords = None,
    stemmer: Stemmer = None,
    target_type: str = "auto",
    pretrained: bool | FilePath = False,
) -> Comparison:
    """Score dgtext's representations on your labels, beside controls.

    The controls are a constant guess, length alone, LSA at the same K, TF-IDF of words, and the
    strong baseline: TF-IDF of words, word pairs and character n-grams. Each representation is also
    scored together with TF-IDF of words. Everything is fitted inside the folds.

    Parameters
    ----------
    texts : list of str
    labels : array-like
        A class, a number or several labels for each text, as ``DGVectorizer`` takes them. A class
        needs ``cv`` texts. Unlabelled texts are not scored, but built-in rows learn from them.
    n_components : int, default=10
        The dimension K.
    representations : list of str or None, default=None
        Some of ``"DGVectorizer"``, ``"DGVectorizer supervised"``, ``"sdp anchored"``,
        ``"sdp as published"``, ``"TW-IDF"`` and ``"signature"``. None is all of them. The two
        ``sdp`` rows stack a text's first 40 words. The signature is of at most 100 corpus word
        vectors.
    transformers : dict or None, default=None
        Further rows: a name, and any transformer of text.
    cv : int, default=5
        Shuffled folds, stratified for classes. The copies of a text are all in one fold.
    scoring : str, callable or None, default=None
        Any scorer of scikit-learn. One that needs probabilities needs ``classifier`` too. None is
        accuracy for classes, micro-F1 for several labels, and R² for numbers.
    classifier : estimator or None, default=None
        One model for every row. By default dense features are standardised for logistic
        regression, and sparse ones, with or without others, go to a linear SVM. Numbers go to
        ridge regression.
    random_state : int, RandomState or None, default=0
    n_jobs : int or None, default=None
        Processes.
    verbose : bool, default=True
        Whether a run of more than two seconds shows a progress bar.
    stop_words, stemmer
        As in :class:`dgtext.TextCleaner`, for every row but ``transformers``. By default no word
        is dropped, as function words often tell labels apart.
    target_type : str, default="auto"
        As in :class:`dgtext.CorpusRealizer`.
    pretrained : bool, str or path, default=False
        As in :class:`dgtext.DGVectorizer`. It adds two rows: the model's own vectors, and
        ``DGVectorizer`` with that model and the labels.

    Returns
    -------
    Comparison
    """
    texts = check_texts(texts, "compare")
    check_option(target_type, "target_type", TARGET_TYPES)
    target = read_target(labels, len(texts), target_type, None, "compare")
    check_integer(n_components, "n_components", 1, _limits.WORD_COMPONENTS)
    check_integer(cv, "cv", 2)
    check_n_jobs(n_jobs)
    check_pretrained(pretrained)
    scoring = _SCORING[target.kind] if scoring is None else scoring
    unlabelled = [*compress(texts, target.weights == 0)]
    texts = [*compress(texts, target.weights)]
    if not (callable(scoring) or (isinstance(scoring, str) and scoring in get_scorer_names())):
        raise ValueError(f"scoring must be one scorer, such as 'f1_macro'; got {scoring!r}.")
    cleaner = TextCleaner(stop_words, stemmer=stemmer)
    steps, built_in = _chosen_steps(representations, n_components, cleaner, target.kind)
    if pretrained:
        more = _candidates.pretrained_rows(n_components, cleaner, target.kind, pretrained)
        steps, built_in = steps | more, built_in | {*more}
    _add_transformers(transformers or {}, steps, built_in)

    seed, sizes = draw_seed(random_state), _class_sizes(target)
    folds = _folds(target, sizes, _copy_groups(texts), cv, seed)
    judge = Judge(
        texts, _as_given(target), target.kind, unlabelled, built_in, classifier, scoring, seed
    )
    runs = _run_all(judge, steps, _candidates.tfidf(cleaner), folds, n_jobs, verbose)
    return Comparison(runs, sizes, scoring if isinstance(scoring, str) else "score")


def _chosen_steps(
    representations: Steps | None, n_components: int, cleaner: TextCleaner, kind: str
) -> tuple[dict[str, BaseEstimator], set[str]]:
    """Return the controls and the representations by name, and which of the names are ours."""
    chosen = _candidates.built_in_representations(n_components, cleaner, kind)
    if representations is not None:
        chosen = named(representations, chosen, "representations")
    steps = _candidates.controls(n_components, cleaner) | chosen
    built_in = {TFIDF, *steps} - {name for name in steps if _is_users(representations, name)}
    return steps, built_in


def _add_transformers(
    transformers: Mapping[str, BaseEstimator], steps: dict[str, BaseEstimator], built_in: set[str]
) -> None:
    """Add the user's transformers to ``steps``, if their names are free."""
    for name, step in named(transformers, {}, "transformers").items():
        if name == TW_IDF and name in built_in:  # A program may have had its own before ours came.
            built_in.remove(name)
        elif name in (*steps, MAJORITY, MEAN, TFIDF) or name.startswith(f"{TFIDF} + "):
            raise ValueError(f"The name {name!r} is taken; give that transformer another.")
        steps[name] = step


def _class_sizes(target: Target) -> pd.Series:
    counts = target.members[target.weights > 0].sum(axis=0).astype(int)
    return pd.Series(counts, pd.Index([*map(str, target.classes)], dtype=object))


class Features(NamedTuple):
    """The training and the test features, the time for both, and that for one test text."""

    tables: tuple[Matrix, Matrix]
    seconds: float = 0.0
    ms_per_text: float = 0.0


@dataclass
class Judge:
    """``y`` goes with ``texts``. Steps named in ``built_in`` also learn from ``unlabelled``."""

    texts: list[str]
    y: np.ndarray
    kind: str
    unlabelled: list[str]
    built_in: set[str]
    model: BaseEstimator | None
    scoring: Scoring
    seed: int

    def features(self, name: str, step: BaseEstimator, fold: Fold) -> Features:
        """Fit a step on the training texts of a fold, and apply it to the test texts."""
        start, step = time.perf_counter(), seeded(step, self.seed)
        train, test = ([self.texts[i] for i in rows] for rows in fold)
        with warnings.catch_warnings():  # These two cuts are stated in the docstring of compare.
            warnings.filterwarnings("ignore", "StackPad cut|PersistenceSignature thinned")
            first = self._fit_transform(name, step, train, self.y[fold[0]])
            forget_vectors(test)
            fitted = time.perf_counter()
            second = as_table(step.transform(test), len(test), name)
        end = time.perf_counter()
        return Features((first, second), end - start, 1000 * (end - fitted) / len(test))

    def rows(
        self, name: str, step: BaseEstimator | None, fold: Fold, words: Features
    ) -> list[_Row]:
        """Score ``step`` alone and with TF-IDF. No step means a constant guess, and TF-IDF."""
        if step is None:
            guess = MEAN if self.kind == "continuous" else MAJORITY
            nothing = Features((np.empty((len(fold[0]), 0)), np.empty((len(fold[1]), 0))))
            return [self._score(guess, nothing, fold), self._score(name, words, fold)]
        alone = self.features(name, step, fold)
        rows = [self._score(name, alone, fold)]
        if name != STRONG:
            times = alone.seconds + words.seconds, alone.ms_per_text + words.ms_per_text
            both = Features(beside(words.tables, alone.tables), *times)
            rows.append(self._score(f"{TFIDF} + {name}", both, fold))
        return rows

    def _fit_transform(
        self, name: str, step: BaseEstimator, texts: list[str], y: np.ndarray
    ) -> Matrix:
        """Return the rows of ``texts``. A built-in step is given the unlabelled texts too."""
        more = self.unlabelled if name in self.built_in and name != MODEL_ALONE else []
        if isinstance(step, DGVectorizer) and are_few(len(texts), len(texts) + len(more)):
            step, more = step.set_params(unlabelled=more), []
        if more:
            y = np.concatenate([y, np.full((len(more), *y.shape[1:]), None)])
        table = as_table(step.fit_transform(texts + more, y), len(texts) + len(more), name)
        return table[: len(texts)]

    def _score(self, name: str, features: Features, fold: Fold) -> _Row:
        start, is_default = time.perf_counter(), self.model is None or name in (MAJORITY, MEAN)
        X = features.tables
        model = seeded(self._model_for(X[0]) if is_default else self.model, self.seed)
        with warnings.catch_warnings():  # A rare one of several labels may miss a fold.
            warnings.filterwarnings("ignore", "Label .* is present in all training examples")
            if is_default:
                interruptibly(model.fit, X[0], self.y[fold[0]])
            else:
                model.fit(X[0], self.y[fold[0]])
        try:
            score = check_scoring(model, self.scoring)(model, X[1], self.y[fold[1]])
        except AttributeError as error:
            raise ValueError(f"This scoring needs another classifier: {error}") from error
        seconds = features.seconds + time.perf_counter() - start
        return name, X[0].shape[1], seconds, features.ms_per_text, float(score)

    def _model_for(self, X: Matrix) -> BaseEstimator:
        """Return the linear model that suits the target, and dense features or sparse ones."""
        if not X.shape[1]:
            return DummyRegressor() if self.kind == "continuous" else DummyClassifier()
        if self.kind == "continuous":
            return Ridge() if sp.issparse(X) else make_pipeline(StandardScaler(), RidgeCV())
        model = LinearSVC() if sp.issparse(X) else LogisticRegression(max_iter=1000)
        model = OneVsRestClassifier(model) if self.kind == "multilabel" else model
        return model if sp.issparse(X) else make_pipeline(StandardScaler(), model)


def _run_all(
    judge: Judge,
    steps: dict[str, BaseEstimator],
    tfidf: BaseEstimator,
    folds: list[Fold],
    n_jobs: int | None,
    verbose: bool,
) -> pd.DataFrame:
    """Score each step on each fold. The rows of steps joined with TF-IDF come last."""
    words = [judge.features(TFIDF, tfidf, fold) for fold in folds]
    jobs = [(name, fold) for name in (TFIDF, *steps) for fold in range(len(folds))]
    tasks = (
        delayed(judge.rows)(name, steps.get(name), folds[fold], words[fold]) for name, fold in jobs
    )
    results = in_order(tasks, n_jobs, None, early=verbose)
    results = _with_progress(results, [name for name, _ in jobs]) if verbose else results
    runs = pd.DataFrame(
        [(fold, *row) for rows, (_, fold) in zip(results, jobs, strict=True) for row in rows],
        columns=["fold", "representation", "dimension", "seconds", "ms_per_text", "score"],
    )
    is_joined = runs["representation"].str.startswith(f"{TFIDF} + ")
    return pd.concat([runs[~is_joined], runs[is_joined]])


def _with_progress(results: Iterable[T], names: list[str]) -> Iterator[T]:
    """Name the step that is awaited. Some take far longer than others, so no end is foretold."""
    shown = "Comparing: {n} of {total} done in {elapsed}{postfix}"
    with tqdm(total=len(names), bar_format=shown, delay=2, mininterval=0, miniters=1) as bar:
        for result, awaited in zip(results, [*names[1:], ""], strict=True):
            bar.set_postfix_str(awaited and f"now {printable(awaited)}", refresh=False)
            bar.update()
            yield result


def _is_users(representations: Steps | None, name: str) -> bool:
    given = representations if isinstance(representations, Mapping) else {}
    return not isinstance(given.get(name, ""), str)


def _as_given(target: Target) -> np.ndarray:
    """Return the labelled texts' ``y``. A scorer or a model may name a class, so names stay."""
    rows = target.weights > 0
    if target.kind == "multilabel":
        return target.members[rows].astype(np.int8).toarray()
    if target.kind == "continuous":
        return target.numbers[rows]
    named_by_lists = any(isinstance(label, tuple | frozenset) for label in target.classes)
    classes = [*map(str, target.classes)] if named_by_lists else target.classes
    return np.array(classes)[target.numbers[rows].astype(int)]


def _copy_groups(texts: list[str]) -> np.ndarray:
    """Give the copies of a text one number. Blank texts tell nothing of each other."""
    numbers: dict[str | int, int] = {}
    keys = (plain(text) or row for row, text in enumerate(texts))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _folds(target: Target, sizes: pd.Series, groups: np.ndarray, cv: int, seed: int) -> list[Fold]:
    """A copy of a test text among the training texts flatters a score, so groups stay whole."""
    has_classes, n_distinct = target.kind == "multiclass", groups.max(initial=-1) + 1
    if has_classes:
        _check_class_sizes(sizes, cv)
    if n_distinct < (least := cv if has_classes else 2 * cv):
        raise ValueError(
            f"{cv} folds need {least} labelled texts that differ; there are {n_distinct}."
        )
    classes = target.numbers[target.weights > 0] if has_classes else None
    if n_distinct == len(groups):
        kind = StratifiedKFold if has_classes else KFold
        return list(kind(cv, shuffle=True, random_state=seed).split(groups, classes))
    kind = StratifiedGroupKFold if has_classes else GroupKFold
    return list(kind(cv, shuffle=True, random_state=seed).split(groups, classes, groups))


def _check_class_sizes(sizes: pd.Series, cv: int) -> None:
    if len(small := sizes[sizes < cv]):
        listed = ", ".join(f"{name!r:.40} has {size}" for name, size in small.iloc[:5].items())
        raise ValueError(
            f"Each class needs {cv} texts for {cv} folds, and {len(small)} of {len(sizes)} have "
            f"fewer: {listed}. Drop or merge such classes, or use fewer folds. If they are "
            "numbers, set the target type to continuous."
        )
