"""What every dgtext transformer shares: scikit-learn's conventions, on ragged data."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from dgtext._core import _limits
from dgtext._core._samples import object_array
from dgtext._core._saved import Saved
from dgtext._core._types import Labels, Matrix, OutputType, Ragged, Table
from dgtext._core._validation import check_dtype, check_option


class Step(TransformerMixin, Saved, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A transformer whose samples are texts, token lists, graphs or clouds.

    scikit-learn's own wrapping of output takes only dense tables, so ``set_output`` is
    handled here.
    """

    _takes_text: ClassVar[bool] = False
    _output: str | None = None

    def __init_subclass__(cls, **kwargs: object) -> None:
        super().__init_subclass__(auto_wrap_output_keys=None, **kwargs)

    def fit_transform(self, X: Iterable[Any], y: Labels = None) -> "Ragged | Table":
        """Fit on ``X``, then transform it."""
        X = list(X) if hasattr(X, "__next__") else X
        return self.fit(X, y).transform(X)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose ``"default"`` (NumPy), ``"pandas"`` (with the input's index) or ``"polars"``."""
        check_option(transform, "transform", (None, "default", "pandas", "polars"))
        if transform is not None:
            self._output = transform
        return self

    def __sklearn_clone__(self) -> Self:
        shared = self._shared_params()
        light: Any = copy.copy(self)
        vars(light).update(dict.fromkeys(shared))
        twin: Any = super(Step, light).__sklearn_clone__()
        vars(twin).update(shared)
        return twin.set_output(transform=self._output)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = True
        tags.input_tags.string = self._takes_text
        tags.transformer_tags.preserves_dtype = []
        return tags

    @property
    def _name(self) -> str:
        return type(self).__name__

    def _shared_params(self) -> dict[str, object]:
        """Return the parameters that a clone shares, where scikit-learn would copy or reset."""
        return {}

    def _container(self) -> str:
        return self._output or get_config()["transform_output"]

    def _check_fitted(self, attribute: str) -> None:
        if not hasattr(self, attribute):  # scikit-learn's check costs more than a short text.
            check_is_fitted(self, attribute)

    def _check_not_empty(self, samples: int | Sequence[object]) -> None:
        if not samples:
            raise ValueError(f"{self._name} cannot be fitted on 0 samples.")


class RaggedStep(Step):
    """A step whose output is one object per sample: tokens, a graph or a cloud."""

    _gives: ClassVar[str]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return the name of the single, ragged, output column."""
        return np.array([self._gives], dtype=object)

    def _wrap(self, samples: Sequence[object], X: object) -> Ragged:
        out = object_array(samples)
        # A Series is how the index reaches the step that builds the final table.
        if self._container() == "pandas" and index_of(X) is not None:
            return pd.Series(np.asarray(out), index=index_of(X), name=self._gives, dtype=object)
        return out


class VectorStep(Step):
    """A step whose output is a table, with one row per sample."""

    dtype: OutputType = None

    def _wrap(self, table: Matrix, X: object) -> Table:
        if self.dtype is not None:
            check_dtype(self.dtype)
            table = table.astype(self.dtype, copy=False)
        container = self._container()
        if container == "default":
            return table
        if container == "polars":
            import polars as pl

            if not isinstance(table, np.ndarray):  # polars has no sparse column.
                n_rows, width = table.shape
                _limits.check_dense(n_rows, width, "Use the default output, which stays sparse.")
                table = table.toarray()
            return pl.from_numpy(table, list(self.get_feature_names_out()), orient="row")
        labels = {"index": index_of(X), "columns": self.get_feature_names_out()}
        if isinstance(table, np.ndarray):
            return pd.DataFrame(table, copy=False, **labels)
        frame = pd.DataFrame.sparse.from_spmatrix(table, **labels)
        # Some releases of pandas read the gaps of a float table as NaN.
        return frame.fillna(0) if any(kind.fill_value for kind in frame.dtypes[:1]) else frame

    def _numbered(self, count: int) -> np.ndarray:
        return np.array([f"{self._name.lower()}{i}" for i in range(count)], dtype=object)


def index_of(X: object) -> pd.Index | None:
    """Return the index of a pandas object, or None."""
    return getattr(X, "index", None) if hasattr(X, "iloc") else None


@dataclass(repr=False, eq=False)
class _Unprinted(Mapping[str, Any]):
    """scikit-learn prints every entry of a dict parameter, which takes minutes."""

    table: dict[str, Any]

    def __getitem__(self, word: str) -> Any:
        return self.table[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.table)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<{len(self):,} words>"


def unprinted(source: object) -> object:
    """Return a parameter as it is, or a large dict as a view that prints only its size."""
    return _Unprinted(source) if isinstance(source, dict) and len(source) > 100 else source
