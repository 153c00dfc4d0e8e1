"""The experiment of Liberti 2020, sections 4 and 5.

Every network is scored as the paper scores its own, by the squared error from each cluster's code
in [0, 1]. A classifier's answer is the mean of the codes, weighted by its probabilities.
"""

import importlib
from collections.abc import Callable, Collection, Mapping
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.pipeline import make_pipeline
from tqdm import tqdm

from dgtext._core._types import Matrix, Seed, Stemmer, StopWords, Texts
from dgtext._core._validation import as_table, check_integer, check_option, check_texts, draw_seed
from dgtext.evaluation._candidates import (
    Steps,
    liberti_pipeline,
    named,
    seeded,
    unset_seeds,
)
from dgtext.evaluation._choices import (
    ROWS_PER_CLUSTER,
    LibertiReducer,
    SilhouetteKMeans,
    fit_kmeans,
)
from dgtext.evaluation._cross_result import BASELINE, CrossEvaluation
from dgtext.evaluation._mlp import IntervalMLP, SoftmaxMLP, interval_codes
from dgtext.manifold._reducer import DGReducer
from dgtext.text._cleaner import TextCleaner
from dgtext.text._ngrams import NgramIncidence

# The paper's Table 1.
_CLUSTERS = {"inc-pca": 3, "inc-rp": 3, "qrt-pca": 9, "qrt-rp": 16, "sdp-pca": 14, "sdp-rp": 14}
_PCA_INCIDENCE = 3
_FEWEST_SENTENCES = 10
Network: TypeAlias = BaseEstimator | Callable[[int, int], BaseEstimator]


def cross_evaluate(
    sentences: Texts,
    *,
    n_components: int = 10,
    anchors: str | BaseEstimator | None = None,
    representations: Steps = ("inc", "qrt", "sdp"),
    reducers: Steps = ("pca", "rp"),
    n_clusters: str | int | Mapping[str, int] = "paper",
    n_seeds: int = 1,
    network: Network | None = None,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    verbose: bool = True,
    stop_words: StopWords = "english",
    stemmer: Stemmer = None,
) -> CrossEvaluation:
    """Rerun Liberti's experiment: can a network learn each clustering from each input?

    Each representation is reduced by each reducer, and clustered by k-means. The network is
    then trained from every input to every clustering, on 35% of the sentences. Another 35%
    choose its best epoch, and the last 30% give its loss. This needs the ``nn`` extra.

    Parameters
    ----------
    sentences : list of str
        At least 10. See :func:`dgtext.split_sentences`.
    n_components, anchors, n_jobs
        As in :class:`dgtext.DGRealizer`, for ``"qrt"`` and ``"sdp"``. The paper has no anchors.
    representations : list of str or dict, default=("inc", "qrt", "sdp")
        Some of these names, or a dict from your own names to these or to transformers of text.
        Each is computed once per seed, or once in all if it has no unset ``random_state``.
    reducers : list of str or dict, default=("pca", "rp")
        Likewise. ``"pca"`` and ``"rp"`` are those of :class:`LibertiReducer`.
        ``"dg"``, which the paper does not have, is a :class:`dgtext.DGReducer` to 10 dimensions.
    n_clusters : "paper", "silhouette", int or dict, default="paper"
        ``"paper"`` takes the counts of Table 1, up to one cluster per 5 sentences. A dict gives
        counts by input, as in ``{"sdp-rp": 8}``. An input with no count goes to
        :class:`SilhouetteKMeans`.
    n_seeds : int, default=1
        How many times to repeat the whole experiment.
    network : classifier, regressor, function or None, default=None
        Any skorch network or scikit-learn model, which is cloned and seeded. None is
        :class:`IntervalMLP`. The inputs differ in width, and the clusterings in size, so a
        function is called with ``(n_features, n_clusters)`` and returns a network to fit those.
        A regressor learns each cluster's code in [0, 1]. A classifier learns the clusters, and
        answers with the mean of their codes, by its probabilities. A skorch network gets the
        second 35% as its validation rows, so ``EarlyStopping(load_best=True)`` keeps its best
        epoch.
    random_state : int, RandomState or None, default=0
    verbose : bool, default=True
        Whether a run of more than two seconds shows a progress bar.
    stop_words, stemmer
        As in :class:`dgtext.TextCleaner`, for the built-in representations.

    Returns
    -------
    CrossEvaluation
        Print it, or see its ``table`` of mean squared errors, and its ``plot``.
    """
    texts = check_texts(sentences, "cross_evaluate")
    if len(texts) < _FEWEST_SENTENCES:
        raise ValueError(f"cross_evaluate needs at least 10 sentences; got {len(texts)}.")
    check_integer(n_seeds, "n_seeds", 1)
    _check_network(network := IntervalMLP() if network is None else network)
    realizer: dict[str, Any] = {"n_components": n_components, "anchors": anchors, "n_jobs": n_jobs}
    cleaner = TextCleaner(stop_words, stemmer=stemmer)
    built_in = {
        method: liberti_pipeline(cleaner, method=method, **realizer) for method in ("qrt", "sdp")
    }
    incidence = make_pipeline(cleaner, NgramIncidence())
    makers = named(representations, {"inc": incidence, **built_in}, "representations")
    reducers = named(reducers, {"pca": "pca", "rp": "rp", "dg": DGReducer(10)}, "reducers")
    names = [f"{maker}-{reducer}" for maker in makers for reducer in reducers]
    if not names or len(set(names)) < len(names):
        raise ValueError("Give a representation and a reducer or more, with distinct names.")
    counts = _cluster_counts(n_clusters, names, len(texts))
    importlib.import_module("dgtext.evaluation._network")  # Say now if the extra is missing.

    steps = n_seeds * len(names) * (len(names) + 1)
    bar = tqdm(total=steps, desc="Cross-evaluating", delay=2, disable=not verbose)
    tables: dict[str, Matrix] = {}
    runs: list[pd.DataFrame] = []
    seeds = np.random.default_rng(draw_seed(random_state)).integers(2**30, size=n_seeds)
    with bar:
        for seed in seeds.tolist():
            _update_tables(tables, makers, texts, seed)
            inputs, labels = {}, {}
            for (maker, step), (reducer, how) in product(makers.items(), reducers.items()):
                name, table = f"{maker}-{reducer}", tables[maker]
                reduced = seeded(_reducer(how, step is incidence), seed).fit_transform(table)
                inputs[name] = as_table(reduced, len(texts), name)
                labels[name] = _cluster(inputs[name], counts.get(name), seed)
                bar.update()
            if not runs:
                first_inputs, first_labels = inputs, labels
            runs.append(_loss_table(inputs, labels, network, seed, bar))

    widths = _by_maker([X.shape[1] for X in first_inputs.values()], makers, reducers)
    widths.loc["original"] = [X.shape[1] for X in tables.values()]
    found = _by_maker([y.max() + 1 for y in first_labels.values()], makers, reducers)
    losses = pd.concat(dict(enumerate(runs)), names=["seed", "input"])
    return CrossEvaluation(widths, found, losses, first_inputs, first_labels)


def _update_tables(
    tables: dict[str, Matrix], makers: Mapping[str, BaseEstimator], texts: list[str], seed: int
) -> None:
    """Make each representation of the texts. One that takes no seed is made only once."""
    for i, (maker, step) in enumerate(makers.items()):
        if maker not in tables or unset_seeds(step):
            made = seeded(step, seed + i).fit_transform(texts)
            tables[maker] = as_table(made, len(texts), maker)


def _by_maker(
    values: list[int], makers: Collection[str], reducers: Collection[str]
) -> pd.DataFrame:
    """Arrange a value for each pair in a table, with a column a maker and a row a reducer."""
    table = np.reshape(values, (len(makers), len(reducers)))
    return pd.DataFrame(table.T, list(reducers), list(makers))


def _cluster_counts(
    n_clusters: str | int | Mapping[str, int], names: list[str], n_rows: int
) -> dict[str, int]:
    if isinstance(n_clusters, str):
        check_option(n_clusters, "n_clusters", ("paper", "silhouette"))
        paper = {name: min(count, n_rows // ROWS_PER_CLUSTER) for name, count in _CLUSTERS.items()}
        return paper if n_clusters == "paper" else {}
    counts = n_clusters if isinstance(n_clusters, Mapping) else dict.fromkeys(names, n_clusters)
    for name, count in counts.items():
        check_option(name, "Each key of n_clusters", names)
        check_integer(count, "n_clusters", 2, n_rows)
    return dict(counts)


def _reducer(how: str | BaseEstimator, is_incidence: bool) -> BaseEstimator:
    if not isinstance(how, str):
        return how
    return (
        LibertiReducer(how, pca_components=_PCA_INCIDENCE) if is_incidence else LibertiReducer(how)
    )


def _cluster(X: Matrix, count: int | None, seed: int) -> np.ndarray:
    """Return k-means labels from 0 without gaps. Repeated rows may leave fewer than ``count``."""
    fit = fit_kmeans(X, count, seed) if count else SilhouetteKMeans(random_state=seed).fit(X)
    return np.unique(fit.labels_, return_inverse=True)[1]


class _Rows(NamedTuple):
    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray


def _check_network(network: object) -> None:
    """Require an estimator, or a function that makes one."""
    if isinstance(network, type) or (hasattr(network, "forward") and not hasattr(network, "fit")):
        raise ValueError(
            "Wrap a torch module in skorch's NeuralNetClassifier or NeuralNetRegressor. network "
            "must be such an estimator, or SoftmaxMLP(), and not a bare module or a class."
        )
    if not (hasattr(network, "predict") or callable(network)):
        raise ValueError(
            "network must be a classifier, a regressor, or a function of (n_features, n_clusters) "
            f"that returns one; got {type(network).__name__}."
        )


def _loss_table(
    inputs: dict[str, Matrix], labels: dict[str, np.ndarray], network: Network, seed: int, bar: tqdm
) -> pd.DataFrame:
    """Return the test loss from each input (rows) to each clustering (columns)."""
    from dgtext.evaluation._network import torch_seeded

    n_rows = len(next(iter(labels.values())))
    order = np.random.default_rng(seed).permutation(n_rows)
    rows = _Rows(*np.split(order, [round(0.35 * n_rows), round(0.7 * n_rows)]))
    losses = pd.DataFrame(np.nan, [*inputs, BASELINE], list(labels))
    for target, y in labels.items():
        codes = interval_codes(y, n_clusters := int(y.max()) + 1)
        losses.loc[BASELINE, target] = np.mean((codes[rows.test] - codes[rows.train].mean()) ** 2)
        for name, X in inputs.items():
            try:
                with torch_seeded(seed):
                    answers = _answers(
                        seeded(_made(network, X.shape[1], n_clusters), seed), X, y, rows
                    )
            except (RuntimeError, IndexError) as error:  # torch's, for a wrong shape.
                raise ValueError(
                    f"The network failed on {name}, of {X.shape[1]} columns, and {n_clusters} "
                    f"clusters: {error}\nWidths and clusters differ, so pass as network a function "
                    "of (n_features, n_clusters) that returns one."
                ) from error
            losses.loc[name, target] = np.mean((answers - codes[rows.test]) ** 2)
            bar.update()
    return losses


def _made(network: Network, n_features: int, n_clusters: int) -> BaseEstimator:
    model = network if hasattr(network, "predict") else network(n_features, n_clusters)
    if not hasattr(model, "predict"):
        raise ValueError(f"network must return a classifier or a regressor; got {model!r:.60}.")
    return model


def _answers(model: Any, X: Matrix, y: np.ndarray, rows: _Rows) -> np.ndarray:
    """Train ``model``, and return its answer in [0, 1] for each test row."""
    from dgtext.evaluation._network import fit_foreign, is_classifying

    train, valid, test = rows
    n_clusters = int(y.max()) + 1
    if isinstance(model, IntervalMLP | SoftmaxMLP):
        # A tiny cluster may lie wholly in the test rows; it keeps its part of [0, 1].
        model.fit(X[train], y[train], X[valid], y[valid], classes=np.unique(y))
        if isinstance(model, IntervalMLP):
            return model.predict_output(X[test])
        return _expected_codes(model, X[test], n_clusters)
    X = (X if isinstance(X, np.ndarray) else X.toarray()).astype(np.float32)
    classifies = is_classifying(model)
    targets = y.astype(np.int64) if classifies else interval_codes(y, n_clusters).astype(np.float32)
    fit_foreign(model, (X[train], targets[train]), (X[valid], targets[valid]))
    if classifies:
        return _expected_codes(model, X[test], n_clusters)
    answers = np.asarray(model.predict(X[test]))
    if answers.size != len(test):
        raise ValueError(f"A regressor must give one number a row; got shape {answers.shape}.")
    return answers.ravel()


def _expected_codes(classifier: Any, X: Matrix, n_clusters: int) -> np.ndarray:
    """Weigh the clusters' codes by their probabilities. Any further outputs are left out."""
    if not hasattr(classifier, "predict_proba"):
        return interval_codes(classifier.predict(X), n_clusters)
    chances = classifier.predict_proba(X)
    if (chances < 0).any():
        raise ValueError(
            "The classifier's predict_proba gives scores, and not probabilities. In skorch, set "
            "criterion=torch.nn.CrossEntropyLoss, or end the module in a softmax."
        )
    clusters = np.asarray(classifier.classes_)
    if len(clusters) != chances.shape[1]:
        clusters = np.arange(chances.shape[1])
    chances = chances * (clusters < n_clusters)
    return chances @ interval_codes(clusters, n_clusters) / chances.sum(axis=1).clip(1e-30)
