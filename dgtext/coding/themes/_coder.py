"""ThemeCoder: which of the user's themes each text speaks of."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from dgtext._core._types import OutputType, Seed, Texts
from dgtext._core._validation import check_integer, check_texts, draw_seed
from dgtext.coding._base import PassageClassifier
from dgtext.coding.drafting._draft import draft_themes
from dgtext.coding.themes._audit import Retest, audited
from dgtext.coding.themes._judgements import (
    judged_cells,
    judged_passages,
    judged_singly,
    listed_themes,
)
from dgtext.coding.themes._model import CodedTexts, fit_themes
from dgtext.coding.themes._review import Doubts, count_near
from dgtext.io._drafts import FilePath
from dgtext.passages._table import PassageTable


class ThemeCoder(PassageClassifier):
    """Code texts by your own list of themes.

    It works from the themes' names alone, and gets better with each judgement. A text is cut into
    passages, and has every theme that one of them has. :meth:`to_review` says what to judge next,
    and :meth:`audit` says how far to trust the counts.

    Parameters
    ----------
    themes : list, dict, DataFrame, path or None, default=None
        A list of names, or a dict of each name's description. Or a table, a file or a list of
        dicts with ``name``, and any of ``description``, ``keywords``, ``examples`` and
        ``counter_examples``. In a cell, commas separate keywords, and line breaks or ``|`` separate
        examples. None takes the themes that ``y`` names, or with no ``y`` drafts them from the
        texts.
    pretrained : bool, str or path, default=True
        True uses a small language model, which is downloaded once. Or name another, or its folder.
        False goes by the spelling of words, and needs more keywords, examples or judgements.
    language : str or list of str, default="english"
        The language of the texts. Any but English takes a multilingual model.
    random_state : int, RandomState or None, default=None
        It settles the part of :meth:`to_review` that is chance. The coding does not depend on it.
    n_jobs : int or None, default=None
        The number of threads that run the model.
    dtype : float32, float64 or None, default=None
        The type of the output of :meth:`transform`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_themes,)
        The names of the themes, in the order of the columns of every output.
    themes_ : DataFrame
        The themes in use, as a table that can be edited and given as ``themes``.

    Examples
    --------
    >>> from dgtext import ThemeCoder
    >>> texts = ["Rude staff and slow wifi", "The wifi kept dropping", "We came in May"]
    >>> ThemeCoder(["Staff", "Wifi"], pretrained=False).fit(texts).predict(texts)
    array([[1, 1],
           [0, 1],
           [0, 0]])
    """

    def __init__(
        self,
        themes: Any = None,
        *,
        pretrained: bool | FilePath = True,
        language: str | Sequence[str] = "english",
        random_state: Seed = None,
        n_jobs: int | None = None,
        dtype: OutputType = None,
    ) -> None:
        self.themes = themes
        self.pretrained = pretrained
        self.language = language
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.dtype = dtype

    def fit(self, X: Texts, y: Any = None, *, passages: Any = None) -> Self:
        """Learn what the themes mean in these texts, and from what people have judged.

        Give all the texts, judged or not. To learn from more judgements, call it again with all of
        them. The texts are not encoded twice.

        Parameters
        ----------
        X : iterable of str
            The texts.
        y : table, list or None, default=None
            A column for each theme that was judged, with yes or 1, no or 0, or an empty cell for
            "not judged". Or, for each text, a list of its themes' names or None. If ``X`` and ``y``
            are from pandas, they are paired by index, and ``y`` may have only the judged rows.
        passages : table or None, default=None
            Judgements of single passages, in the columns ``passage``, ``theme`` and ``judgement``.
            Add that last column, with yes or no, to some rows of :meth:`mentions`.
        """
        seed, texts = draw_seed(self.random_state), check_texts(X, self._name)
        self._check_not_empty(texts)
        listed = None if self.themes is None and y is None else listed_themes(self.themes, y)
        reader = self._new_reader(texts)
        table = reader.read(texts, self.n_jobs)
        if not (themes := listed or draft_themes(table, reader)):
            raise ValueError("These texts have no subject that recurs. Give a list of themes.")
        names = [theme.name for theme in themes]
        cells = judged_cells(y, names, X, len(texts))
        cells[~table.is_written] = np.nan
        singles, single_cells = judged_singly(themes, judged_passages(passages, names))
        of_singles = CodedTexts(reader.read_whole(singles, self.n_jobs), single_cells)
        model = fit_themes(themes, CodedTexts(table, cells), [of_singles], reader)

        self._reader, self._model, self.classes_ = reader, model, np.array(names, object)
        probabilities = table.by_text(model.of_passages(table))
        probabilities[~np.isnan(model.judged(table))] = np.nan
        has_words = table.by_text(table.has_words)
        n_answers = count_near(table.by_text(model.at_first(table)), cells)
        n_answers += count_near(model.at_first(of_singles.table), single_cells)
        self._doubts = Doubts.of(table.text_digests, has_words, probabilities, seed, n_answers)
        return self

    @property
    def themes_(self) -> pd.DataFrame:
        """The themes in use, as a table."""
        self._check_fitted("classes_")
        return pd.DataFrame(self._model.themes)

    def predict(self, X: Texts) -> np.ndarray:
        """Return a table of texts by themes, with 1 where a text has a theme and 0 elsewhere."""
        return (self.predict_proba(X) > 0.5).astype(int)

    def predict_proba(self, X: Texts) -> np.ndarray:
        """Return how likely each text is to have each theme. A judged cell is 1 or 0.

        These rank the texts well, but their sum is no count. For that, use :meth:`audit`.
        """
        table = self._read(X)
        return table.by_text(self._model.of_passages(table))

    def mentions(self, X: Texts) -> pd.DataFrame:
        """Return the passages behind the decisions of :meth:`predict`.

        Returns
        -------
        DataFrame
            A row for each theme of each passage: ``row``, which is the text's position in ``X``,
            and ``passage``, ``theme`` and ``probability``.
        """
        table = self._read(X)
        probabilities = self._model.of_passages(table)
        passages, themes = np.nonzero(probabilities > 0.5)
        columns = {
            "row": table.rows[passages],
            "passage": np.array(table.passages, object)[passages],
            "theme": self.classes_[themes],
            "probability": probabilities[passages, themes],
        }
        return pd.DataFrame(columns)

    def to_review(self, n: int = 20) -> np.ndarray:
        """Return the positions of the ``n`` fitted texts that are most worth judging next.

        About six near the boundary of each new theme come first, since those fix its count. They
        are fewer if fewer are left. They are no random sample, so do not audit with them.
        """
        self._check_fitted("classes_")
        check_integer(n, "n", 0)
        return self._doubts.most_doubtful(n)

    def audit(self, X: Texts, y: Any) -> pd.DataFrame:
        """Check the coding on a random sample, and correct each theme's share for its errors.

        Parameters
        ----------
        X : iterable of str
            All the texts whose shares you want. Blank ones are not counted.
        y : table or list
            As in :meth:`fit`. It is judged on a random sample of ``X``, and empty elsewhere.

        Returns
        -------
        DataFrame
            A row for each theme, by name. ``precision`` is the share of the coder's yeses that are
            right, and ``recall`` the share of the person's that it found. ``share`` is the
            corrected share of all texts, and ``low`` and ``high`` bound its 95% interval.
            ``predicted`` is the share before the correction. It stands, and ``corrected`` is False,
            if the sample has too few texts of the theme to tell better. ``sample`` counts the
            checked texts. Of those, the coder found ``n_predicted`` and the person ``n_true``, and
            both found ``n_right``.

            If the coder has learned from checked texts, it is tested as it was without them.
        """
        table = self._read(X)
        checked = judged_cells(y, [*self.classes_], X, len(table.texts))
        checked[~(written := table.is_written)] = np.nan
        if np.isnan(checked).all():
            raise ValueError("y has no judgement. Code a random sample of the texts, such as 200.")
        probabilities, learned = self.predict_proba(table.texts), self._model.judged(table)
        retest = self._retest(table, ~np.isnan(checked).all(axis=1))
        themes = zip(probabilities[written].T, learned[written].T, checked[written].T, strict=True)
        rows = [
            audited(*columns, retest and retest.of(written, i)) for i, columns in enumerate(themes)
        ]
        return pd.DataFrame(rows, index=pd.Index(self.classes_, name="theme"))

    def score(self, X: Texts, y: Any, sample_weight: Any = None) -> float:
        """Return the mean F1 of the themes, on the cells of ``y`` that were judged."""
        is_given = self.predict(X) == 1
        cells = judged_cells(y, [*self.classes_], X, len(is_given))
        weights = np.ones(len(cells)) if sample_weight is None else np.asarray(sample_weight)
        right = weights @ (is_given & (cells == 1))
        either = weights @ (is_given & ~np.isnan(cells)) + weights @ (cells == 1)
        return (
            float(np.mean(2 * right[either > 0] / either[either > 0])) if either.any() else np.nan
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _retest(self, table: PassageTable, is_sampled: np.ndarray) -> Retest | None:
        """Return None if the coder has learned nothing from the sampled texts."""
        model = self._model
        sampled = np.r_[
            table.text_digests[is_sampled], table.passage_digests[is_sampled[table.rows]]
        ]
        if not np.isin(sampled, model.standing.digests).any():
            return None
        every = np.r_[table.text_digests, table.passage_digests]
        models = (model.untold(withheld, table, self._reader) for withheld in (sampled, every))
        return Retest(*(table.by_text(one.of_passages(table)) for one in models))
