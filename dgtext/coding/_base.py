"""What ThemeCoder and OpinionClassifier share. A person's judgement overrules either."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from dgtext._core._base import VectorStep
from dgtext._core._types import Labels, Table, Texts
from dgtext._core._validation import check_dtype, check_n_jobs, check_texts
from dgtext.io._drafts import FilePath
from dgtext.passages._digests import Lookup
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable


class PassageClassifier(ClassifierMixin, VectorStep):
    """A classifier of texts that decides by their passages, and needs no labels."""

    _takes_text = True
    pretrained: bool | FilePath
    language: str | Sequence[str]
    n_jobs: int | None
    classes_: np.ndarray
    _reader: PassageReader

    @abstractmethod
    def fit(self, X: Texts, y: Any = None) -> Self:
        """Learn from the texts ``X``, and from what a person has said of them in ``y``."""

    @abstractmethod
    def predict_proba(self, X: Texts) -> np.ndarray:
        """Return a row for each text, with a column for each of ``classes_``."""

    def transform(self, X: Texts) -> Table:
        """Return the probabilities, as columns for a later step."""
        return self._wrap(self.predict_proba(X), X)

    def fit_transform(self, X: Texts, y: Labels = None) -> Table:
        """Fit on the texts alone, and transform them. In a pipeline, ``y`` is the last step's."""
        return super().fit_transform(X)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return the names of the columns, which are ``classes_``."""
        self._check_fitted("classes_")
        return self.classes_.copy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags

    def _new_reader(self, texts: list[str]) -> PassageReader:
        """Check the parameters that both classifiers have."""
        check_n_jobs(self.n_jobs)
        if self.dtype is not None:
            check_dtype(self.dtype)
        return PassageReader.of(self.pretrained, self.language, texts)

    def _read(self, X: Texts) -> PassageTable:
        self._check_fitted("classes_")
        return self._reader.read(check_texts(X, self._name), self.n_jobs)


def standing_judgements(digests: np.ndarray, cells: np.ndarray) -> Lookup:
    """Keep the judged rows of a table whose cells are 1, 0 or NaN, by their texts' digests.

    Where the copies of a text were judged in both ways, most win. A tie leaves the cell open.
    """
    is_judged = ~np.isnan(cells).all(axis=1)
    known, copies = np.unique(digests[is_judged], return_inverse=True)
    leads = np.zeros((len(known), cells.shape[1]))
    np.add.at(leads, copies, np.nan_to_num(2 * cells[is_judged] - 1))
    return Lookup(known, np.where(leads == 0, np.nan, leads > 0).astype(np.float32))


def overruled(probabilities: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """Put each judged cell in the place of its probability."""
    return np.where(np.isnan(cells), probabilities, cells)
