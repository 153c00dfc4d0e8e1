"""CorpusMap: texts to a map with named topics."""

import os
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm import tqdm

from dgtext._core._base import VectorStep, index_of
from dgtext._core._optional import require
from dgtext._core._saved import State
from dgtext._core._types import Labels, OutputType, Seed, Table, Texts
from dgtext._core._validation import check_integer, check_option
from dgtext._core.working._progress import tell_stage
from dgtext._legacy._classes import provide_old_modules
from dgtext._legacy._migration import migrated_map
from dgtext.encoders._calling import Encoder, is_transformer
from dgtext.findings._breakdowns import breakdown_table, named_breakdown
from dgtext.findings._changes import contrast_of
from dgtext.findings._effects import driver_table, effect_table
from dgtext.findings._key_points import key_point_effects, key_point_table, named_key_points
from dgtext.findings._parents import main_themes, parents_of, rolled_up
from dgtext.findings._results import (
    ANY,
    KEY_POINT,
    MapResults,
    Subjects,
    counted_opinions,
    scoring_opinions,
)
from dgtext.findings._tables import passage_table, text_table, unit_table
from dgtext.findings._trends import Periods, inflation_of, periods_of, trend_table
from dgtext.findings.answers._report import Report
from dgtext.io._drafts import FilePath, replacing
from dgtext.io._models import names_a_pickle, save_model
from dgtext.io._own_files import file_state
from dgtext.io.values._given_columns import cells_of, given_column, in_order_of
from dgtext.io.values._reading import ColumnReading, Missing, Scale, with_years_as_dates
from dgtext.io.values._typed_columns import TypedColumn
from dgtext.llm._model import LanguageModel
from dgtext.llm._reading import later_read_by_model, read_by_model
from dgtext.passages._settings import AUTO, MapSettings
from dgtext.passages.preparing._preparer import Answers
from dgtext.passages.vectors._space import USERS
from dgtext.project._columns import Cells, TakenFile, UserColumns
from dgtext.project._even_coding import evened
from dgtext.project._later import LaterTexts
from dgtext.project._project import Project
from dgtext.project._reporting import Reported, Reporter, file_baseline
from dgtext.project.edits._model import WithdrawModel
from dgtext.project.edits._themes import renaming
from dgtext.project.sheets._checked import checked_sample, checks_edit
from dgtext.project.sheets._codebook_edits import with_codebook_rows
from dgtext.project.sheets._codebook_rows import codebook_table, read_codebook
from dgtext.project.sheets._coded import given_themes
from dgtext.project.storage._model import with_fields
from dgtext.project.storage._reading import read_archive
from dgtext.project.storage._writing import write_archive
from dgtext.reports._columns import UNTITLED, KeptColumns, Roles, columns_by_name
from dgtext.reports._page import findings_page, framed, page
from dgtext.reports.files._slides import write_slides
from dgtext.topics.growing._known import warn_of_known_rows

_NONE: Mapping[int | str, str] = MappingProxyType({})
_FIRST_STAGE = "Coding themes and opinions"
_STAGES = "{desc} ({n}/{total}, {elapsed})"
_OF_A_FIT = (
    "_fitted",
    "_origin",
    "encoder_",
    "topics_",
    "themes_",
    "points_",
    "labels_",
    "theme_labels_",
)
_NOTEBOOK_POINTS = 5000
_PARENT = "parent"
_Origin = tuple[Path, tuple[object, ...]]  # A project's file, and its state when it was last seen.

provide_old_modules()  # The pickle of an old map names this module first.


class CorpusMap(VectorStep):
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
        Threads, and for a very large corpus also processes. The result does not depend on it.
    verbose : bool, default=False
        Whether to show progress.
    dtype : float32, float64 or None, default=None
        The type of the points that ``transform`` returns.
    pretrained : "auto", bool, str or path, default="auto"
        The model that reads the themes, and whose vectors are joined to the corpus's own for the
        topics. True picks one by ``language``, and downloads it once. "auto" does the same, but
        goes on without if it cannot be had, and has it read only a sample of a very large corpus.
        False downloads nothing. A name on the Hugging Face hub, or a folder, picks another model.
    n_themes : int or None, default=None
        How many themes to draft. None is up to 15.
    unit : "text" or "passage", default="text"
        With ``"passage"``, each sentence or clause is mapped by itself, so that a text can mention
        several topics. A method that returns one row a text then gives its surest passage.
    keep_boilerplate : bool, default=False
        Whether signatures, disclaimers and quoted replies may make topics and names.
    themes : list, dict, DataFrame, path or None, default=None
        Your own themes, as :class:`ThemeCoder` takes them, and with their parents. None drafts
        them from the texts.
    question : str or None, default=None
        What people were asked, as :class:`OpinionClassifier` takes it. None is the column's title.
    llm : LanguageModel or None, default=None
        A second reader, **to which texts are sent** in :meth:`fit` and :meth:`update`. It is never
        saved with the map.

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
        ``complaints``, ``praise`` and ``requests``. If some have a ``parent``, that comes last.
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
    _fitted: Project
    _origin: _Origin | None = None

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
        question: str | None = None,
        llm: LanguageModel | None = None,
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
        self.question = question
        self.llm = llm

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
        parameters = self._parameters
        MapSettings.of(parameters, vectors is not None)  # A wrong one is refused before any work.
        llm, answers = self._checked_llm(), _answers_of(X, vectors)
        self._check_not_empty(answers.texts)
        if coded is not None and self.n_themes is not None:
            raise ValueError("coded names the themes, and n_themes asks for a draft. Pass one.")
        codebook = given_themes(
            self.themes, coded, X, answers.texts, [answers.title] * bool(answers.title)
        )
        columns = _columns_of(X, answers)
        with _stages(self.verbose) as begin:
            project = Project.fit(answers, vectors, codebook, columns, parameters, begin)
            begin("Mapped")
        self._keep(read_by_model(project, llm) if llm else project)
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
        later = self._placed(X, vectors)
        return self._wrap(later.placed.reading.points[later.main_units], X)

    def predict(self, X: Texts, *, vectors: ArrayLike | None = None) -> np.ndarray:
        """Return the topics' numbers for new texts. A fitted text gets its own."""
        later = self._placed(X, vectors)
        return later.unit_topics[later.main_units]

    def predict_themes(self, X: Texts, *, vectors: ArrayLike | None = None) -> np.ndarray:
        """Return the number of each new text's strongest theme, or -1."""
        later = self._placed(X, vectors)
        return later.mentions.strongest(later.units.rows, later.main_units)

    def themes_of(
        self, X: Texts | None = None, *, vectors: ArrayLike | None = None
    ) -> pd.DataFrame:
        """Return a row for each text, with True or False for each theme, and then each parent.

        The texts are the map's own, or the new texts ``X``. One rule counts both.
        """
        results = self._results
        if X is None:
            marks, index = results.texts_of_themes, self._index
        else:
            later, index = self._placed(X, vectors), index_of(X)
            marks = later.mentions.of_texts(later.units.rows, len(self.themes_))
        table = pd.DataFrame(marks.T.toarray() > 0, index, results.theme_names[:-1])
        for parent in parents_of(results):
            table[parent.name] = table.iloc[:, parent.themes].any(axis=1)
        return table

    def similar(self, text: str, n: int = 10, *, vector: ArrayLike | None = None) -> pd.DataFrame:
        """Return the rows of :meth:`to_frame` for the ``n`` texts nearest to ``text``.

        ``similarity`` is the cosine of the vectors. A text whose vector is zero has no rows.
        """
        topic_map, running = self._project.topic_map, self._project.running
        check_integer(n, "n", 1)
        if not isinstance(text, str):
            raise ValueError(f"similar takes one text, a string; got {type(text).__name__}.")
        if self.encoder_ is None and vector is None and text in topic_map.positions:
            [query] = topic_map.vectors_of(np.array([topic_map.positions[text]]))
        else:
            given = vector if vector is None else np.reshape(vector, (1, -1))
            [query] = topic_map.space.rows(topic_map.preparer.contents([text]), given, running)
        known = np.flatnonzero(topic_map.vector_rows >= 0)
        cosines = (topic_map.vectors @ query)[topic_map.vector_rows[known]].astype(float)
        best = np.argsort(-cosines, kind="stable")[: n if query.any() else 0]
        frame = text_table(self._results, self._index, known[best])
        return frame.assign(similarity=cosines[best].clip(-1, 1))

    def rename(
        self, names: Mapping[int | str, str] = _NONE, *, themes: Mapping[int | str, str] = _NONE
    ) -> Self:
        """Give topics new names, as in ``{0: "Lost cards", "charged a fee": "Fees"}``.

        ``themes`` renames themes in the same way. A theme that has the name of its only topic
        follows that topic.
        """
        project = self._project
        self._keep(project.apply(renaming(project, names, themes)))
        return self

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each fitted text, with the input's index if it had one.

        The columns are ``text``, ``x``, ``y``, ``topic``, ``topic_name``, ``unusual`` (the share
        of the texts that are less unusual), ``duplicate_group`` (-1 for none), the strongest
        ``theme`` and its ``theme_name``, and ``confidence`` (from 0 to 1, how surely the text
        belongs to its topic).
        """
        return text_table(self._results, self._index)

    def mentions(self) -> pd.DataFrame:
        """Return a row for each point of the map, under the index of its text.

        The columns are ``row`` (its text's position), ``passage``, ``topic``, the strongest
        ``theme``, their names, ``x``, ``y``, ``unusual``, ``confidence`` and ``opinion``. With
        ``unit="text"``, a point's passage is a whole answer; :meth:`passages` has its sentences.
        If several questions were mapped, a column has each one's ``question``.
        """
        return unit_table(self._results, self._index)

    def passages(self) -> pd.DataFrame:
        """Return a row for each sentence or clause that was coded, under the index of its text.

        The columns are ``row`` (its text's position), ``passage``, the list of all its ``themes``,
        its ``opinion``, and the wording of its ``key_point``, or None. If several questions were
        mapped, a column has its ``question``.
        """
        return passage_table(self._results, self._index)

    def key_points(self) -> pd.DataFrame:
        """Return a row for each thing that many texts say, in the words of one of them.

        The columns are its ``wording``, its ``kind`` ("problem" for complaints and requests, or
        "praise"), and the name of the ``theme`` that holds it, or None. ``size`` and ``share`` are
        of the texts that say it, and ``low`` and ``high`` bound the share's 95% interval. The
        problems come first, by size. A bare ``verdict``, such as "Worst app ever", comes last.
        """
        return named_key_points(key_point_table(self._results), self._results)

    def codebook(self) -> pd.DataFrame:
        """Return a row for each topic, theme and judged passage, for :meth:`apply_codebook`."""
        return codebook_table(self._project)

    def apply_codebook(self, codebook: "pd.DataFrame | FilePath") -> Self:
        """Change the themes and topics as a codebook says. It is a table, or a CSV or xlsx file.

        A row with no ``topic`` is a theme: its name, and any of a ``description``, ``keywords``,
        ``examples`` and ``counter_examples``. Such rows apply to any map. A topic's row applies
        only to the map that wrote it. Topics of one ``name`` are merged, a new ``theme`` takes the
        whole topic, and the ``action`` is "noise" or "split".
        """
        self._keep(with_codebook_rows(self._project, read_codebook(codebook)))
        return self

    def emerging(self, X: Texts, *, vectors: ArrayLike | None = None) -> pd.DataFrame:
        """Return a row for each group of the new texts ``X`` that the map has no topic for.

        The columns are its ``name``, ``size``, ``members`` (positions in ``X``) and ``typical``
        texts. The map does not change.
        """
        return self._placed(X, vectors).new_subjects()

    def update(self, X: Texts, *, vectors: ArrayLike | None = None, columns: Any = None) -> Self:
        """Add the texts ``X`` to the map, and a topic and a theme for each :meth:`emerging` group.

        The old texts keep their points and topics, and the old topics their numbers, names and
        themes. The new texts come after the old ones. Rows that the map has already, as the start
        of a cumulative export does, are left out, and a warning says how many they were.
        ``columns`` have a value for each of ``X``, and go below those that were saved with the map.
        """
        later = self._placed(X, vectors)
        cells = _cells(columns, index_of(X), len(later.answers.texts))
        given = _columns_of(X, later.answers).with_cells(cells, Roles(shown=(*cells,)))
        warn_of_known_rows(given.n_texts, len(later.new_rows))
        given = replace(given, files=(TakenFile("the latest batch", 0),))
        if llm := self._checked_llm():
            later = later_read_by_model(later, llm)
        self._keep(later.project.add(later, given))
        return self

    def withdraw_llm(self) -> Self:
        """Take back all that language models have judged and worded. People's work stays."""
        self._keep(self._project.apply(WithdrawModel()))
        return self

    def save(
        self,
        path: FilePath,
        *,
        columns: Any = None,
        label: str | None = None,
        date: str | None = None,
    ) -> None:
        """Write the map as a project file, which :func:`load` opens without running any code.

        It holds the texts. ``columns``, ``label`` and ``date`` are saved with them, as
        :meth:`to_html` takes them. If the map came from this file, and the file has been changed
        since, it is refused. A map with an ``encoder`` object of your own can only be pickled,
        under a name that ends in ``.joblib``.
        """
        project, real = self._project, Path(os.path.expanduser(path)).resolve()
        source, seen = self._origin or (None, ())
        if source == real and file_state(real) not in (seen, ()):
            raise OSError(
                f"Cannot write {path}: it has been changed since this map was loaded or saved. "
                "Load it again, or save under another name."
            )
        cells = _cells(columns, self._index, len(project.texts))
        saved = project.columns.with_cells(cells, Roles("", label, date, shown=(*cells,)))
        if label or date:
            saved.kept()  # It refuses a column that does not suit.
        with replacing(path) as draft:
            write_map(replace(project, columns=saved), draft, Path(path))
        self._origin = real, file_state(real)

    @property
    def columns_(self) -> pd.DataFrame:
        """The columns that were saved with the map, as they were typed."""
        index = pd.RangeIndex(len(self._project.texts)) if self._index is None else self._index
        return pd.DataFrame(self._project.columns.cells, index, dtype=object)

    def effects(
        self,
        scores: ArrayLike,
        dates: ArrayLike | None = None,
        *,
        scale: Scale = None,
        date_format: str | None = None,
        missing: Missing = None,
        by: str = "theme",
    ) -> pd.DataFrame:
        """Say what a complaint about each theme, and praise for it, goes with in the ``scores``.

        All are fitted together, and with ``dates`` the time is held fixed too. That shows no cause.
        The arguments are as in :meth:`drivers` and :meth:`trends`.

        Each row has a theme's ``name``, an ``opinion``, and the ``size`` and ``share`` of the
        scored texts that have both. ``effect`` is how much higher their score is, so negative is
        lower. ``low`` and ``high`` bound its 95% interval. ``total`` is the effect times the
        share, and the lowest comes first. An effect that cannot be told has NaN. For texts with few
        opinions, such as news, the rows are of mentions, and the opinion is "any".

        With ``by="key_point"``, the rows are of the 30 largest :meth:`key_points`, and begin with a
        ``wording`` and a ``kind``. With ``by="parent"``, here and in :meth:`drivers`,
        :meth:`trends` and :meth:`breakdown`, the themes are rolled up into their topmost parents.
        """
        check_option(by, "by", ("theme", KEY_POINT, _PARENT))
        results, score = self._level(by)[0], self._score(scores, "scores", scale, missing)
        periods = None if dates is None else self._periods(dates, None, date_format)
        if by == KEY_POINT:
            return key_point_effects(results, score, periods)
        subjects = Subjects.of_themes(results, scoring_opinions(counted_opinions(results)))
        return effect_table(subjects, score, periods)

    def changes(
        self,
        X: Texts,
        *,
        scores: ArrayLike | None = None,
        earlier_scores: ArrayLike | None = None,
        scale: Scale = None,
        vectors: ArrayLike | None = None,
        missing: Missing = None,
    ) -> pd.DataFrame:
        """Compare the later texts ``X`` with the map's own. The map does not change.

        There is a row for each theme, whose ``opinion`` is "any"; for each theme's complaints,
        praise and requests; for each new subject; for a topic that has grown while its theme has
        not; and for the 30 largest key points. ``kind`` tells which. ``before`` and ``after`` are
        shares, and ``low`` and ``high`` bound the 95% interval of their difference, the ``change``.
        It is ``significant`` if it is beyond chance. Rows of ``X`` that the map has already are
        left out.

        With the ``scores`` of ``X`` and the ``earlier_scores`` of the map's texts, the first row is
        the mean score of all who gave one, whether they wrote or not. ``accounts_for`` says how
        much of its change goes with each other row.

        If one side writes more, it has more of every theme. Two last columns then give the shares
        among texts of equal length, and ``remains`` tells whether a change is still clear there.
        """
        later, columns, earlier = self._placed(X, vectors), {}, UserColumns(len(self.labels_))
        if (scores is None) != (earlier_scores is None):
            raise ValueError("scores and earlier_scores are compared with each other. Pass both.")
        if scores is not None:
            name = str(getattr(scores, "name", None) or "score")
            columns[name] = in_order_of(index_of(X), scores, "scores")
            given = {name: in_order_of(self._index, earlier_scores, "earlier_scores")}
            earlier = replace(earlier, cells=_cells(given, None, earlier.n_texts))
        results = later.results()
        roles = Roles(label=next(iter(columns), None), scale=scale, missing=missing)
        kept = KeptColumns.of(columns, len(results.texts), roles)
        baseline, kept = file_baseline(later, kept, earlier)
        if baseline.note:
            raise ValueError("scores and earlier_scores are not on one scale.")
        [baseline] = evened([baseline], later.project, results)
        return contrast_of(results, baseline, counted_opinions(results), kept.score).table

    def drivers(
        self, values: ArrayLike, by: str = "theme", *, scale: Scale = None, missing: Missing = None
    ) -> pd.DataFrame:
        """Say which themes, or topics, go with high or low ``values``. That shows no cause.

        ``values`` has an entry for each text. If the map was fitted on a pandas Series, another
        Series is paired with it by their index. Anything else goes by position. Texts that are
        blank, or give no answer, take no part.

        Scores in words, such as "Agree" or "4 stars", are read as numbers. ``scale`` lists the
        words of any other scale, from worst to best. "nps" makes a group's mean its Net Promoter
        Score. "numbers" averages numbers that look like ids, and "categories" averages nothing.
        ``missing`` lists more codes for no answer, such as ``[6, 7]``.

        For numbers, or yes and no, each group gets its ``size``, ``share``, ``mean``, and a 95%
        interval from ``low`` to ``high``. ``impact`` is how far the overall mean would move without
        it: it is positive for a group that pulls the mean down. For categories, each group gets a
        row for each ``value``, with its ``share`` within the group, its share ``overall``, and
        their ratio, the ``lift``. Rows that are ``significant``, or beyond chance, come first.
        """
        score = self._score(values, "values", scale, missing)
        return driver_table(Subjects.of(*self._level(by)), score)

    def trends(
        self,
        dates: ArrayLike,
        by: str = "theme",
        *,
        period: str | None = None,
        date_format: str | None = None,
    ) -> pd.DataFrame:
        """Return the ``count`` and ``share`` of each theme, or topic, in each ``period``.

        ``dates`` has an entry for each text, as the values of :meth:`drivers` have. ``period`` is
        "day", "week", "month", "quarter" or "year"; None picks one that suits the span. ``trend``
        is "rising" or "falling" in every row of a group whose share changes beyond chance, or
        empty. ``date_format``, such as "%d/%m/%Y", decides if day and month could be either way.
        """
        periods = self._periods(dates, period, date_format)
        return trend_table(Subjects.of(*self._level(by)), periods, inflation_of(self._results))

    def breakdown(self, column: ArrayLike | str, by: str = "theme") -> pd.DataFrame:
        """Say how common each theme and opinion is in each group, such as a site.

        ``column`` has each text's group, as the values of :meth:`drivers` have, or is the name of
        one of ``columns_``. A text with an empty cell takes no part.

        Each row has a ``theme``, an ``opinion`` or "any", a ``group``, the ``size`` and ``share``
        of that group's texts that have them, and a 95% interval from ``low`` to ``high``. It is
        ``significant`` if it differs beyond chance from the share ``elsewhere``, and ``remains`` if
        it still does among texts of equal length. ``texts`` counts the whole group.
        """
        check_option(by, "by", ("theme", _PARENT))
        if isinstance(column, str):
            saved = self._project.columns
            name, cells = saved.own_name(column), saved.cells
        else:
            name = str(getattr(column, "name", None) or "column")
            cells = _cells({name: column}, self._index, len(self.labels_))
        own = {title: own for title, own in cells.items() if title == name} or cells
        grouping = KeptColumns.of(own, len(self.labels_), Roles(by=name)).grouping
        results, _ = self._level(by)
        assert grouping
        return named_breakdown(
            breakdown_table(results, grouping, [*counted_opinions(results), ANY])
        )

    def to_html(
        self,
        path: FilePath,
        *,
        columns: Any = None,
        label: str | None = None,
        title: str = UNTITLED,
        date: str | None = None,
        scale: Scale = None,
        date_format: str | None = None,
        compare: str | None = None,
        checked: Any = None,
        missing: Missing = None,
        texts: bool = True,
        by: str | None = None,
        period: str | None = None,
        since: object = None,
    ) -> None:
        """Write the report and the map as one page that works offline. It holds the texts.

        ``columns`` is a DataFrame or a dict, with a value for each text, as in :meth:`drivers`.
        The page shows these, and can filter and colour by them. Its findings say what goes with the
        column ``label``, and what changes over the column ``date``. ``scale``, ``missing`` and
        ``date_format`` are as in :meth:`drivers` and :meth:`trends`. With no ``columns``, a map
        that was loaded goes by its saved ones, and by its saved title, score and date.

        ``compare`` is a column with two values, or is like ``"region=North"``. The report then sets
        those groups against each other. ``checked`` is a random sample that a person has coded: the
        ``y`` of :meth:`ThemeCoder.audit`, or a spreadsheet's path. It corrects the shares.

        ``by`` is the column of a :meth:`breakdown`. The last ``period`` is set against those before
        it, or else the texts ``since`` a date are.

        With ``texts=False``, the page has the findings and their quotes, and no map or other text.
        """
        roles = Roles(str(title), label, date, compare, scale, date_format, missing)
        roles = replace(roles, by=by, period=period, since=None if since is None else str(since))
        with replacing(path) as draft:
            reported = self._report(columns, roles, checked)
            draft.write_bytes((page(*reported) if texts else findings_page(*reported)).encode())

    def to_slides(
        self,
        path: FilePath,
        *,
        columns: Any = None,
        label: str | None = None,
        title: str = UNTITLED,
        date: str | None = None,
        scale: Scale = None,
        date_format: str | None = None,
        compare: str | None = None,
        checked: Any = None,
        missing: Missing = None,
        by: str | None = None,
        period: str | None = None,
        since: object = None,
    ) -> None:
        """Write the report as PowerPoint slides, with charts that can be edited.

        After a title, one says what to fix first. They quote some sentences that point to nobody.
        The arguments are those of :meth:`to_html`.
        """
        roles = Roles(str(title), label, date, compare, scale, date_format, missing)
        roles = replace(roles, by=by, period=period, since=None if since is None else str(since))
        with replacing(path) as draft:
            _, kept, report = self._report(columns, roles, checked)
            write_slides(draft, report, kept.roles.title)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return ``corpusmap0`` and ``corpusmap1``."""
        self._check_fitted("topics_")
        return self._numbered(2)

    def __copy__(self) -> Self:
        return with_fields(type(self), vars(self))

    def __getstate__(self) -> State:
        """A pickle holds the bytes of a project's file, and the user's own objects."""
        state = super().__getstate__()
        state = {name: state[name] for name in state if name not in _OF_A_FIT} | {"llm": None}
        if hasattr(self, "_fitted"):
            write_archive(self._fitted, file := BytesIO(), {})
            space = self._fitted.topic_map.space
            encoder = space.encoder if space.kind == USERS else None
            state |= {"_file": file.getvalue(), "_encoder": encoder}
        return state

    def __setstate__(self, state: State) -> None:
        names = {*CorpusMap().get_params(), "_output", "_dgtext_version", "_sklearn_version"}
        parameters = {name: state[name] for name in names & state.keys()}
        super().__setstate__({"pretrained": False} | parameters | {"llm": None})
        if "_file" in state:
            project = read_archive(BytesIO(state["_file"]), "The map", self._parameters)
            space = project.topic_map.space
            space.encoder = state["_encoder"] if space.kind == USERS else space.encoder
            self._keep(project)
        elif "topics_" in state:
            self._keep(migrated_map(state))

    def _repr_html_(self) -> str | None:
        if not hasattr(self, "topics_"):
            return None
        return framed(page(*self._report({}, Roles(UNTITLED), None), most=_NOTEBOOK_POINTS))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        view = self._repr_html_()
        return {"text/plain": repr(self)} | ({"text/html": view} if view else {})

    def _shared_params(self) -> dict[str, object]:
        return {} if is_transformer(self.encoder) else {"encoder": self.encoder}

    @property
    def _parameters(self) -> dict[str, Any]:
        return self.get_params(deep=False) | {"output": self._output}

    @property
    def _project(self) -> Project:
        """The fitted project, with the parameters as they are now."""
        self._check_fitted("topics_")
        parameters = self._parameters
        if any(
            value is not self._fitted.parameters.get(name) for name, value in parameters.items()
        ):
            self._fitted = self._fitted.with_parameters(**parameters)
        return self._fitted

    @property
    def _results(self) -> MapResults:
        return self._project.results

    @property
    def _index(self) -> pd.Index | None:
        return self._project.columns.index

    def _keep(self, project: Project) -> None:
        """Set the public results. They are copies, so that a change to one harms no other."""
        results, main = project.results, project.results.main_units
        self._fitted, self.encoder_ = project, project.topic_map.space.encoder
        self.topics_, self.themes_ = results.topics.copy(), results.themes.copy()
        self.points_, self.labels_ = results.sheet.points[main], results.sheet.topics[main]
        self.theme_labels_ = results.text_themes.copy()

    def _checked_llm(self) -> LanguageModel | None:
        if self.llm is None:
            return None
        if not isinstance(self.llm, LanguageModel):
            raise ValueError(
                f"llm must be a LanguageModel, or None; got {type(self.llm).__name__}."
            )
        require("openai", "A language model")
        return self.llm

    def _level(self, by: str) -> tuple[MapResults, str]:
        """Return the results that have the groups of the kind ``by``, and their kind in those."""
        results = self._results
        return (
            (rolled_up(results, main_themes(results)), "theme") if by == _PARENT else (results, by)
        )

    def _placed(self, X: Texts, vectors: ArrayLike | None) -> LaterTexts:
        return self._project.place(_answers_of(X, vectors), vectors)

    def _report(self, columns: Any, roles: Roles, checked: Any) -> Reported:
        """Report by the given columns. With none, the saved ones keep the roles that they have."""
        project, n_texts = self._project, len(self._project.texts)
        if columns is None:
            saved_title = project.columns.roles.title if roles.title == UNTITLED else ""
            roles = replace(roles, title=saved_title or roles.title)
            kept = project.columns.with_cells({}, roles).kept()
        else:
            kept = KeptColumns.of(in_order_of(self._index, columns, "columns"), n_texts, roles)
        if checked is not None:
            like_X = None if self._index is None else self._index.to_series()
            sample = checked_sample(checked, project.codebook, project.results, like_X)
            checks = checks_edit(project.codebook, sample, np.arange(n_texts), n_texts)
            project = project.apply(checks)
        return Reporter(project, kept, compares_files=columns is None).report(project)

    def _score(
        self, values: ArrayLike, parameter: str, scale: Scale, missing: Missing
    ) -> TypedColumn:
        reading = ColumnReading.of(scale, None, missing)
        return reading.score(self._column(values, parameter, reading))

    def _periods(self, dates: ArrayLike, unit: str | None, date_format: str | None) -> Periods:
        column = self._column(dates, "dates", ColumnReading.of(None, date_format))
        cells = cells_of(in_order_of(self._index, dates, "dates"))
        return periods_of(with_years_as_dates(column, cells), unit)

    def _column(self, values: ArrayLike, parameter: str, reading: ColumnReading) -> TypedColumn:
        in_order = in_order_of(self._index, values, parameter)
        return given_column(in_order, len(self._project.texts), parameter, reading)


def project_of(corpus_map: CorpusMap) -> Project:
    """Return a fitted map's project."""
    return corpus_map._project


def map_of(project: Project, origin: _Origin | None = None) -> CorpusMap:
    """Return a project as a fitted map."""
    parameters = {**project.parameters}
    output = parameters.pop("output")
    corpus_map = CorpusMap(**parameters).set_output(transform=output)
    corpus_map._keep(project)
    corpus_map._origin = origin
    return corpus_map


def write_map(project: Project, draft: Path, name: Path) -> None:
    """Write a map into the ``draft`` of a file, in the form that the file's ``name`` asks for."""
    if names_a_pickle(name):
        save_model(map_of(project), draft)
    else:
        project.save(draft)


def map_report(corpus_map: CorpusMap, columns: Any, roles: Roles) -> Report:
    """Return the report on a fitted map's own texts."""
    return corpus_map._report(columns, roles, None).report


def _columns_of(X: Texts, answers: Answers) -> UserColumns:
    return UserColumns(len(answers.texts), index=index_of(X))


def _cells(columns: Any, index: pd.Index | None, n_texts: int) -> Cells:
    given = columns_by_name(in_order_of(index, columns, "columns"), n_texts)
    return {name: cells_of(column) for name, column in given.items()}


def _answers_of(X: Texts, vectors: ArrayLike | None) -> Answers:
    answers = Answers.of(X)
    if vectors is not None and answers.questions is not None:
        raise ValueError("vectors belong to whole texts. With several questions, pass an encoder.")
    return answers


@contextmanager
def _stages(verbose: bool) -> Iterator[Callable[[str], None]]:
    """Show the progress of a fit. Yield a function that announces the next stage."""
    with tqdm(desc=_FIRST_STAGE, total=4, bar_format=_STAGES, disable=not verbose) as bar:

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
