"""CorpusMap: texts to a map with named topics."""

import math
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from dgtext._core import _limits
from dgtext._core._base import VectorStep, index_of
from dgtext._core._saved import State
from dgtext._core._types import Labels, OutputType, Seed, Table, Texts
from dgtext._core._validation import (
    as_table,
    check_dtype,
    check_integer,
    check_n_jobs,
    check_positive,
    check_texts,
    draw_seed,
)
from dgtext.encoders._calling import Encoder, is_transformer
from dgtext.features._vectorizer import DGVectorizer
from dgtext.geometry.layout._layout import Layout
from dgtext.geometry.neighbours._graph import NeighbourGraph
from dgtext.io._drafts import FilePath, replacing
from dgtext.maps._atlas import N_NEIGHBOURS, Atlas, Reading
from dgtext.maps._names import Namer, short_names
from dgtext.maps._results import MapResults, Sheet
from dgtext.maps._tables import renamed, text_table, topic_table, topic_table_of
from dgtext.maps._vectors import choose_sketch, directions, encoded, fit_encoder
from dgtext.maps.findings._duplicates import duplicate_groups
from dgtext.maps.findings._similar import similar_texts
from dgtext.maps.views._page import framed, page
from dgtext.text.languages._languages import language_code, stop_list

if TYPE_CHECKING:
    import pandas as pd

_WIDTHS = 4, 48  # Between these, the default encoder has the square root of the number of texts.
_NOTEBOOK_POINTS = 5000
_SLOW = 50_000  # With more texts, the layout gets a progress bar of its own.
_STAGES = "{desc} ({n}/{total}, {elapsed})"


class CorpusMap(VectorStep):
    """Lay texts out on a map, find their topics, and name them.

    An encoder makes a vector of each text. :class:`DGReducer` gives the points, and the topics
    grow from :class:`PersistenceClusterer`'s peaks. A fitted map holds its texts. A notebook
    shows it as a page, with up to 5,000 of them.

    Parameters
    ----------
    encoder : transformer, object with ``encode``, callable, str, path or None, default=None
        Anything that :class:`SentenceVectors` takes, or the name or folder of a
        sentence-transformers model. None is a :class:`DGVectorizer` of up to 48 dimensions.
    n_topics : int or None, default=None
        None lets the texts decide.
    random_state : int, RandomState or None, default=None
    language : str or None, default="english"
        Whose stop words the names and the default encoder leave out. None has none.
    extra_stop_words : collection of str or None, default=None
        More words to leave out, such as a product's name.
    duplicate_threshold : float, default=0.8
        The share of their distinct words that two near-duplicates have in common.
    n_jobs : int or None, default=None
        Threads. The result does not depend on it.
    verbose : bool, default=False
        Whether to show progress.
    dtype : float32, float64 or None, default=None
        The type of the points that ``transform`` returns.

    Attributes
    ----------
    points_ : ndarray of shape (n_samples, 2)
    labels_ : ndarray of shape (n_samples,)
        Topics are numbered by size. A text whose vector is zero has -1, and lies off the map.
    topics_ : DataFrame
        Each topic's ``size``, ``name``, ``phrases``, ``persistence`` and ``typical`` texts.
    encoder_ : object
        The encoder in use.

    Examples
    --------
    >>> cold, farm = ["snow", "frost", "wind", "sleet"], ["hoe", "weeds", "soil", "seed"]
    >>> texts = [f"The ice, {a} and {b}." for a in cold for b in cold if a < b]
    >>> texts += [f"My beans, {a} and {b}." for a in farm for b in farm if a < b]
    >>> found = CorpusMap(n_topics=2, random_state=0).fit(texts)
    >>> sorted(phrases[0] for phrases in found.topics_["phrases"])
    ['beans', 'ice']
    """

    _takes_text = True

    def __init__(
        self,
        encoder: Encoder | FilePath | None = None,
        *,
        n_topics: int | None = None,
        random_state: Seed = None,
        language: str | None = "english",
        extra_stop_words: Collection[str] | None = None,
        duplicate_threshold: float = 0.8,
        n_jobs: int | None = None,
        verbose: bool = False,
        dtype: OutputType = None,
    ) -> None:
        self.encoder = encoder
        self.n_topics = n_topics
        self.random_state = random_state
        self.language = language
        self.extra_stop_words = extra_stop_words
        self.duplicate_threshold = duplicate_threshold
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.dtype = dtype

    def fit(self, X: Texts, y: Labels = None, *, vectors: ArrayLike | None = None) -> Self:
        """Map the texts ``X``, by their ``vectors`` if you have them. ``y`` is ignored."""
        stop_words, seed = self._check_settings(), draw_seed(self.random_state)
        texts = check_texts(X, self._name)
        self._check_not_empty(texts)
        with _stages(self.verbose) as begin:
            encoder, given = self._fit_encoder(texts, vectors, stop_words, seed)
            sketch, width = choose_sketch(given), given.shape[1]
            rows = directions(given, sketch)
            del given
            known = _known(
                rows, "There is nothing to map: the texts are empty, or their vectors zero."
            )

            begin("Laying out")
            layout_seed, shows_steps = draw_seed(seed), self.verbose and len(known) > _SLOW
            graph = NeighbourGraph.of(rows[known], "cosine", N_NEIGHBOURS, layout_seed, self.n_jobs)
            del rows
            layout = Layout.of(graph, 2, layout_seed, self.n_jobs, shows_steps)

            begin("Finding topics")
            atlas = Atlas(graph, layout, self.n_topics, seed, self.n_jobs)
            reading = atlas.with_blanks(atlas.read_fitted(), known, len(texts))
            sheet = self._sheet_of(texts, reading, graph, known)

            begin("Naming topics")
            phrases, self._details = _names(sheet, stop_words, seed)
            self.topics_ = topic_table(sheet, phrases, atlas.persistence)
            begin("Mapped")
        self.encoder_, self._sketch, self._width, self._atlas = encoder, sketch, width, atlas
        self._fields: tuple[Any, ...] = tuple(sheet)  # Plain, so that a pickle names no class.
        self._index = index_of(X)
        self.points_, self.labels_ = sheet.points, sheet.topics
        if len(self.topics_) < (self.n_topics or 0):
            asked = f"{self.n_topics} topics were asked for"
            warnings.warn(f"{asked}, but these texts allow {len(self.topics_)}.", stacklevel=2)
        return self

    def fit_transform(
        self, X: Texts, y: Labels = None, *, vectors: ArrayLike | None = None
    ) -> Table:
        """Fit on ``X``, and return its points."""
        return self._wrap(self.fit(X, vectors=vectors).points_.copy(), X)

    def fit_predict(
        self, X: Texts, y: Labels = None, *, vectors: ArrayLike | None = None
    ) -> np.ndarray:
        """Fit on ``X``, and return its topics' numbers."""
        return self.fit(X, vectors=vectors).labels_.copy()

    def transform(self, X: Texts, *, vectors: ArrayLike | None = None) -> Table:
        """Return the points of new texts on this map. A fitted text gets its own."""
        rows = self._rows(check_texts(X, self._name), vectors)
        return self._wrap(self._read(rows).points, X)

    def predict(self, X: Texts, *, vectors: ArrayLike | None = None) -> np.ndarray:
        """Return the topics' numbers for new texts. A fitted text gets its own."""
        rows = self._rows(check_texts(X, self._name), vectors)
        return self._read(rows).topics

    def similar(self, text: str, n: int = 10, *, vector: ArrayLike | None = None) -> "pd.DataFrame":
        """Return the rows of :meth:`to_frame` for the ``n`` texts nearest to ``text``.

        ``similarity`` is the cosine of the vectors. A text whose vector is zero has no rows.
        """
        self._check_fitted("topics_")
        check_integer(n, "n", 1)
        if not isinstance(text, str):
            raise ValueError(f"similar takes one text, a string; got {type(text).__name__}.")
        sheet, neighbours = self._sheet, self._atlas.neighbours
        known = np.flatnonzero(sheet.topics >= 0)
        if self.encoder_ is None and vector is None and text in sheet.texts:
            rows = neighbours.rows[neighbours.owner[known == sheet.texts.index(text)], :-1]
        else:
            rows = self._rows([text], vector if vector is None else np.reshape(vector, (1, -1)))
        query = rows.sum(axis=0)  # A fitted text that is off the map has no row, and gives zeros.
        cosines = (neighbours.rows[:, :-1] @ query)[neighbours.owner].astype(float)
        best = np.argsort(-cosines, kind="stable")[: n if query.any() else 0]
        frame = text_table(results_of(self), self._index, known[best])
        return frame.assign(similarity=cosines[best].clip(-1, 1))

    def rename(self, names: Mapping[int | str, str]) -> Self:
        """Give topics new names, as in ``{0: "Lost cards", "fee, charged": "Fees"}``."""
        self._check_fitted("topics_")
        self.topics_ = renamed(self.topics_, names)
        return self

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each fitted text, with the input's index if it had one.

        The columns are ``text``, ``x``, ``y``, ``topic``, ``topic_name``, ``unusual`` (the share
        of the texts that lie in denser places) and ``duplicate_group`` (-1 for none).
        """
        return text_table(results_of(self), self._index)

    def to_html(
        self,
        path: FilePath,
        *,
        columns: Any = None,
        label: str | None = None,
        title: str = "Map of texts",
    ) -> None:
        """Write the map as one page that works offline. It holds the texts.

        ``columns`` is a DataFrame or a dict, with a value for each text, in order. The page shows
        these, and can colour by them; by ``label`` at first.
        """
        results = results_of(self)
        with replacing(path) as draft:
            draft.write_bytes(page(results, title, columns, label).encode())

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``corpusmap0`` and ``corpusmap1``."""
        self._check_fitted("topics_")
        return self._numbered(2)

    def __getstate__(self) -> State:
        state = super().__getstate__()
        if "topics_" in state:  # Not every release of pandas opens another's tables.
            state["topics_"] = self.topics_.sort_index().to_dict("list")
        return state

    def __setstate__(self, state: State) -> None:
        super().__setstate__(state)
        if "topics_" in state:
            self.topics_ = topic_table_of(state["topics_"])

    def _repr_html_(self) -> str | None:
        if not hasattr(self, "topics_"):
            return None
        return framed(page(results_of(self), "Map of texts", most=_NOTEBOOK_POINTS))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        view = self._repr_html_()
        return {"text/plain": repr(self)} | ({"text/html": view} if view else {})

    def _shared_params(self) -> dict[str, object]:
        return {} if is_transformer(self.encoder) else {"encoder": self.encoder}

    @property
    def _sheet(self) -> Sheet:
        return Sheet(*self._fields)

    def _check_settings(self) -> frozenset[str]:
        """Return the stop words."""
        if self.n_topics is not None:
            check_integer(self.n_topics, "n_topics", 1, _limits.TOPICS)
        check_positive(self.duplicate_threshold, "duplicate_threshold")
        if self.duplicate_threshold > 1:
            raise ValueError("duplicate_threshold is a share, so it must be at most 1.")
        check_dtype(self.dtype)
        check_n_jobs(self.n_jobs)
        extra = self.extra_stop_words
        if isinstance(extra, str) or not isinstance(extra, Collection | None):
            raise ValueError(f"extra_stop_words must be a list of words; got {extra!r:.60}.")
        language = None if self.language is None else language_code(self.language)
        return stop_list(language) | stop_list(extra)

    def _fit_encoder(
        self, texts: list[str], vectors: ArrayLike | None, stop_words: frozenset[str], seed: int
    ) -> tuple[Any, Any]:
        encoder = self.encoder
        if encoder is None and vectors is None:
            width = int(np.clip(math.isqrt(len(texts)), *_WIDTHS))
            # The realization of the words' graph adds nothing at this width.
            settings: dict[str, Any] = {
                "stop_words": stop_words,
                "max_iter": 0,
                "n_jobs": self.n_jobs,
            }
            encoder = DGVectorizer(width, random_state=seed, **settings)
        encoder, rows = fit_encoder(encoder, texts)
        if vectors is not None:
            return encoder, as_table(vectors, len(texts), "vectors", single=True)
        return encoder, encoded(encoder, texts, self.verbose) if rows is None else rows

    def _rows(self, texts: list[str], vectors: ArrayLike | None) -> np.ndarray:
        self._check_fitted("topics_")
        if not texts:
            return np.empty((0, 1), np.float32)
        if vectors is None and self.encoder_ is None:
            raise ValueError("This map was fitted on your own vectors, so pass the new texts' too.")
        if vectors is None:
            given = encoded(self.encoder_, texts, self.verbose)
        else:
            given = as_table(vectors, len(texts), "vectors", single=True)
        if given.shape[1] != self._width:
            raise ValueError(
                f"The vectors have {given.shape[1]} columns; the map's had {self._width}."
            )
        rows = directions(given, self._sketch)
        if vectors is None and not is_transformer(self.encoder_):
            self._restore_fitted_rows(texts, rows)
        return rows

    def _restore_fitted_rows(self, texts: list[str], rows: np.ndarray) -> None:
        """Give fitted texts the rows of the fit. A model's rounding may depend on its batch."""
        sheet, neighbours = self._sheet, self._atlas.neighbours
        on_map = compress(sheet.texts, sheet.topics >= 0)
        fitted = dict(zip(on_map, neighbours.owner.tolist(), strict=True))
        for i, text in enumerate(texts):
            if text in fitted:
                rows[i] = neighbours.rows[fitted[text], :-1]

    def _read(self, rows: np.ndarray) -> Reading:
        known = np.flatnonzero(rows.any(axis=1))
        reading = self._atlas.read(rows[known], self.n_jobs) if len(known) else None
        return self._atlas.with_blanks(reading, known, len(rows))

    def _new_sheet(self, texts: list[str]) -> Sheet:
        """Put new texts on the map. Their similar texts and duplicates are among themselves."""
        rows = self._rows(texts, None)
        known = _known(rows, "The map knows no word of these texts.")
        graph = NeighbourGraph.of(rows[known], "cosine", N_NEIGHBOURS, 0, self.n_jobs)
        return self._sheet_of(texts, self._read(rows), graph, known)

    def _sheet_of(
        self, texts: list[str], reading: Reading, graph: NeighbourGraph, known: np.ndarray
    ) -> Sheet:
        near = similar_texts(graph, known, len(texts))
        duplicates = duplicate_groups(texts, near, float(self.duplicate_threshold))
        return Sheet(texts, *reading, near, duplicates)


def results_of(corpus_map: CorpusMap, new_texts: list[str] | None = None) -> MapResults:
    """Return what a fitted map knows of its own texts, or of ``new_texts`` placed on it."""
    corpus_map._check_fitted("topics_")
    sheet = corpus_map._sheet if new_texts is None else corpus_map._new_sheet(new_texts)
    threshold = float(corpus_map.duplicate_threshold)
    return MapResults(sheet, corpus_map.topics_, corpus_map._details, threshold)


@contextmanager
def _stages(verbose: bool) -> Iterator[Callable[[str], None]]:
    """Show the progress of a fit. Yield a function that announces the next stage."""
    with tqdm(desc="Encoding", total=4, bar_format=_STAGES, disable=not verbose) as bar:

        def begin(stage: str) -> None:
            bar.n += 1
            bar.set_description_str(stage)

        yield begin


def _known(rows: np.ndarray, message: str) -> np.ndarray:
    """Return the positions of the rows that are not zero. If all are, raise the ``message``."""
    if not len(known := np.flatnonzero(rows.any(axis=1))):
        raise ValueError(message)
    return known


def _names(
    sheet: Sheet, stop_words: frozenset[str], seed: int
) -> tuple[list[list[str]], list[str]]:
    """Return the phrases of each topic, and a short name for each finer topic."""
    # A text is in its finer topic, or else in its topic. The two get numbers that differ.
    finest_groups = np.where(sheet.details < 0, sheet.topics, -2 - sheet.details)
    namer = Namer(sheet.texts, finest_groups, stop_words, seed)
    detail_phrases = namer.phrases(sheet.details, within=sheet.topics)
    return namer.phrases(sheet.topics), short_names(detail_phrases, 2)
