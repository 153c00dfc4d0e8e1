"""The persistent-homology dimension (Schweinhart 2021; Tulchinskii et al. 2023).

The spanning tree of n points from a set of d dimensions has a length that grows as n^(1 - 1/d).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dgtext._core.working._interrupts import check_stop
from dgtext.topology._distances import distance_matrices
from dgtext.topology._rips import tree_lengths

LEAST_POINTS = 8
_SIZES, _DRAWS = 8, 21  # Tulchinskii et al. take seven draws of each size, three times over.


def dimensions(clouds: Sequence[np.ndarray], max_points: int, seed: int) -> list[tuple[float, int]]:
    """Return each cloud's dimension and size. Too few points give 0, and an overflow NaN."""
    found = []
    for cloud in clouds:
        check_stop()
        rng = np.random.default_rng(seed)
        if len(cloud) > max_points:  # Farthest-point sampling would bias the lengths.
            cloud = np.unique(cloud, axis=0)
            cloud = cloud[rng.permutation(len(cloud))[:max_points]]
        matrices = distance_matrices([cloud], "euclidean", max_points)
        if matrices.status[0] or matrices.sizes[0] < LEAST_POINTS:
            found.append((np.nan if matrices.status[0] else 0.0, 0))
            continue
        matrix, draws = matrices.matrix(0), [*subsamples(matrices.sizes[0], rng)]
        lengths = [tree_lengths(matrix, samples).mean() for samples in draws]
        found.append((from_growth([draw.shape[1] for draw in draws], lengths), len(matrix)))
    return found


def subsamples(n: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yield, for each size, sorted draws from ``range(n)`` as rows."""
    orders = rng.permuted(np.tile(np.arange(n), (_DRAWS, 1)), axis=1)
    for size in np.unique(np.linspace(max(n // _SIZES, min(40, n // 2)), n, _SIZES).astype(int)):
        yield np.sort(orders[: 1 if size == n else None, :size], axis=1)


def from_growth(sizes: Sequence[int], lengths: Sequence[float]) -> float:
    """Return the dimension at which trees of these ``sizes`` grow to these ``lengths``.

    That is 1 / (1 - slope) on logarithmic axes, but no more than the points can span.
    """
    log_sizes, log_lengths = np.log(sizes), np.log(np.maximum(lengths, 1e-300))
    log_sizes -= log_sizes.mean()
    slope = (log_sizes * log_lengths).sum() / (log_sizes * log_sizes).sum()
    most_dimensions = sizes[-1] - 1
    return float(1 / max(1 - slope, 1 / most_dimensions))
