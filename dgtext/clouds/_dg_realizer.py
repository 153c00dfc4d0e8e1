"""DGRealizer: graphs to clouds, by the method of Liberti 2020."""

import copy
import warnings
from collections.abc import Iterable
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._base import RaggedStep, index_of
from dgtext._core._types import Labels, Ragged, Seed
from dgtext._core._validation import check_n_jobs, check_option, check_positive, draw_seed
from dgtext.clouds._corpus_realizer import CorpusRealizer
from dgtext.clouds._table import (
    WordTable,
    changed_settings,
    fit_on_corpus,
    independent_copy,
    rows_of,
    warn_of_unknown_words,
)
from dgtext.clouds._word_vectors import WordVectors
from dgtext.geometry._placing import Anchors, place
from dgtext.geometry._point_sets import main_axes
from dgtext.geometry.liberti._barvinok import BarvinokProjection, barvinok, degrees_of_freedom
from dgtext.geometry.liberti._graph import Graph, graph_key
from dgtext.geometry.liberti._solve import (
    GraphJob,
    Method,
    Realization,
    check_sizes,
    liberti,
    solve,
)
from dgtext.geometry.liberti._starts import gaussian, random_streams
from dgtext.geometry.unfolding._any_graph import unfolded
from dgtext.graphs._word_graph import WordGraph, check_graphs
from dgtext.text._corpus import Corpus, numbering

_TIE_BREAK = 1e-3


class DGRealizer(RaggedStep):
    """Realize each graph-of-words in K dimensions (Liberti 2020, sections 3.2 and 3.3).

    Each edge's weight is read as a distance. A graph with no exact realization gets its best
    fit; :meth:`report` gives the errors.

    Parameters
    ----------
    n_components : int, default=10
        The dimension K.
    method : {"sdp", "qrt"}, default="sdp"
        ``"qrt"`` minimises the quartic of Eq. 4 from a random start. ``"sdp"`` solves the
        relaxation of Eq. 3, projects it by Barvinok's method, and starts the quartic there.
    solver : {"auto", "lowrank", "clarabel", "scs"}, default="auto"
        The SDP's solver. ``"auto"`` is always ``"lowrank"``, the fastest at every size.
        ``"scs"`` goes through cvxpy, and is the slow, readable reference.
    anchors : "corpus", CorpusRealizer, WordVectors or None, default="corpus"
        The word vectors onto which each realization is moved rigidly. ``"corpus"`` learns them
        in ``fit``. A fitted estimator is used as it is, by clones too; an unfitted one, or one
        whose parameters have changed since, is cloned and fitted. Wider vectors are reduced to K.
        None is the paper to the letter: each pose is arbitrary, and the vectors carry no meaning.
    n_init : int, default=1
        Starts, or projections, per graph. The best is kept.
    random_state : int, RandomState or None, default=None
    n_jobs : int or None, default=None
        Threads. The output does not depend on it.
    verbose : bool, default=False
        Whether to show a progress bar.
    anchor_length : float or None, default=32.0
        The root-mean-square length to which the anchors are scaled. The longer they are, the
        more a cloud says of its words, and the less of its shape. None keeps their scale.
    unfold : bool, default=False
        Whether to solve as :func:`realize` does. That is slower, and departs from the paper. It
        pays for large graphs that fit in few dimensions, which those of sentences seldom are.
        With either method, a graph of over 32 words, or one that the quartic leaves inexact, then
        has its stress minimised: the squared errors in distance, and not the quartic.

    Attributes
    ----------
    anchors_ : CorpusRealizer, WordVectors or None
        The fitted word vectors.
    anchor_origin_, anchor_basis_ : ndarray
        A word's anchor is ``(vector - anchor_origin_) @ anchor_basis_``.
    seed_ : int
        The seed that, with a graph's content, fixes its random draws.

    Examples
    --------
    >>> from dgtext import GraphOfWords
    >>> graphs = GraphOfWords().transform([["geese", "flew", "south", "early"]])
    >>> realizer = DGRealizer(n_components=3, random_state=0)
    >>> realizer.fit_transform(graphs)[0].shape
    (4, 3)
    >>> bool(realizer.report(graphs)["lde"].max() < 0.01)
    True
    """

    _gives = "cloud"

    def __init__(
        self,
        n_components: int = 10,
        method: str = "sdp",
        solver: str = "auto",
        anchors: str | WordTable | FrozenEstimator | None = "corpus",
        n_init: int = 1,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: bool = False,
        *,
        anchor_length: float | None = 32.0,
        unfold: bool = False,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.solver = solver
        self.anchors = anchors
        self.n_init = n_init
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.anchor_length = anchor_length
        self.unfold = unfold

    def fit(self, X: Iterable[WordGraph], y: Labels = None) -> Self:
        """Fix the seed, and learn the anchors from the graphs ``X``.

        ``y`` is read only by anchors that are a supervised :class:`CorpusRealizer`.
        """
        self._fit(X, y)
        return self

    def fit_transform(self, X: Iterable[WordGraph], y: Labels = None) -> Ragged:
        """Fit on ``X``, then transform it. The graphs are read once."""
        return self._wrap(self._clouds(*self._fit(X, y)), X)

    def transform(self, X: Iterable[WordGraph]) -> Ragged:
        """Return an object array of clouds. Row ``i`` of a cloud is its graph's ``words[i]``."""
        check_is_fitted(self)
        graphs = self._check(X)
        return self._wrap(self._clouds(graphs, None), X)

    def point_names(self, X: Iterable[WordGraph]) -> list[list[str]]:
        """Return, for each graph, the word behind each row of its cloud."""
        return [[*graph.words] for graph in check_graphs(X, self._name)]

    def report(self, X: Iterable[WordGraph]) -> pd.DataFrame:
        """Say how well each graph of ``X`` is realized.

        Returns
        -------
        DataFrame
            One row per graph: ``n_words``, ``n_edges``, ``mde`` and ``lde`` (the mean and the
            largest error in distance), ``converged`` (whether the solvers met their
            stopping rules; they do on an infeasible graph too), and ``degrees_of_freedom``: in
            how many ways points in general position can flex in K dimensions, besides moving as a
            whole. Above 0, the realization is one of infinitely many. It is missing for a graph
            whose rigidity matrix is too large.
        """
        check_is_fitted(self)
        graphs = self._check(X)
        found, job_of = self._realize(graphs)
        rows = [
            (len(graph.words), len(graph.edges), found[i].mde, found[i].lde, found[i].converged)
            for graph, i in zip(graphs, job_of.tolist(), strict=True)
        ]
        table = pd.DataFrame(rows, index_of(X), ["n_words", "n_edges", "mde", "lde", "converged"])
        jobs, job_of = _distinct_jobs(graphs)
        freedoms = [degrees_of_freedom(job.graph, int(self.n_components)) for job in jobs]
        return table.assign(degrees_of_freedom=pd.array(freedoms, "Int64")[job_of])

    def barvinok(self, X: Iterable[WordGraph]) -> list[BarvinokProjection]:
        """Stop the method ``"sdp"`` before its polish, to test section 3.4 of the paper.

        This runs that method whatever ``method`` is.

        Returns
        -------
        list of named tuples
            For each graph: ``gram``, the solution X of the relaxation; ``points``, Barvinok's
            projection x', from which the quartic first starts; ``gaps``, the left side of Eq. 5
            for each edge, dist(x', A_uv); and ``bound``, its right side without the constant c,
            sqrt(norm(X, 2) ln n). The points are not moved onto any anchors.
        """
        check_is_fitted(self)
        graphs, settings = self._check(X), self._settings()._replace(method="sdp")
        check_sizes(sizes := [len(graph.words) for graph in graphs], settings, "Sample")
        _limits.check_dense(sum(n * n for n in sizes), 1, "Pass fewer graphs, or smaller ones.")
        jobs, job_of = self._jobs(graphs)
        found = solve(jobs, settings, self.seed_, barvinok, self.n_jobs, self.verbose)
        return [copy.deepcopy(found[i]) for i in job_of.tolist()]

    def _fit(self, X: Iterable[WordGraph], y: Labels) -> tuple[list[WordGraph], Corpus | None]:
        anchors, length = self.anchors, self.anchor_length
        anchors = anchors.estimator if isinstance(anchors, FrozenEstimator) else anchors
        is_corpus = isinstance(anchors, str) and anchors == "corpus"
        if not (is_corpus or isinstance(anchors, WordTable | None)):
            got = repr(anchors) if isinstance(anchors, str) else type(anchors).__name__
            raise ValueError(
                f"anchors must be 'corpus', a CorpusRealizer, a WordVectors or None; got {got}."
            )
        if length is not None:
            check_positive(length, "anchor_length")
        graphs = self._check(X)
        self._check_not_empty(graphs)
        seed, table = draw_seed(self.random_state), None
        vertices = None
        if anchors is not None:
            vertices = _vertices(graphs)
            earlier = getattr(self, "anchors_", None)
            corpus = Corpus.of(graph.tokens for graph in graphs)
            table = _fit_anchors(anchors, earlier, corpus, y, self.n_components, seed)
            self.anchor_origin_, self.anchor_basis_ = _anchor_map(
                table, vertices, self.n_components, length
            )
        self.seed_, self.anchors_ = seed, table
        return graphs, vertices

    def _shared_params(self) -> dict[str, object]:
        anchors = self.anchors
        if isinstance(anchors, WordTable) and hasattr(anchors, "embedding_"):
            return {"anchors": independent_copy(anchors)}
        return {}

    def _check(self, X: Iterable[WordGraph]) -> list[WordGraph]:
        settings = self._settings()
        check_n_jobs(self.n_jobs)
        check_option(self.unfold, "unfold", (False, True))
        graphs = check_graphs(X, self._name)
        sizes = [len(graph.words) for graph in graphs]
        check_sizes(sizes, settings, "Sample")
        return graphs

    def _clouds(self, graphs: list[WordGraph], vertices: Corpus | None) -> list[np.ndarray]:
        found, job_of = self._realize(graphs)
        shapes = [realization.points for realization in found]
        if self.anchors_ is None:
            return shapes
        vertices = vertices or _vertices(graphs)
        anchors = _word_anchors(vertices, self.anchors_, self.anchor_origin_, self.anchor_basis_)
        return place(shapes, job_of, anchors, self.n_jobs)

    def _realize(self, graphs: list[WordGraph]) -> tuple[list[Realization], np.ndarray]:
        """Return a realization for each job, and the number of each graph's job."""
        jobs, job_of = self._jobs(graphs)
        route = unfolded if self.unfold else liberti
        return solve(jobs, self._settings(), self.seed_, route, self.n_jobs, self.verbose), job_of

    def _jobs(self, graphs: list[WordGraph]) -> tuple[list[GraphJob], np.ndarray]:
        """Return what there is to solve, and the number of each graph's job."""
        if self.anchors_ is None:  # As in the paper, each sentence has its own random start.
            names = ("\0".join(graph.tokens).encode(errors="surrogatepass") for graph in graphs)
            return [*map(GraphJob, map(_instance, graphs), names)], np.arange(len(graphs))
        return _distinct_jobs(graphs)  # The anchors decide the pose, so equal graphs share a solve.

    def _settings(self) -> Method:
        return Method(self.n_components, self.method, self.solver, self.n_init).checked()


def _vertices(graphs: list[WordGraph]) -> Corpus:
    return Corpus.of(graph.words for graph in graphs)


def _instance(graph: WordGraph) -> Graph:
    return Graph(len(graph.words), graph.edges, graph.weights)


def _distinct_jobs(graphs: list[WordGraph]) -> tuple[list[GraphJob], np.ndarray]:
    """Return a job for each distinct graph, whatever its words, and the number of each graph's."""
    keys = [graph_key(len(graph.words), graph.edges, graph.weights) for graph in graphs]
    distinct = dict(zip(keys, graphs, strict=True))
    jobs = [GraphJob(_instance(graph), key) for key, graph in distinct.items()]
    return jobs, np.fromiter(map(numbering().__getitem__, keys), int, len(keys))


def _fit_anchors(
    anchors: str | WordTable,
    earlier: WordTable | None,
    corpus: Corpus,
    y: Labels,
    n_components: int,
    seed: int,
) -> WordTable:
    """Return the fitted table that ``anchors`` stands for. A fitted one is used as it is.

    ``earlier`` is the table of the last fit, which serves if the anchors' file is gone.
    """
    if isinstance(anchors, str):  # Anchors of a smaller width are padded.
        anchors = CorpusRealizer(min(n_components, _limits.WORD_COMPONENTS))
    if hasattr(anchors, "embedding_"):
        if not (changed := changed_settings(anchors)):
            warn_of_unknown_words(anchors, corpus)
            return independent_copy(anchors)
        warnings.warn(
            f"The anchors were fitted with another {' and '.join(changed)}, so they are fitted "
            "again, on these graphs. To search their parameters, pass unfitted anchors.",
            stacklevel=3,
        )
    table = clone(anchors)
    if isinstance(earlier, WordVectors) and type(earlier) is type(anchors):
        table = copy.copy(earlier).set_params(**anchors.get_params())
    elif isinstance(table, CorpusRealizer) and table.random_state is None:
        table.set_params(random_state=seed)
    return fit_on_corpus(table, corpus, y)


def _anchor_map(
    table: WordTable, vertices: Corpus, n_components: int, length: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return ``origin`` and ``basis``: a word's anchor is ``(vector - origin) @ basis``.

    Wider vectors are reduced by PCA of the training words; narrower ones are padded.
    """
    rows = rows_of(table, vertices.words)[vertices.tokens]
    rows, counts = np.unique(rows[rows >= 0], return_counts=True)
    vectors, shares = table.embedding_[rows].astype(float), counts / max(counts.sum(), 1)
    width = vectors.shape[1]
    origin, basis = np.zeros(width), np.eye(width, n_components)
    if width > n_components and len(rows) > 1:
        origin = shares @ vectors
        vectors = vectors - origin
        basis = main_axes((vectors.T * shares) @ vectors, n_components)
    size = np.sqrt(shares @ np.sum((vectors @ basis) ** 2, axis=1))
    return origin, basis * (length / size if length is not None and size > 1e-12 else 1.0)


def _word_anchors(
    vertices: Corpus, table: WordTable, origin: np.ndarray, basis: np.ndarray
) -> Anchors:
    """Return the anchors of each graph's words. An unknown word's is near zero."""
    rows = rows_of(table, vertices.words)
    # Too few distinct anchors leave the pose open. A nudge by each word's spelling decides it.
    streams = random_streams(0, [word.encode("utf-8", "surrogatepass") for word in vertices.words])
    anchors = gaussian(np.arange(len(streams) + 1), basis.shape[1], streams)
    anchors *= _TIE_BREAK
    # Unlike a BLAS product, einsum gives a row the same bits in any batch.
    anchors[rows >= 0] += np.einsum("ij,jk->ik", table.embedding_[rows[rows >= 0]] - origin, basis)
    return Anchors(anchors, vertices.tokens, vertices.ends)
