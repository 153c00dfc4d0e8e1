"""The one rule that gives a passage its key point, whether it was fitted or came later."""

from itertools import compress
from typing import Literal, NamedTuple, Self

import numpy as np

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.key_points._demands import Side
from dgtext.key_points._space import KeyPointSpace
from dgtext.passages._table import PassageTable, inner_products

KeyPointKind = Literal["problem", "praise"]
OPINIONS_OF_KIND: dict[KeyPointKind, tuple[int, ...]] = {
    "problem": (COMPLAINT, REQUEST),
    "praise": (PRAISE,),
}
_LEAST_SURENESS = 0.5  # A passage whose opinion is in doubt seldom makes the point.
_BLOCK = 10_000


def passages_of_kind(kind: KeyPointKind, opinions: np.ndarray, sureness: np.ndarray) -> np.ndarray:
    """Mark the passages that could have a key point of some kind."""
    return np.isin(opinions, OPINIONS_OF_KIND[kind]) & (sureness > _LEAST_SURENESS)


class KeyPointRule(NamedTuple):
    """Some key points of one kind. Each has one or more centres, and perhaps a side."""

    kind: KeyPointKind
    space: KeyPointSpace
    centres: np.ndarray
    numbers: np.ndarray  # The key point of each centre.
    sides: list[Side | None]  # Of each centre.
    least_cosine: float

    def below(self, count: int) -> Self:
        """Keep only the key points whose numbers are under ``count``."""
        is_kept = self.numbers < count
        sides = [*compress(self.sides, is_kept)]
        return self._replace(
            centres=self.centres[is_kept], numbers=self.numbers[is_kept], sides=sides
        )

    def read(self, table: PassageTable, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the key point, or -1, of the passages at some positions, and their cosines."""
        numbers, closeness = np.full(len(at), -1), np.zeros(len(at), np.float32)
        for start in range(0, len(at), _BLOCK):
            some = slice(start, start + _BLOCK)
            cosines = inner_products(self.space.rows(table, at[some]), self.centres)
            is_near = cosines > self.least_cosine
            for row, centre in zip(*np.nonzero(is_near), strict=True):
                if side := self.sides[centre]:
                    is_near[row, centre] = side.admits(table.spelled[at[start + row]])
            cosines *= is_near
            numbers[some] = np.where(is_near.any(axis=1), self.numbers[cosines.argmax(axis=1)], -1)
            closeness[some] = cosines.max(axis=1)
        return numbers, closeness
