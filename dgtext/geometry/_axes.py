"""Directions and principal axes."""

import numpy as np


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. A zero row stays zero."""
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-30)[:, None]


def main_axes(covariance: np.ndarray, count: int) -> np.ndarray:
    """Return the ``count`` leading eigenvectors as columns, each with a fixed sign."""
    axes = np.linalg.eigh(covariance)[1][:, ::-1][:, :count]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(count)])
