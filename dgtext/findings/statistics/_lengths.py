"""Two groups of texts, compared at equal length. A longer text has more of every theme."""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp
from scipy import stats

_LEAST_RATIO, _BY_CHANCE = 1.15, 0.01  # Lengths differ if by so much, and that seldom by chance.
_MOST_BANDS, _BAND_TEXTS = 40, 15
_LEAST_OVERLAP = 0.1  # Of the weight that the comparison would have if the lengths were alike.
_ALARM = 0.05  # For all the differences together that are tested again.


class EqualLength(NamedTuple):
    """For each row of ``mentions``, its shares of both groups among texts of one length."""

    before: np.ndarray
    after: np.ndarray
    chances: np.ndarray

    def remains(self, is_clear: np.ndarray, changes: np.ndarray) -> np.ndarray:
        """Tell which clear ``changes`` are still clear, and go the same way.

        Where nothing can be compared, nothing speaks against them.
        """
        if np.isnan(self.chances).all():
            return is_clear
        level = _ALARM / max(int(is_clear.sum()), 1)
        return is_clear & (self.chances < level) & ((self.after - self.before) * changes > 0)


class LengthGap(NamedTuple):
    """Two groups, of which one writes more than the other."""

    lengths: np.ndarray  # In words.
    is_after: np.ndarray

    @classmethod
    def of(cls, lengths: np.ndarray, is_after: np.ndarray) -> Self | None:
        """Return None if the groups' texts are about equally long."""
        gap, sides = cls(lengths, is_after), (lengths[~is_after], lengths[is_after])
        if not all(map(len, sides)) or len({*gap.medians}) == 1:
            return None
        shorter, longer = sorted(np.log1p(side).mean() for side in sides)
        is_large = longer - shorter >= np.log(_LEAST_RATIO)
        return gap if is_large and stats.mannwhitneyu(*sides).pvalue < _BY_CHANCE else None

    @property
    def medians(self) -> tuple[float, float]:
        """The median length before, and after."""
        before, after = (np.median(self.lengths[self.is_after == side]) for side in (0, 1))
        return float(before), float(after)

    def at_equal_length(self, mentions: sp.csr_array) -> EqualLength:
        """Compare within bands of length, by the weights and the test of Mantel and Haenszel.

        The shares are NaN if hardly any texts of the two groups are equally long.
        """
        bands = self._bands()
        sizes = np.array([bands @ (self.is_after == side).astype(int) for side in (0, 1)])
        is_shared = sizes.min(axis=0) > 0
        bands, (n_before, n_after) = bands[is_shared], sizes[:, is_shared]
        n_texts = n_before + n_after
        weights = n_before * n_after / n_texts
        if weights.sum() < _LEAST_OVERLAP * len(self.lengths) * self.is_after.var():
            return EqualLength(*np.full((3, mentions.shape[0]), np.nan))
        totals = (mentions @ bands.T).toarray()
        counts = (mentions.multiply(self.is_after) @ bands.T).toarray()
        before, after = (totals - counts) / n_before @ weights, counts / n_after @ weights
        variance = totals / n_texts * (n_texts - totals) / (n_texts - 1) @ weights
        excess = (np.abs(after - before) - 0.5).clip(0)
        chances = 2 * stats.norm.sf(excess / np.sqrt(variance.clip(1e-12)))
        return EqualLength(before / weights.sum(), after / weights.sum(), chances)

    def _bands(self) -> sp.csr_array:
        """Return a row for each band of lengths, with a 1 for each of its texts."""
        n_texts = len(self.lengths)
        width = max(_BAND_TEXTS, n_texts // _MOST_BANDS)
        bands = np.searchsorted(np.sort(self.lengths), self.lengths) // width
        return sp.csr_array((np.ones(n_texts, int), (bands, np.arange(n_texts))))
