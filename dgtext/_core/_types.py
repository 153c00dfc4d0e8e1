"""Names for the kinds of data that cross the public API."""

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

if TYPE_CHECKING:
    import pandas as pd
    import scipy.sparse as sp

Texts: TypeAlias = Iterable[str | None]
TokenLists: TypeAlias = Iterable[Iterable[str]]
Clouds: TypeAlias = Iterable[ArrayLike]
Labels: TypeAlias = ArrayLike | Iterable[object] | None
Seed: TypeAlias = int | np.random.RandomState | None
StopWords: TypeAlias = str | Collection[str] | None
OutputType: TypeAlias = DTypeLike | None
Stemmer: TypeAlias = str | Callable[[str], str] | None
Tokenizer: TypeAlias = Callable[[str], Iterable[str]] | None

Ragged: TypeAlias = "np.ndarray | pd.Series"  # One object a sample.
Matrix: TypeAlias = "np.ndarray | sp.csr_matrix"
Table: TypeAlias = "Matrix | pd.DataFrame"  # Or polars' frame, if set_output asks for it.
