"""The labelled problem: classes are vertices on a sphere, and a text is pulled to its own.

With z a text's sum over its size, u = z / sqrt(1 + |z|^2) is its direction, shortened while z
is small. The loss is a weighted mean over the labelled texts of:

- for classes, the cross-entropy of softmax(S u . v) over the vertices v;
- for several labels, that of sigmoid(S u . v + b), summed over the vertices;
- for a number y in standard units, (S u + b - y)^2 / 2, on one axis.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse as sp

from dgtext._core._targets import Target
from dgtext.geometry._point_sets import main_axes, unit_rows
from dgtext.geometry._step_rules import MEMORY, adam_step, bias_corrections

_SHARPNESS, _BY_CLASSES = 3.0, 1.8  # S is the first, plus the second times log(classes).
_SEVERAL, _NUMBERS = 0.8, 2.0  # For several labels S is this share of that, and for numbers this.
_BIAS_STEP = 0.5  # Of Newton's.
_TURN, _MOMENTUM = 0.12, 0.9  # Of Adam's steps for the vertices.
_CELLS = 2**17  # Of texts by classes at one time, which then stay in a core's cache.

Classes: TypeAlias = tuple[list[Any], np.ndarray]  # The labels, and their vertices.


class Vertices(NamedTuple):
    """A point for each class, and which of them the solver may move."""

    classes: list[Any]
    points: np.ndarray
    free: np.ndarray


def axes_needed(kind: str, n_classes: int) -> int:
    """Count the axes in which all vertices can be at equal distances, than which none is better."""
    return {"continuous": 1, "multiclass": n_classes - 1, "multilabel": n_classes}[kind]


def first_vertices(
    target: Target,
    texts: Callable[[], sp.csr_array],
    n_components: int,
    earlier: Classes | None,
    rng: np.random.Generator,
) -> Vertices:
    """Place the classes so that those whose ``texts`` are alike are near.

    They span as few axes as they need. ``earlier`` classes keep their points, present or not.
    """
    if target.kind == "continuous":
        return Vertices([], np.ones((1, 1), np.float32), np.zeros(1, bool))
    old_classes, old_points = earlier or ([], np.empty((0, 0)))
    old = {label: row for row, label in enumerate(old_classes)}
    present = set(target.classes)
    classes = target.classes + [label for label in old if label not in present]
    n, needed = len(classes), axes_needed(target.kind, len(classes))
    n_axes = min(n_components, needed)
    if n_axes == needed:
        points = np.eye(n) if n_axes == n else main_axes(np.eye(n) - 1 / n, n_axes)
    else:
        points = _by_likeness(target, texts(), n, n_axes)
        points = points + 1e-3 * rng.standard_normal(points.shape)  # Twins must be able to part.
    points, free = unit_rows(points), np.full(n, n_axes < needed or bool(old))
    if held := [row for row, label in enumerate(classes) if label in old]:
        points = _turned_onto(points, held, old_points[[old[classes[row]] for row in held]])
        free[held] = False
    return Vertices(classes, points.astype(np.float32), free)


def _by_likeness(target: Target, texts: sp.csr_array, n_classes: int, n_axes: int) -> np.ndarray:
    """Return points for the classes, by classical scaling of the cosines of their texts' sums."""
    centres = sp.csr_array(target.members.T * target.weights) @ texts
    products = np.pad((centres @ centres.T).toarray(), (0, n_classes - centres.shape[0]))
    lengths = np.sqrt(products.diagonal()).clip(1e-30)
    cosines = products / lengths / lengths[:, None]
    cosines -= cosines.mean(axis=0)
    return main_axes(cosines - cosines.mean(axis=1, keepdims=True), n_axes)


def _turned_onto(points: np.ndarray, rows: list[int], earlier: np.ndarray) -> np.ndarray:
    """Rotate all points so that ``rows`` come near their ``earlier`` points, and pin those."""
    earlier = np.pad(earlier, [(0, 0), (0, points.shape[1] - earlier.shape[1])])
    left, _, right = np.linalg.svd(points[rows].T @ earlier)
    points = points @ left @ right
    points[rows] = earlier
    return points


class Loss:
    """Gives the gradient by the texts' sums. Each call also moves the biases and free vertices."""

    def __init__(self, target: Target, vertices: Vertices, sizes: np.ndarray) -> None:
        self.kind, n = target.kind, max(len(target.classes), 1)
        self.points, self.free = vertices.points[:n], vertices.free[:n]
        self.shares = (target.weights / target.weights.sum()).astype(np.float32)
        self.scales = (1 / sizes.clip(1e-9)).astype(np.float32)
        rows = max(_CELLS // n, 256)
        self.blocks = [slice(start, start + rows) for start in range(0, len(sizes), rows)]
        self.biases = np.zeros((n, 1), np.float32)
        if self.kind == "continuous":
            self.sharpness = _NUMBERS
            numbers = standard_numbers(target)
            self.goals: list[Any] = [numbers[None, rows] for rows in self.blocks]
        else:
            self.sharpness = _SHARPNESS + _BY_CLASSES * float(np.log(n))
            self.goals = [target.members[rows].T.nonzero() for rows in self.blocks]
        if self.kind == "multilabel":
            self.sharpness *= _SEVERAL
            common = (self.shares @ target.members).clip(1e-4, 1 - 1e-4)
            self.biases[:, 0] = np.log(common / (1 - common))
        self.momentum, self.variance, self.step = np.zeros_like(self.points), np.zeros((n, 1)), 0

    def __call__(self, sums: np.ndarray) -> np.ndarray:
        gradient, turns = np.empty(sums.shape[::-1], np.float32), np.zeros_like(self.points)
        slopes, curvatures = np.zeros(len(turns)), np.full(len(turns), 1e-4)
        for rows, goals in zip(self.blocks, self.goals, strict=True):
            z = np.multiply(sums[rows].T, self.scales[rows], order="C")  # A column a text.
            shrink = 1 / np.sqrt(1 + np.einsum("ij,ij->j", z, z))
            u, shares = z * shrink, self.shares[rows]
            errors = np.dot(self.sharpness * self.points, u)
            if self.kind == "multiclass":  # No score is far from 0, so none overflows.
                np.exp(errors, out=errors)
                errors *= 1 / errors.sum(axis=0)
                errors[goals] -= 1
            elif self.kind == "multilabel":
                errors = 1 / (1 + np.exp(-self.biases - errors))
                curvatures += (errors - errors**2) @ shares
                errors[goals] -= 1
                slopes += errors @ shares
            else:
                errors += self.biases - goals
                slopes, curvatures = slopes + errors @ shares, curvatures + shares.sum()
            pulls = np.dot(self.sharpness * self.points.T, errors)
            pulls -= u * np.einsum("ij,ij->j", u, pulls)
            gradient[:, rows] = pulls * (shrink * self.scales[rows] * shares)
            if self.free.any():
                turns += errors @ (u * shares).T
        self.biases[:, 0] -= _BIAS_STEP * (slopes / curvatures).clip(-1, 1)
        if self.free.any():
            self._turn(turns)
        return gradient.T

    def _turn(self, gradient: np.ndarray) -> None:
        """Move the free vertices along the sphere, by a step of Adam."""
        gradient -= self.points * np.sum(gradient * self.points, axis=1, keepdims=True)
        squares = np.sum(gradient**2, axis=1, keepdims=True)
        self.step += 1
        self.momentum = _MOMENTUM * self.momentum + (1 - _MOMENTUM) * gradient
        self.variance = MEMORY * self.variance + (1 - MEMORY) * squares
        corrections = bias_corrections(_TURN, self.step, _MOMENTUM)
        moved = unit_rows(self.points - adam_step(self.momentum, self.variance, *corrections, 1e-9))
        self.points[self.free] = moved[self.free]


def standard_numbers(target: Target) -> np.ndarray:
    """Return the numbers in standard units."""
    numbers = target.numbers * (target.weights > 0)
    numbers = numbers / (np.abs(numbers).max() or 1)  # The squares of huge ones would overflow.
    numbers -= np.average(numbers, weights=target.weights)
    deviation = np.sqrt(np.average(numbers**2, weights=target.weights))
    return (numbers * (target.weights > 0) / (deviation or 1)).astype(np.float32)
