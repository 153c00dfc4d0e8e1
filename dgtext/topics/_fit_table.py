"""The units of a fit as one table. Every step names a unit by its position in it."""

from collections import Counter
from typing import NamedTuple, Self

import numpy as np

from dgtext.passages.preparing._copies import originals_of
from dgtext.passages.preparing._preparer import PreparedUnits

_LEAST_ASIDE = 3  # Fewer units make no group, and are mapped as any others.


class FitTable(NamedTuple):
    """Each column has an entry for each unit. Topics are sought among the originals alone."""

    contents: np.ndarray
    asides: np.ndarray  # The name of the group in which it is set aside, or "".
    originals: np.ndarray  # The position of the first of its copies, or -1 if it is set aside.
    model_rows: np.ndarray  # Its row of the topic model, or -1 if it has no vector.

    @classmethod
    def of(
        cls,
        units: PreparedUnits,
        n_topics: int | None,
        stop_words: frozenset[str],
        has_vectors: bool,
    ) -> Self:
        """Find the copies. With the user's vectors, the neighbour graph finds them later."""
        contents, asides = np.array(units.contents, object), _asides(units, n_topics)
        kept, originals = np.flatnonzero(asides == ""), np.full(len(contents), -1)
        originals[kept] = kept if has_vectors else kept[originals_of([*contents[kept]], stop_words)]
        return cls(contents, asides, originals, np.full(len(contents), -1))

    @property
    def copies(self) -> np.ndarray:
        """The number of units that each stands for. That is 0 for all but the originals."""
        return np.bincount(self.originals[self.originals >= 0], minlength=len(self.originals))

    @property
    def aside_names(self) -> list[str]:
        """The names of the groups that are set aside."""
        return [*dict.fromkeys(filter(None, self.asides))]

    def with_model_rows(self, positions: np.ndarray, rows: np.ndarray) -> Self:
        """Give the originals at some positions, and their copies, a row of the topic model."""
        of_originals = np.full(len(self.originals) + 1, -1)
        of_originals[positions] = rows
        return self._replace(model_rows=of_originals[self.originals])

    def from_model(self, values: np.ndarray, blank: object) -> np.ndarray:
        """Turn a value for each row of the topic model into a column."""
        return np.append(values, np.array(blank, values.dtype))[self.model_rows]


def _asides(units: PreparedUnits, n_topics: int | None) -> np.ndarray:
    """Return each unit's group. None is set aside, if that would leave no topic."""
    sizes = Counter(units.asides)
    names = {name for name, size in sizes.items() if name and size >= _LEAST_ASIDE}
    pairs = zip(units.contents, units.asides, strict=True)
    has_rest = any(content.strip() and aside not in names for content, aside in pairs)
    if not has_rest or len(names) >= (n_topics or np.inf):
        names = set()
    return np.array([aside if aside in names else "" for aside in units.asides], object)
