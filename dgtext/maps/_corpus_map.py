"""CorpusMap: texts to a map with named topics."""

import os
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress
from types import MappingProxyType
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
from dgtext.encoders._model_files import chosen_model
from dgtext.io._drafts import FilePath, replacing
from dgtext.maps._atlas import Atlas, Reading
from dgtext.maps._fitting import (
    JOINED,
    OWN,
    USERS,
    Wishes,
    group_texts,
    name_judge,
    neighbour_graph,
    sheet_of,
)
from dgtext.maps._left_out import LeftOut
from dgtext.maps._results import MapResults, Sheet
from dgtext.maps._tables import (
    following_topics,
    renamed,
    table_of,
    text_table,
    theme_table,
    topic_table,
)
from dgtext.maps._upgrading import with_confidence, with_themes
from dgtext.maps.naming._namer import name_groups
from dgtext.maps.topics._links import map_layout
from dgtext.maps.vectors._corpus_vectors import corpus_vectorizer
from dgtext.maps.vectors._encoding import choose_sketch, directions, encoded, fit_encoder
from dgtext.maps.vectors._joined import JoinedEncoder
from dgtext.maps.views._page import framed, page
from dgtext.text.languages._languages import language_code, stop_list

if TYPE_CHECKING:
    import pandas as pd

_NONE: Mapping[int | str, str] = MappingProxyType({})
_NOTEBOOK_POINTS = 5000
_SLOW = 50_000  # With more texts, the layout gets a progress bar of its own.
_STAGES = "{desc} ({n}/{total}, {elapsed})"


class CorpusMap(VectorStep):
    """Lay texts out on a map, find their topics and themes, and name them.

    Each text becomes a vector. A topic is a peak of the vectors' density, and a theme is a group
    of topics. A fitted map holds its texts. A notebook shows it as a page, with up to 5,000 of
    them.

    Parameters
    ----------
    encoder : transformer, object with ``encode``, callable, str, path or None, default=None
        Anything that :class:`SentenceVectors` takes, or the name or folder of a
        sentence-transformers model. None is a :class:`DGVectorizer` of up to 48 dimensions.
    n_topics : int or None, default=None
        None lets the texts decide.
    random_state : int, RandomState or None, default=None
        It changes where the points lie, but not the topics.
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
    pretrained : bool, str or path, default=False
        Whether to join a pretrained model's vectors to the corpus's own, which gives short texts
        far better topics. True picks a model by ``language``, and downloads it once. A name on the
        Hugging Face hub, or a folder, picks another. It cannot be used with ``encoder``.
    n_themes : int or None, default=None
        None is ten, or a theme for each topic if there are no more than twelve.

    Attributes
    ----------
    points_ : ndarray of shape (n_samples, 2)
    labels_ : ndarray of shape (n_samples,)
        Topics are numbered by size. A text whose vector is zero has -1, and lies off the map.
    topics_ : DataFrame
        Each topic's ``size``, ``name``, ``phrases``, ``persistence``, ``typical`` texts and
        ``theme``.
    theme_labels_ : ndarray of shape (n_samples,)
        Each text's theme. Themes are numbered by size too.
    themes_ : DataFrame
        Each theme's ``size``, ``name`` and list of ``topics``.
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
    topics_: "pd.DataFrame"
    themes_: "pd.DataFrame"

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
        pretrained: bool | FilePath = False,
        n_themes: int | None = None,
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
        self.pretrained = pretrained
        self.n_themes = n_themes

    def fit(self, X: Texts, y: Labels = None, *, vectors: ArrayLike | None = None) -> Self:
        """Map the texts ``X``, by their ``vectors`` if you have them. ``y`` is ignored."""
        self._check_settings(vectors is not None)
        texts, left_out = check_texts(X, self._name), self._left_out()
        self._check_not_empty(texts)
        with _stages(self.verbose) as begin:
            encoder, given = self._fit_encoder(texts, vectors, left_out)
            sketch, width = choose_sketch(given), given.shape[1]
            rows = directions(given, sketch)
            del given
            known = _known(
                rows, "There is nothing to map: the texts are empty, or their vectors zero."
            )

            begin("Finding topics")
            graph = neighbour_graph(rows[known], self.n_jobs)
            del rows
            is_own = self.encoder is None and vectors is None
            whose = JOINED if self.pretrained else OWN if is_own else USERS
            wishes = Wishes(self.n_topics, self.n_themes, left_out, whose, self.n_jobs)
            grouping = group_texts([texts[i] for i in known], graph, wishes)

            begin("Laying out")
            seed, shows_steps = draw_seed(self.random_state), self.verbose and len(known) > _SLOW
            layout = map_layout(graph, grouping, seed, self.n_jobs, shows_steps)
            atlas = Atlas(graph, layout, grouping)
            reading = atlas.with_blanks(atlas.read_fitted(), known, len(texts))
            sheet = sheet_of(texts, reading, graph, known, float(self.duplicate_threshold))

            begin("Naming topics")
            judge = name_judge(encoder, atlas, self.n_jobs) if self.pretrained else None
            names = name_groups(sheet, grouping, left_out, judge)
            begin("Mapped")
        self.encoder_, self._sketch, self._width, self._atlas = encoder, sketch, width, atlas
        self._index, self._details = index_of(X), names.details
        topics = topic_table(sheet, names, grouping)
        self._keep(sheet, topics, theme_table(topics, names.themes))
        _warn_if_fewer(self.n_topics, len(self.topics_), "topics")
        _warn_if_fewer(self.n_themes, len(self.themes_), "themes")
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

    def predict_themes(self, X: Texts, *, vectors: ArrayLike | None = None) -> np.ndarray:
        """Return the themes' numbers for new texts. A fitted text gets its own."""
        topics = self.predict(X, vectors=vectors)
        return results_of(self).theme_of_topic[topics]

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

    def rename(
        self, names: Mapping[int | str, str] = _NONE, *, themes: Mapping[int | str, str] = _NONE
    ) -> Self:
        """Give topics new names, as in ``{0: "Lost cards", "charged a fee": "Fees"}``.

        ``themes`` renames themes in the same way. A theme that has the name of its only topic
        follows that topic.
        """
        self._check_fitted("topics_")
        topics = renamed(self.topics_, names)
        self.themes_ = following_topics(renamed(self.themes_, themes), self.topics_, topics)
        self.topics_ = topics
        return self

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each fitted text, with the input's index if it had one.

        The columns are ``text``, ``x``, ``y``, ``topic``, ``topic_name``, ``unusual`` (the share
        of the texts that lie in denser places), ``duplicate_group`` (-1 for none), ``theme``,
        ``theme_name`` and ``confidence`` (from 0 to 1, how surely the text belongs to its topic).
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
        for name in {"topics_", "themes_"} & {*state}:  # pandas may not open an old table.
            state[name] = state[name].sort_index().to_dict("list")
        return state

    def __setstate__(self, state: State) -> None:
        super().__setstate__(state)
        if "topics_" not in state:
            return
        topics = table_of(state["topics_"], "topic")
        if "themes_" in state:
            self.topics_, self.themes_ = topics, table_of(state["themes_"], "theme")
        else:
            sheet = with_confidence(self._fields, self._atlas)
            self._keep(sheet, *with_themes(topics, sheet, self._atlas, self._left_out()))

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

    def _keep(self, sheet: Sheet, topics: "pd.DataFrame", themes: "pd.DataFrame") -> None:
        """Set the public results."""
        self._fields: tuple[Any, ...] = tuple(sheet)  # Plain, so that a pickle names no class.
        self.topics_, self.themes_ = topics, themes
        self.points_, self.labels_ = sheet.points, sheet.topics
        self.theme_labels_ = results_of(self).text_themes

    def _check_settings(self, has_vectors: bool) -> None:
        for name in ("n_topics", "n_themes"):
            if getattr(self, name) is not None:
                check_integer(getattr(self, name), name, 1, _limits.TOPICS)
        check_positive(self.duplicate_threshold, "duplicate_threshold")
        if self.duplicate_threshold > 1:
            raise ValueError("duplicate_threshold is a share, so it must be at most 1.")
        check_dtype(self.dtype)
        check_n_jobs(self.n_jobs)
        pretrained = self.pretrained
        if not isinstance(pretrained, bool | np.bool_ | str | os.PathLike) or pretrained == "":
            kinds = "True, False, or a model's name or folder"
            raise ValueError(f"pretrained must be {kinds}; got {pretrained!r:.60}.")
        if pretrained and (self.encoder is not None or has_vectors):
            other = "vectors replace" if has_vectors else "encoder replaces"
            raise ValueError(
                f"pretrained joins a model's vectors to the corpus's own, and {other} those. "
                "Pass only one of the two."
            )

    def _left_out(self) -> LeftOut:
        extra = self.extra_stop_words
        if isinstance(extra, str) or not isinstance(extra, Collection | None):
            raise ValueError(f"extra_stop_words must be a list of words; got {extra!r:.60}.")
        language = None if self.language is None else language_code(self.language)
        return LeftOut(stop_list(language), stop_list(extra))

    def _fit_encoder(
        self, texts: list[str], vectors: ArrayLike | None, left_out: LeftOut
    ) -> tuple[Any, Any]:
        """Return the encoder to keep, and the texts' vectors."""
        if self.pretrained:
            is_english = self.language is not None and language_code(self.language) == "en"
            joined = JoinedEncoder(chosen_model(self.pretrained, is_english), self.verbose)
            return joined, joined.fit_encode(texts, left_out, self.n_jobs, self.verbose)
        encoder = self.encoder
        if encoder is None and vectors is None:
            encoder = corpus_vectorizer(len(texts), left_out.stop_words, self.n_jobs)
        encoder, rows = fit_encoder(encoder, texts)
        if vectors is not None:
            return encoder, as_table(vectors, len(texts), "vectors", single=True)
        return encoder, encoded(encoder, texts, self.n_jobs, self.verbose) if rows is None else rows

    def _rows(self, texts: list[str], vectors: ArrayLike | None) -> np.ndarray:
        self._check_fitted("topics_")
        if not texts:
            return np.empty((0, 1), np.float32)
        if vectors is None and self.encoder_ is None:
            raise ValueError("This map was fitted on your own vectors, so pass the new texts' too.")
        if vectors is None:
            given = encoded(self.encoder_, texts, self.n_jobs, self.verbose)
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
        graph = neighbour_graph(rows[known], self.n_jobs)
        return sheet_of(texts, self._read(rows), graph, known, float(self.duplicate_threshold))


def results_of(corpus_map: CorpusMap, new_texts: list[str] | None = None) -> MapResults:
    """Return what a fitted map knows of its own texts, or of ``new_texts`` placed on it."""
    corpus_map._check_fitted("topics_")
    sheet = corpus_map._sheet if new_texts is None else corpus_map._new_sheet(new_texts)
    threshold = float(corpus_map.duplicate_threshold)
    return MapResults(sheet, corpus_map.topics_, corpus_map.themes_, corpus_map._details, threshold)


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


def _warn_if_fewer(asked: int | None, found: int, kind: str) -> None:
    if found < (asked or 0):
        message = f"{asked} {kind} were asked for, but these texts allow {found}."
        warnings.warn(message, stacklevel=3)
