"""Rigid motions that bring one cloud as near as possible to another."""

import numpy as np
from scipy.linalg import orthogonal_procrustes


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
