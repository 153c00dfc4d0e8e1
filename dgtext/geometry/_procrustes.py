"""Rigid motions that bring realizations as near as possible to their anchors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import orthogonal_procrustes

_STACK = 2**13  # Numbers in one stack of clouds. Larger arrays come fresh from the system.


class Anchors(NamedTuple):
    """Sample ``i`` has the anchors ``points[rows[starts[i] + j]]``, for each of its vertices j."""

    points: np.ndarray
    rows: np.ndarray
    starts: np.ndarray


def place(
    clouds: Sequence[np.ndarray], samples: Sequence[Sequence[int]], anchors: Anchors | None
) -> list[np.ndarray]:
    """Move each cloud onto the anchors of each of its ``samples``; list the results in one row."""
    placed = [cloud for cloud, sharing in zip(clouds, samples, strict=True) for _ in sharing]
    if anchors is None:
        return placed
    starts = anchors.starts[[sample for sharing in samples for sample in sharing]]
    sizes = np.array([len(cloud) for cloud in placed])
    for size in np.unique(sizes[sizes > 0]).tolist():  # Clouds of one size are moved together.
        members, step = np.flatnonzero(sizes == size), _STACK // anchors.points[:size].size + 1
        for part in np.split(members, range(step, len(members), step)):
            targets = anchors.points[anchors.rows[starts[part, None] + np.arange(size)]]
            moved = _procrustes(np.array([placed[i] for i in part.tolist()]), targets)
            for i, cloud in zip(part.tolist(), moved, strict=True):
                placed[i] = cloud
    return placed


def moved(points: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Apply the rigid motion that brings ``source`` nearest to ``target``."""
    here, there = source.mean(axis=0), target.mean(axis=0)
    return (points - here) @ orthogonal_procrustes(source - here, target - there)[0] + there


def _procrustes(points: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """Rotate, reflect and shift each cloud of a stack, shaped (n_clouds, n_points, K).

    This is orthogonal Procrustes with translation. No distance within a cloud changes.
    """
    centres = anchors.mean(axis=1, keepdims=True)
    points = points - points.mean(axis=1, keepdims=True)
    if points.shape[1] < points.shape[2]:
        # Few points span few dimensions: work in those, and the SVD is a small one.
        points = np.asarray(np.linalg.qr(points.mT, mode="r")).mT
    left, _, right = np.linalg.svd(points.mT @ (anchors - centres), full_matrices=False)
    return points @ (left @ right) + centres
