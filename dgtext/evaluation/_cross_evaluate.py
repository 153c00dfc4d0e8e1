"""The experiment of Liberti 2020, sections 4 and 5."""

import importlib
import math
import warnings
from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.base import BaseEstimator
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.random_projection import GaussianRandomProjection
from tqdm import tqdm

from dgtext._core import _limits
from dgtext._core._types import Matrix, Seed, Stemmer, StopWords, Texts
from dgtext._core._validation import as_table, check_integer, check_option, check_texts, draw_seed
from dgtext.evaluation._cross_result import BASELINE, CrossEvaluation
from dgtext.evaluation._mlp import IntervalMLP, interval_codes
from dgtext.evaluation._representations import (
    Steps,
    liberti_pipeline,
    named,
    seeded,
    unset_seeds,
)
from dgtext.manifold._reducer import DGReducer
from dgtext.text._cleaner import TextCleaner
from dgtext.text._ngrams import NgramIncidence

# The paper's Table 1.
_CLUSTERS = {"inc-pca": 3, "inc-rp": 3, "qrt-pca": 9, "qrt-rp": 16, "sdp-pca": 14, "sdp-rp": 14}
_PCA_INCIDENCE, _PCA_OTHERS = 3, 400
_FEWEST_SENTENCES = 10
_KMEANS_STARTS = 10  # scikit-learn's default when the paper was written.


def cross_evaluate(
    sentences: Texts,
    *,
    n_components: int = 10,
    anchors: str | BaseEstimator | None = None,
    representations: Steps = ("inc", "qrt", "sdp"),
    reducers: Steps = ("pca", "rp"),
    n_clusters: str | int | Mapping[str, int] = "paper",
    n_seeds: int = 1,
    network: IntervalMLP | None = None,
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
        Likewise. ``"pca"`` keeps 3 dimensions of ``"inc"`` and 400 of anything else. ``"rp"``
        is a Gaussian projection to ceil(1.8 ln n / 0.2^2). Both shrink to fit a small corpus.
        ``"dg"``, which the paper does not have, is a :class:`dgtext.DGReducer` to 10 dimensions.
    n_clusters : "paper", "silhouette", int or dict, default="paper"
        ``"paper"`` takes the counts of Table 1, up to one cluster per 5 sentences. A dict gives
        counts by input, as in ``{"sdp-rp": 8}``. An input with no count gets the one from 2 to
        16 with the best silhouette.
    n_seeds : int, default=1
        How many times to repeat the whole experiment.
    network : IntervalMLP or None, default=None
        The network to clone, if not the default one.
    random_state : int, RandomState or None, default=0
    verbose : bool, default=True
        Whether a run of more than two seconds shows a progress bar.
    stop_words, stemmer
        As in :class:`dgtext.TextCleaner`, for the built-in representations.

    Returns
    -------
    CrossEvaluation
    """
    texts = check_texts(sentences, "cross_evaluate")
    if len(texts) < _FEWEST_SENTENCES:
        raise ValueError(f"cross_evaluate needs at least 10 sentences; got {len(texts)}.")
    check_integer(n_seeds, "n_seeds", 1)
    if not isinstance(network, IntervalMLP | None):
        raise ValueError(f"network must be an IntervalMLP or None; got {type(network).__name__}.")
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
                reduced = seeded(_reducer(how, table, step is incidence), seed).fit_transform(table)
                inputs[name] = as_table(reduced, len(texts), name)
                labels[name] = _cluster(inputs[name], counts.get(name), seed)
                bar.update()
            if not runs:  # The sizes that are reported are those of the first seed.
                widths = _by_maker([X.shape[1] for X in inputs.values()], makers, reducers)
                found = _by_maker([y.max() + 1 for y in labels.values()], makers, reducers)
            runs.append(_losses(inputs, labels, network or IntervalMLP(), seed, bar))

    original = pd.DataFrame([[X.shape[1] for X in tables.values()]], ["original"], list(makers))
    losses = pd.concat(dict(enumerate(runs)), names=["seed", "input"])
    return CrossEvaluation(pd.concat([widths, original]), found, losses)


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
        paper = {name: min(count, n_rows // 5) for name, count in _CLUSTERS.items()}
        return paper if n_clusters == "paper" else {}
    counts = n_clusters if isinstance(n_clusters, Mapping) else dict.fromkeys(names, n_clusters)
    for name, count in counts.items():
        check_option(name, "Each key of n_clusters", names)
        check_integer(count, "n_clusters", 2, n_rows)
    return dict(counts)


def _reducer(how: str | BaseEstimator, table: Matrix, is_incidence: bool) -> BaseEstimator:
    n_rows, n_columns = table.shape
    if how == "rp":
        width = min(math.ceil(1.8 * math.log(n_rows) / 0.2**2), n_columns)
        _limits.check_dense(width, n_columns, "Pass SparseRandomProjection, or fewer sentences.")
        return GaussianRandomProjection(width)
    if how != "pca":
        return how
    width = min(_PCA_INCIDENCE if is_incidence else _PCA_OTHERS, n_rows - 1, n_columns)
    # Both solvers centre a sparse matrix without making it dense.
    small = n_columns <= 2000 and (n_rows > n_columns or (width == n_columns))
    solver = "covariance_eigh" if small else "arpack" if sp.issparse(table) else "auto"
    return PCA(width, svd_solver=solver)


def _cluster(X: Matrix, count: int | None, seed: int) -> np.ndarray:
    """Return k-means labels from 0 without gaps. Repeated rows may leave fewer than ``count``."""

    def labels(count: int) -> np.ndarray:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            found = KMeans(count, n_init=_KMEANS_STARTS, random_state=seed).fit_predict(X)
        return np.unique(found, return_inverse=True)[1]

    def silhouette(found: np.ndarray) -> float:
        rows = np.random.default_rng(seed).permutation(len(found))[:4000]
        return silhouette_score(X[rows], found[rows]) if np.ptp(found[rows]) else -1.0

    if count is not None:
        return labels(count)
    return max(map(labels, range(2, min(16, X.shape[0] // 5) + 1)), key=silhouette)


def _losses(
    inputs: dict[str, Matrix],
    labels: dict[str, np.ndarray],
    network: IntervalMLP,
    seed: int,
    bar: tqdm,
) -> pd.DataFrame:
    n_rows = len(next(iter(labels.values())))
    order = np.random.default_rng(seed).permutation(n_rows)
    train, valid, test = np.split(order, [round(0.35 * n_rows), round(0.7 * n_rows)])
    losses = pd.DataFrame(np.nan, [*inputs, BASELINE], list(labels))
    for target, y in labels.items():
        codes = interval_codes(y, y.max() + 1)
        losses.loc[BASELINE, target] = np.mean((codes[test] - codes[train].mean()) ** 2)
        for name, X in inputs.items():
            # A tiny cluster may lie wholly in the test rows; it keeps its part of [0, 1].
            model = seeded(network, seed).fit(
                X[train], y[train], X[valid], y[valid], classes=np.unique(y)
            )
            losses.loc[name, target] = model.loss(X[test], y[test])
            bar.update()
    return losses
