"""CorpusMap: texts to a map with named topics."""

import copy
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from dgtext._core._base import VectorStep, index_of
from dgtext._core._saved import State
from dgtext._core._types import Labels, OutputType, Seed, Table, Texts
from dgtext._core._validation import as_table, check_integer, draw_seed
from dgtext._core.working._progress import tell_stage
from dgtext.encoders._calling import Encoder, is_transformer
from dgtext.findings._results import MapResults
from dgtext.findings._tables import (
    following_topics,
    headings_in,
    passage_table,
    renamed,
    table_of,
    text_table,
)
from dgtext.io._drafts import FilePath, replacing
from dgtext.io.values._given_columns import cells_of
from dgtext.io.values._pairing import in_order_of
from dgtext.maps._answering import Answering
from dgtext.maps._fitted import FittedMap
from dgtext.maps._later import LaterTexts
from dgtext.maps._model_choice import with_usable_model
from dgtext.maps._project import Project
from dgtext.maps._project_file import write_map
from dgtext.maps._upgrading import OLD_PARTS, theming_by_topics, upgraded
from dgtext.maps.codebook._applying import applied
from dgtext.maps.codebook._entries import read_entries
from dgtext.maps.codebook._table import codebook_table
from dgtext.maps.themes._coded import given_themes
from dgtext.passages._settings import AUTO, MapSettings, Running
from dgtext.passages.preparing._answers import Answers
from dgtext.reports._kept import Roles, columns_by_name
from dgtext.topics._topic_map import TopicMap
from dgtext.topics.growing._known import known_rows, warn_of_known_rows
from dgtext.topics.growing._updating import emerging_in

if TYPE_CHECKING:
    import pandas as pd

_NONE: Mapping[int | str, str] = MappingProxyType({})
_FIRST_STAGE = "Coding themes and opinions"
_STAGES = "{desc} ({n}/{total}, {elapsed})"


class CorpusMap(Answering, VectorStep):
    """Lay texts out on a map, find their topics and themes, and name them.

    A theme is a subject that is counted, as :class:`ThemeCoder` counts it: a text has every theme
    that it speaks of, and each passage has an opinion. A topic is a peak in the density of the
    texts' vectors, and gives the finer view. A fitted map holds its texts. A notebook shows it as a
    page, with up to 5,000 of them.

    Parameters
    ----------
    encoder : transformer, object with ``encode``, callable, str, path or None, default=None
        Anything that :class:`SentenceVectors` takes, or the name or folder of a
        sentence-transformers model. None is a :class:`DGVectorizer` of up to 48 dimensions.
    n_topics : int or None, default=None
        None lets the texts decide.
    random_state : int, RandomState or None, default=None
        It changes where the points lie, but not the topics.
    language : str, list of str or None, default="english"
        Whose stop words the names and the default encoder leave out. None has none. Several are
        given as a list, or as in ``"en,es"``.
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
    pretrained : "auto", bool, str or path, default="auto"
        The model that reads the themes, and whose vectors are joined to the corpus's own for the
        topics. True picks one by ``language``, and downloads it once. "auto" does the same, but
        goes on without if the model cannot be had or the corpus is very large. False downloads
        nothing. A name on the Hugging Face hub, or a folder, picks another model.
    n_themes : int or None, default=None
        How many themes to draft. None is up to 15.
    unit : "text" or "passage", default="text"
        With ``"passage"``, each sentence or clause is mapped by itself, so that a text can mention
        several topics. A method that returns one row a text then gives its surest passage.
    keep_boilerplate : bool, default=False
        Whether signatures, disclaimers and quoted replies may make topics and names.
    themes : list, dict, DataFrame, path or None, default=None
        Your own themes, as :class:`ThemeCoder` takes them. None drafts them from the texts.

    Attributes
    ----------
    points_ : ndarray of shape (n_samples, 2)
    labels_ : ndarray of shape (n_samples,)
        Topics are numbered by size. A text whose vector is zero has -1, and lies off the map.
    topics_ : DataFrame
        Each topic's ``size``, ``name``, ``phrases``, ``persistence``, ``typical`` texts and
        commonest ``theme`` or -1; and whether it is set ``aside``, as texts that say nothing are.
    theme_labels_ : ndarray of shape (n_samples,)
        Each text's strongest theme, or -1. Themes are numbered by size too.
    themes_ : DataFrame
        Each theme's ``size``, ``name`` and list of ``topics``, and its numbers of texts with
        ``complaints``, ``praise`` and ``requests``.
    columns_ : DataFrame
        The columns that were saved with the map, with a row for each text.
    encoder_ : object
        The encoder in use.

    Examples
    --------
    >>> cold, farm = ["snow", "frost", "wind", "sleet"], ["hoe", "weeds", "soil", "seed"]
    >>> texts = [f"The ice, {a} and {b}." for a in cold for b in cold if a < b]
    >>> texts += [f"My beans, {a} and {b}." for a in farm for b in farm if a < b]
    >>> found = CorpusMap(n_topics=2, random_state=0, pretrained=False).fit(texts)
    >>> sorted(phrases[0] for phrases in found.topics_["phrases"])
    ['beans', 'ice']
    """

    _takes_text = True
    topics_: "pd.DataFrame"
    themes_: "pd.DataFrame"
    _columns: dict[str, list[str]]
    _roles, _is_edited = Roles(), False

    def __init__(
        self,
        encoder: Encoder | FilePath | None = None,
        *,
        n_topics: int | None = None,
        random_state: Seed = None,
        language: str | Sequence[str] | None = "english",
        extra_stop_words: Collection[str] | None = None,
        duplicate_threshold: float = 0.8,
        n_jobs: int | None = None,
        verbose: bool = False,
        dtype: OutputType = None,
        pretrained: bool | FilePath = AUTO,
        n_themes: int | None = None,
        unit: str = "text",
        keep_boilerplate: bool = False,
        themes: Any = None,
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
        self.unit = unit
        self.keep_boilerplate = keep_boilerplate
        self.themes = themes

    def fit(
        self, X: Texts, y: Labels = None, *, vectors: ArrayLike | None = None, coded: Any = None
    ) -> Self:
        """Map the texts ``X``, by their ``vectors`` if you have them. ``y`` is ignored.

        ``X`` may be a table with a column for each of several open questions, here and wherever a
        map takes texts. Each answer is then mapped by itself, and a row counts once.

        ``coded`` is what people have said of some of the texts, as the ``y`` of
        :meth:`ThemeCoder.fit`. Or it is the path of a spreadsheet of any texts that they have
        coded. Without ``themes``, it names the themes too.
        """
        settings = MapSettings.of(self.get_params(deep=False), vectors is not None)
        answers, seed = _answers_of(X, vectors), draw_seed(self.random_state)
        self._check_not_empty(answers.texts)
        if coded is not None and self.n_themes is not None:
            raise ValueError("coded names the themes, and n_themes asks for a draft. Pass one.")
        themes = given_themes(self.themes, coded, X, answers.texts)
        settings, notes = with_usable_model(settings, answers.parts, self.pretrained == AUTO)
        with _stages(self.verbose) as begin:
            fitted = FittedMap.of(answers, vectors, themes, settings, self._running, seed, begin)
            begin("Mapped")
        self._index, self._columns, self._roles, self._is_edited = index_of(X), {}, Roles(), False
        self._keep(fitted.with_notes(notes))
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
        return self._wrap(self._placed(X, vectors).points, X)

    def predict(self, X: Texts, *, vectors: ArrayLike | None = None) -> np.ndarray:
        """Return the topics' numbers for new texts. A fitted text gets its own."""
        return self._placed(X, vectors).topics

    def predict_themes(self, X: Texts, *, vectors: ArrayLike | None = None) -> np.ndarray:
        """Return the number of each new text's strongest theme, or -1."""
        placed = self._placed(X, vectors)
        return placed.mentions(self._fitted, self._running).strongest(
            placed.passages.rows, placed.main
        )

    def themes_of(
        self, X: Texts | None = None, *, vectors: ArrayLike | None = None
    ) -> "pd.DataFrame":
        """Return a row for each text, with True or False for each theme.

        The texts are the map's own, or the new texts ``X``. One rule counts both.
        """
        import pandas as pd

        if X is None:
            marks, index = results_of(self).texts_of_themes, self._index
        else:
            placed, index = self._placed(X, vectors), index_of(X)
            mentions = placed.mentions(self._fitted, self._running)
            marks = mentions.of_texts(placed.passages.rows, len(self.themes_))
        return pd.DataFrame(marks.T.toarray() > 0, index, self._fitted.theme_names)

    def similar(self, text: str, n: int = 10, *, vector: ArrayLike | None = None) -> "pd.DataFrame":
        """Return the rows of :meth:`to_frame` for the ``n`` texts nearest to ``text``.

        ``similarity`` is the cosine of the vectors. A text whose vector is zero has no rows.
        """
        self._check_fitted("topics_")
        check_integer(n, "n", 1)
        if not isinstance(text, str):
            raise ValueError(f"similar takes one text, a string; got {type(text).__name__}.")
        topic_map = self._topic_map
        if self.encoder_ is None and vector is None and text in topic_map.positions:
            [query] = topic_map.vectors_of(np.array([topic_map.positions[text]]))
        else:
            given = vector if vector is None else np.reshape(vector, (1, -1))
            [query] = topic_map.space.rows(
                topic_map.preparer.contents([text]), given, self._running
            )
        known = np.flatnonzero(topic_map.vector_rows >= 0)
        cosines = (topic_map.vectors @ query)[topic_map.vector_rows[known]].astype(float)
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
        of the texts that are less unusual), ``duplicate_group`` (-1 for none), the strongest
        ``theme`` and its ``theme_name``, and ``confidence`` (from 0 to 1, how surely the text
        belongs to its topic).
        """
        return text_table(results_of(self), self._index)

    def mentions(self) -> "pd.DataFrame":
        """Return a row for each passage, under the index of its text.

        The columns are ``row`` (its text's position), ``passage``, ``topic``, the strongest
        ``theme``, their names, ``x``, ``y``, ``unusual``, ``confidence`` and ``opinion``. With
        ``unit="text"``, each text is one passage. If several questions were mapped, a column has
        each passage's ``question``.
        """
        return passage_table(results_of(self), self._index)

    def codebook(self) -> "pd.DataFrame":
        """Return a row for each topic and then for each theme, for :meth:`apply_codebook`."""
        return codebook_table(self._fitted)

    def apply_codebook(self, codebook: "pd.DataFrame | FilePath") -> Self:
        """Change the themes and topics as a codebook says. It is a table, or a CSV or xlsx file.

        A row with no ``topic`` is a theme: its name, and any of a ``description``, ``keywords``,
        ``examples`` and ``counter_examples``. Such rows apply to any map. A topic's row applies
        only to the map that wrote it. Topics of one ``name`` are merged, a new ``theme`` takes the
        whole topic, and the ``action`` is "noise" or "split".
        """
        self._keep(applied(self._fitted, read_entries(codebook), self._running))
        return self

    def emerging(self, X: Texts, *, vectors: ArrayLike | None = None) -> "pd.DataFrame":
        """Return a row for each group of the new texts ``X`` that the map has no topic for.

        The columns are its ``name``, ``size``, ``members`` (positions in ``X``) and ``typical``
        texts. The map does not change.
        """
        answers = _answers_of(X, vectors)
        passages, _, found = emerging_in(topic_map_of(self), answers, vectors, self._running)
        return found.table(passages.shown, passages.rows)

    def update(self, X: Texts, *, vectors: ArrayLike | None = None) -> Self:
        """Add the texts ``X`` to the map, and a topic and a theme for each :meth:`emerging` group.

        The old texts keep their points and topics, and the old topics their numbers, names and
        themes. The new texts come after the old ones. Rows that the map has already, as the start
        of a cumulative export does, are left out, and a warning says how many they were.
        """
        results, answers = results_of(self), _answers_of(X, vectors)
        texts = answers.texts
        new, index = np.flatnonzero(~known_rows(results.texts, texts)), index_of(X)
        warn_of_known_rows(len(texts), len(new))
        if not len(new):
            return self
        if vectors is not None:
            vectors = as_table(vectors, len(texts), "vectors", single=True)[new]
        grown = self._fitted.with_texts(answers.of_rows(new), vectors, self._running)
        self._keep(
            grown.with_a_theme_for_each(range(len(results.found_topics), len(grown.headings)))
        )
        self._index = _joined_index(self._index, None if index is None else index[new])
        self._columns = project_of(self).with_cells({}).columns
        self._roles = self._roles._replace(latest_file=("the latest texts", len(results.texts)))
        return self

    def save(self, path: FilePath, *, columns: Any = None) -> None:
        """Write the map as a project file, which :func:`load` opens without running any code.

        It holds the texts. ``columns`` are saved with them, as :meth:`to_html` takes them. A map
        with an ``encoder`` object of your own can only be pickled, under a name that ends in
        ``.joblib``.
        """
        n_texts = len(topic_map_of(self).texts)
        given = columns_by_name(in_order_of(self._index, columns, "columns"), n_texts)
        cells = {name: cells_of(column) for name, column in given.items()}
        saved = with_project(self, project_of(self).with_cells(cells)) if cells else self
        with replacing(path) as draft:
            write_map(saved, draft, Path(path), self._is_edited)

    @property
    def columns_(self) -> "pd.DataFrame":
        """The columns that were saved with the map, as they were typed."""
        import pandas as pd

        index = pd.RangeIndex(len(topic_map_of(self).texts)) if self._index is None else self._index
        return pd.DataFrame(self._columns, index, dtype=object)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``corpusmap0`` and ``corpusmap1``."""
        self._check_fitted("topics_")
        return self._numbered(2)

    def __getstate__(self) -> State:
        state = super().__getstate__()
        for name in {"topics_", "themes_"} & {*state}:  # pandas may not open an old table.
            state[name] = state[name].sort_index().reset_index().to_dict("list")
        return state

    def __setstate__(self, state: State) -> None:
        state = {"pretrained": False} | state  # A map of 0.2.0 had none, and keeps to that.
        super().__setstate__({name: state[name] for name in state if name not in OLD_PARTS})
        if hasattr(self, "_topic_map"):
            self.topics_ = table_of(state["topics_"], "topic")
            self.themes_ = table_of(state["themes_"], "theme")
            if "_theming" not in state:
                self._columns = {}
                self._theming = theming_by_topics(self._topic_map, self.topics_["theme"].to_dict())
        elif "topics_" in state:
            self._columns = {}
            self._keep(upgraded(state, MapSettings.of(self.get_params(deep=False), False).left_out))

    def _repr_html_(self) -> str | None:
        if not hasattr(self, "topics_"):
            return None
        return self._page_in_a_frame()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        view = self._repr_html_()
        return {"text/plain": repr(self)} | ({"text/html": view} if view else {})

    def _shared_params(self) -> dict[str, object]:
        return {} if is_transformer(self.encoder) else {"encoder": self.encoder}

    @property
    def _running(self) -> Running:
        return Running(self.n_jobs, self.verbose, float(self.duplicate_threshold))

    @property
    def _fitted(self) -> FittedMap:
        """All that the map knows. The names are those of its tables."""
        topic_map, names = topic_map_of(self), [*map(str, self.themes_["name"].sort_index())]
        return FittedMap(
            topic_map, self._theming, headings_in(self.topics_, topic_map.found_topics), names
        )

    def _keep(self, fitted: FittedMap) -> None:
        """Set the public results."""
        self.topics_, self.themes_ = fitted.tables()
        self._topic_map, self._theming = fitted.topic_map, fitted.theming
        self.encoder_, results = fitted.topic_map.space.encoder, results_of(self)
        main, self.theme_labels_ = results.main_passages, results.text_themes
        self.points_, self.labels_ = results.sheet.points[main], results.sheet.topics[main]

    def _results(self, X: Texts | None = None, vectors: ArrayLike | None = None) -> MapResults:
        fitted, running = self._fitted, self._running
        results = fitted.results(self.topics_, self.themes_, running)
        return results if X is None else self._placed(X, vectors).results(fitted, results, running)

    def _placed(self, X: Texts, vectors: ArrayLike | None) -> LaterTexts:
        answers = _answers_of(X, vectors)
        return LaterTexts.of(self._fitted, answers, vectors, self._running)


def results_of(corpus_map: CorpusMap, new_texts: Texts | None = None) -> MapResults:
    """Return what a fitted map knows of its own texts, or of ``new_texts`` placed on it."""
    return corpus_map._results(new_texts)


def running_of(corpus_map: CorpusMap) -> Running:
    """Return the settings by which a map works."""
    return corpus_map._running


def project_of(corpus_map: CorpusMap) -> Project:
    """Return a fitted map's state as one value."""
    return Project(
        corpus_map._fitted, corpus_map._columns, corpus_map._roles, corpus_map._is_edited
    )


def with_project(corpus_map: CorpusMap, project: Project) -> CorpusMap:
    """Return a map with the parameters of another, and with the state of a project."""
    changed = copy.copy(corpus_map)
    if len(project.fitted.topic_map.texts) != len(corpus_map.labels_):
        changed._index = None
    _, changed._columns, changed._roles, changed._is_edited = project
    changed._keep(project.fitted)
    return changed


def topic_map_of(corpus_map: CorpusMap) -> TopicMap:
    """Return all that a fitted map knows."""
    corpus_map._check_fitted("topics_")
    return corpus_map._topic_map


def _answers_of(X: Texts, vectors: ArrayLike | None) -> Answers:
    answers = Answers.of(X)
    if vectors is not None and answers.questions is not None:
        raise ValueError("vectors belong to whole texts. With several questions, pass an encoder.")
    return answers


def _joined_index(old: "pd.Index | None", new: "pd.Index | None") -> "pd.Index | None":
    """Keep the users' index if both have one, and no label is in both. Else count the texts."""
    if old is None or new is None or old.intersection(new).size:
        return None
    return old.append(new)


@contextmanager
def _stages(verbose: bool) -> Iterator[Callable[[str], None]]:
    """Show the progress of a fit. Yield a function that announces the next stage."""
    with tqdm(desc=_FIRST_STAGE, total=3, bar_format=_STAGES, disable=not verbose) as bar:

        def begin(stage: str) -> None:
            bar.n += 1
            bar.set_description_str(stage)
            tell_stage(stage)

        tell_stage(_FIRST_STAGE)
        yield begin


def _warn_if_fewer(asked: int | None, found: int, kind: str) -> None:
    if found < (asked or 0):
        message = f"{asked} {kind} were asked for, but these texts allow {found}."
        warnings.warn(message, stacklevel=3)
