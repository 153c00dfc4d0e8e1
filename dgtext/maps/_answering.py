"""The methods by which a fitted ``CorpusMap`` answers questions about the user's columns."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from dgtext._core._base import index_of
from dgtext._core._types import Texts
from dgtext.findings._changes import contrast_of
from dgtext.findings._drivers import driver_table
from dgtext.findings._effects import effect_table
from dgtext.findings._groups import Subjects, counted_opinions, scoring_opinions
from dgtext.findings._periods import Periods
from dgtext.findings._results import MapResults
from dgtext.findings._trends import inflation_of, periods_of, trend_table
from dgtext.findings.answers._building import report_on
from dgtext.findings.answers._report import Report
from dgtext.io._drafts import FilePath, replacing
from dgtext.io.values._given_columns import given_column
from dgtext.io.values._pairing import in_order_of
from dgtext.io.values._reading import ColumnReading, Missing, Scale
from dgtext.io.values._typed_columns import TypedColumn
from dgtext.maps._fitted import FittedMap
from dgtext.maps._project import Project
from dgtext.maps._report import checks_of, context_of, file_baseline, own_baselines, retester_of
from dgtext.maps.themes._checked import checked_cells
from dgtext.passages._settings import Running
from dgtext.reports._kept import KeptColumns, Roles
from dgtext.reports._page import framed, page
from dgtext.reports.files._slides import write_slides
from dgtext.topics.growing._known import known_rows

if TYPE_CHECKING:
    import pandas as pd

_TITLE, _NOTEBOOK_POINTS = "Map of texts", 5000


class Answering(ABC):
    """A part of ``CorpusMap``."""

    _index: "pd.Index | None"

    @property
    @abstractmethod
    def _fitted(self) -> FittedMap: ...

    @property
    @abstractmethod
    def _running(self) -> Running: ...

    @abstractmethod
    def _results(self, X: Texts | None = None, vectors: ArrayLike | None = None) -> MapResults: ...

    @abstractmethod
    def emerging(self, X: Texts, *, vectors: ArrayLike | None = None) -> "pd.DataFrame":
        """Return a row for each group of the new texts ``X`` that the map has no topic for."""

    def effects(
        self,
        scores: ArrayLike,
        dates: ArrayLike | None = None,
        *,
        scale: Scale = None,
        date_format: str | None = None,
        missing: Missing = None,
    ) -> "pd.DataFrame":
        """Say what a complaint about each theme, and praise for it, goes with in the ``scores``.

        All are fitted together, and with ``dates`` the time is held fixed too. That shows no cause.
        The arguments are as in :meth:`drivers` and :meth:`trends`.

        Each row has a theme's ``name``, an ``opinion``, and the ``size`` and ``share`` of the
        scored texts that have both. ``effect`` is how much higher their score is, so negative is
        lower. ``low`` and ``high`` bound its 95% interval. ``total`` is the effect times the
        share, and the lowest comes first. An effect that cannot be told has NaN. For texts with few
        opinions, such as news, the rows are of mentions, and the opinion is "any".
        """
        results = self._results()
        subjects = Subjects.of_themes(results, scoring_opinions(counted_opinions(results)))
        periods = None if dates is None else self._periods(dates, None, date_format)
        return effect_table(subjects, self._score(scores, "scores", scale, missing), periods)

    def changes(
        self,
        X: Texts,
        *,
        scores: ArrayLike | None = None,
        earlier_scores: ArrayLike | None = None,
        scale: Scale = None,
        vectors: ArrayLike | None = None,
        missing: Missing = None,
    ) -> "pd.DataFrame":
        """Compare the later texts ``X`` with the map's own. The map does not change.

        There is a row for each theme, whose ``opinion`` is "any"; for each theme's complaints,
        praise and requests; for each new subject; and for a topic that has grown while its theme
        has not. ``kind`` tells which. ``before`` and ``after`` are shares, and ``low`` and ``high``
        bound the 95% interval of their difference, the ``change``. It is ``significant`` if it is
        beyond chance. Rows of ``X`` that the map has already are left out.

        With the ``scores`` of ``X`` and the ``earlier_scores`` of the map's texts, the first row is
        the mean score of all who gave one, whether they wrote or not. ``accounts_for`` says how
        much of its change goes with each other row.

        If one side writes more, it has more of every theme. Two last columns then give the shares
        among texts of equal length, and ``remains`` tells whether a change is still clear there.
        """
        earlier, results = self._results(), self._results(X, vectors)
        if (scores is None) != (earlier_scores is None):
            raise ValueError("scores and earlier_scores are compared with each other. Pass both.")
        columns, earlier_columns = {}, {}
        if scores is not None:
            name = str(getattr(scores, "name", None) or "score")
            columns[name] = in_order_of(index_of(X), scores, "scores")
            given = {name: in_order_of(self._index, earlier_scores, "earlier_scores")}
            earlier_columns = KeptColumns.of(given, len(earlier.texts)).cells
        roles = Roles(label=next(iter(columns), None), scale=scale, missing=missing)
        kept = KeptColumns.of(columns, len(results.texts), roles)
        is_known, new = known_rows(earlier.texts, results.texts), self.emerging(X, vectors=vectors)
        project = Project(self._fitted, earlier_columns, roles)
        baseline, kept = file_baseline(project, earlier, kept, is_known, new)
        if baseline.note:
            raise ValueError("scores and earlier_scores are not on one scale.")
        return contrast_of(results, baseline, counted_opinions(results), kept.score).table

    def drivers(
        self, values: ArrayLike, by: str = "theme", *, scale: Scale = None, missing: Missing = None
    ) -> "pd.DataFrame":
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
        return driver_table(
            Subjects.of(self._results(), by), self._score(values, "values", scale, missing)
        )

    def trends(
        self,
        dates: ArrayLike,
        by: str = "theme",
        *,
        period: str | None = None,
        date_format: str | None = None,
    ) -> "pd.DataFrame":
        """Return the ``count`` and ``share`` of each theme, or topic, in each ``period``.

        ``dates`` has an entry for each text, as the values of :meth:`drivers` have. ``period`` is
        "day", "week", "month" or "year"; None picks one that suits the span. ``trend`` is "rising"
        or "falling" in every row of a group whose share changes beyond chance, and else empty.
        ``date_format``, such as "%d/%m/%Y", decides if day and month could be either way.
        """
        results, periods = self._results(), self._periods(dates, period, date_format)
        return trend_table(Subjects.of(results, by), periods, inflation_of(results))

    def to_html(
        self,
        path: FilePath,
        *,
        columns: Any = None,
        label: str | None = None,
        title: str = _TITLE,
        date: str | None = None,
        scale: Scale = None,
        date_format: str | None = None,
        compare: str | None = None,
        checked: Any = None,
        missing: Missing = None,
    ) -> None:
        """Write the report and the map as one page that works offline. It holds the texts.

        ``columns`` is a DataFrame or a dict, with a value for each text, as in :meth:`drivers`.
        The page shows these, and can filter and colour by them. Its findings say what goes with the
        column ``label``, and what changes over the column ``date``. ``scale``, ``missing`` and
        ``date_format`` are as in :meth:`drivers` and :meth:`trends`.

        ``compare`` is a column with two values, or is like ``"region=North"``. The report then sets
        those groups against each other. ``checked`` is a random sample that a person has coded: the
        ``y`` of :meth:`ThemeCoder.audit`, or a spreadsheet's path. It corrects the shares.
        """
        roles = Roles(str(title), label, date, compare, scale, date_format, None, missing)
        with replacing(path) as draft:
            draft.write_bytes(page(*self._report(columns, roles, checked)).encode())

    def to_slides(
        self,
        path: FilePath,
        *,
        columns: Any = None,
        label: str | None = None,
        title: str = _TITLE,
        date: str | None = None,
        scale: Scale = None,
        date_format: str | None = None,
        compare: str | None = None,
        checked: Any = None,
        missing: Missing = None,
    ) -> None:
        """Write the report as PowerPoint slides, with charts that can be edited.

        The first says what to fix first. They quote some texts. The arguments are those of
        :meth:`to_html`.
        """
        roles = Roles(str(title), label, date, compare, scale, date_format, None, missing)
        with replacing(path) as draft:
            write_slides(draft, self._report(columns, roles, checked)[2], str(title))

    def _page_in_a_frame(self) -> str:
        return framed(page(*self._report(None, Roles(_TITLE), None), most=_NOTEBOOK_POINTS))

    def _report(
        self, columns: Any, roles: Roles, checked: Any
    ) -> tuple[MapResults, KeptColumns, Report]:
        fitted, results = self._fitted, self._results()
        kept = KeptColumns.of(
            in_order_of(self._index, columns, "columns"), len(results.texts), roles
        )
        like_X = None if self._index is None else self._index.to_series()
        cells = None if checked is None else checked_cells(checked, results, like_X)
        baselines = own_baselines(fitted, results, kept, self._running)
        checks = checks_of(fitted, results, cells, retester_of(fitted, self._running))
        context = context_of(kept, baselines, checks)
        return results, kept, report_on(results, context)

    def _score(
        self, values: ArrayLike, parameter: str, scale: Scale, missing: Missing
    ) -> TypedColumn:
        reading = ColumnReading.of(scale, None, missing)
        return reading.score(self._column(values, parameter, reading))

    def _periods(self, dates: ArrayLike, unit: str | None, date_format: str | None) -> Periods:
        return periods_of(self._column(dates, "dates", ColumnReading.of(None, date_format)), unit)

    def _column(self, values: ArrayLike, parameter: str, reading: ColumnReading) -> TypedColumn:
        n_texts = len(self._fitted.topic_map.texts)
        return given_column(
            in_order_of(self._index, values, parameter), n_texts, parameter, reading
        )


def map_report(corpus_map: Answering, columns: Any, roles: Roles) -> Report:
    """Return the report on a fitted map's own texts."""
    return corpus_map._report(columns, roles, None)[2]
