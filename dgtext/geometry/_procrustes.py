"""Rigid motions that bring realizations as near as possible to their anchors."""

import numpy as np


def place(points: np.ndarray, anchors: np.ndarray) -> np.ndarray:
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
