"""Operations on a set of points: directions, principal axes, rigid motions and sampling."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import orthogonal_procrustes


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. A zero row stays zero."""
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-30)[:, None]


def main_axes(covariance: np.ndarray, count: int) -> np.ndarray:
    """Return the ``count`` leading eigenvectors as columns, each with a fixed sign."""
    axes = np.linalg.eigh(covariance)[1][:, ::-1][:, :count]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])


def moved(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Apply the rigid motion that brings ``source`` nearest to ``target``."""
    here, there = source.mean(axis=0), target.mean(axis=0)
    return (points - here) @ orthogonal_procrustes(source - here, target - there)[0] + there


def procrustes(points: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """Rotate, reflect and shift ``points`` onto their ``anchors``. No distance changes."""
    centre = anchors.mean(axis=0)
    points = points - points.mean(axis=0)
    if len(points) < points.shape[1]:
        # Few points span few dimensions: work in those, and the SVD is a small one.
        points = np.asarray(np.linalg.qr(points.T, mode="r")).T
    left, _, right = np.linalg.svd(points.T @ (anchors - centre), full_matrices=False)
    return points @ (left @ right) + centre


def farthest_first(
    distances_from: Callable[[int], np.ndarray], first: int, count: int
) -> list[int]:
    """Choose ``count`` points, each as far as it can be from those before it.

    ``distances_from(i)`` returns the distance from point ``i`` to every point. It is called once
    for each chosen point but the last.
    """
    chosen, gaps = [first], np.array(np.inf)
    while len(chosen) < count:
        gaps = np.minimum(gaps, distances_from(chosen[-1]))
        gaps[chosen[-1]] = -np.inf
        chosen.append(int(gaps.argmax()))
    return chosen
