"""OpinionClassifier: whether a text complains, praises, asks for something, or is neutral."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from dgtext._core._base import index_of
from dgtext._core._types import OutputType, Texts
from dgtext._core._validation import as_samples, check_texts
from dgtext.coding._base import PassageClassifier
from dgtext.coding._seeds import OPINIONS
from dgtext.coding.opinions._model import OpinionModel, knows_opinions
from dgtext.io._drafts import FilePath
from dgtext.io._output import cell_as_text
from dgtext.io.reading._cells import plain
from dgtext.io.values._given_columns import given_column, in_order_of, positions_of_some
from dgtext.io.values._typed_columns import NUMBERS, YES_NO
from dgtext.passages._settings import checked_question
from dgtext.passages.preparing._preparer import title_of


class OpinionClassifier(PassageClassifier):
    """Tell complaints, praise and requests from each other, and from neutral remarks.

    It needs no labels. It begins with about 2,000 model-written sentences from many trades, and
    learns the ways of your own texts from them, from their scores and from your corrections.

    Parameters
    ----------
    pretrained : bool, str or path, default=True
        True uses two small language models, which are downloaded once. Or name one, or its folder.
        False goes by words alone, and only in English.
    language : str or list of str, default="english"
        The language of the texts. Any but English takes a multilingual model.
    n_jobs : int or None, default=None
        The number of threads that run the model.
    dtype : float32, float64 or None, default=None
        The type of the output of :meth:`transform`.
    question : str or None, default=None
        What people were asked. Under "What should we improve?", "Better pay" is a request. None
        takes the name of a Series, or the title of a table's only column.

    Attributes
    ----------
    classes_ : ndarray of shape (4,)
        ``"complaint"``, ``"neutral"``, ``"praise"`` and ``"request"``.

    Examples
    --------
    >>> from dgtext import OpinionClassifier
    >>> texts = ["The queue was awful", "Lovely people", "Please open on Sundays", "I came by bus"]
    >>> OpinionClassifier(pretrained=False).fit(texts).predict(texts).tolist()
    ['complaint', 'praise', 'request', 'neutral']
    """

    def __init__(
        self,
        *,
        pretrained: bool | FilePath = True,
        language: str | Sequence[str] = "english",
        n_jobs: int | None = None,
        dtype: OutputType = None,
        question: str | None = None,
    ) -> None:
        self.pretrained = pretrained
        self.language = language
        self.n_jobs = n_jobs
        self.dtype = dtype
        self.question = question

    def fit(self, X: Texts, y: Any = None, scores: Any = None) -> Self:
        """Learn from the texts, and from their scores and known opinions if there are any.

        Parameters
        ----------
        X : iterable of str
            The texts. Whole texts teach more than their sentences do apart.
        y : list, Series or None, default=None
            Each text's opinion, or None where it is not known. To correct one passage, add it as a
            text. If ``X`` and ``y`` are from pandas, they are paired by index.
        scores : list, Series or None, default=None
            Each text's score, such as its stars, or None. A text's opinion never depends on its own
            score, so the opinions may be used to explain the scores.
        """
        texts = check_texts(X, self._name)
        self._check_not_empty(texts)
        question = checked_question(self.question) or title_of(X)
        reader = self._new_reader(texts)
        if not knows_opinions(reader):
            raise ValueError("With pretrained=False, OpinionClassifier knows only English.")
        known, stars = _known_opinions(y, X, len(texts)), _scores(scores, X, len(texts))
        table = reader.read(texts, self.n_jobs)
        known[~table.is_written], stars[~table.is_written] = -1, np.nan

        model = OpinionModel.of(table, known, stars, reader)
        questions = np.full(len(table.rows), question, object)
        model = model.with_survey(table, questions, stars, reader)
        self._model = model.with_answers(table, questions)
        self._reader = reader
        self.classes_ = np.array(OPINIONS, object)
        return self

    def predict(self, X: Texts) -> np.ndarray:
        """Return the likeliest opinion of each text. For each passage's, use :meth:`mentions`."""
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    def predict_proba(self, X: Texts) -> np.ndarray:
        """Return the probability of each of ``classes_`` for each text.

        A text is a request if any passage is, and neutral only if all are. Otherwise its passages
        vote between praise and complaint.
        """
        table = self._read(X)
        return self._model.of_texts(table)

    def score(self, X: Texts, y: Any, sample_weight: Any = None) -> float:
        """Return the share of the texts whose predicted opinion is the one in ``y``."""
        return float(super().score(X, y, sample_weight))

    def mentions(self, X: Texts) -> pd.DataFrame:
        """Return the opinion of each passage.

        Returns
        -------
        DataFrame
            A row for each passage: ``row``, which is the text's position in ``X``, and ``passage``,
            ``opinion`` and its ``probability``. The passages are those of :class:`ThemeCoder`.
        """
        table = self._read(X)
        probabilities = self._model.of_passages(table)
        columns = {
            "row": table.rows,
            "passage": np.array(table.passages, object),
            "opinion": self.classes_[probabilities.argmax(axis=1)],
            "probability": probabilities.max(axis=1),
        }
        return pd.DataFrame(columns)[table.is_written[table.rows]].reset_index(drop=True)


def _known_opinions(y: Any, X: object, n_texts: int) -> np.ndarray:
    """Return the number of each text's opinion, or -1."""
    known = np.full(n_texts, -1)
    if y is not None:
        cells = [plain(cell_as_text(cell)) for cell in as_samples(y, "y")]
        if wrong := [cell for cell in cells if cell and cell not in OPINIONS]:
            raise ValueError(
                f"y has {wrong[0]!r:.40}. An opinion is {', '.join(OPINIONS)} or empty. "
                "Pass stars or other ratings as scores."
            )
        positions = positions_of_some(index_of(X), n_texts, index_of(y), len(cells), "y")
        known[positions] = [OPINIONS.index(cell) if cell else -1 for cell in cells]
    return known


def _scores(scores: Any, X: object, n_texts: int) -> np.ndarray:
    if scores is None:
        return np.full(n_texts, np.nan)
    column = given_column(in_order_of(index_of(X), scores, "scores"), n_texts, "scores")
    if column.kind not in (NUMBERS, YES_NO) and not np.isnan(column.values).all():
        raise ValueError(f"scores must be numbers, or a scale's words; it holds {column.kind}.")
    return column.values.astype(float)
