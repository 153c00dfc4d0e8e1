r"""The quartic of Liberti 2020, Eq. 4, with a ridge term, minimised by L-BFGS.

    f(x) = sum over edges uv of (|x_u - x_v|^2 - d_uv^2)^2  +  ridge * |x|^2

Along any line f is a polynomial of degree four, so the line search is exact and costs one
pass over the edges. With ``ridge > 0`` this is the elastic SDP in factored form.
"""

from typing import NamedTuple

import numpy as np

from dgtext._core._jit import helper, kernel
from dgtext._core._lanes import broadcast, fetch, store
from dgtext._core.working._interrupts import stop_flag
from dgtext.geometry._step_rules import add_multiple, dot, two_loop
from dgtext.geometry.liberti._graph import PackedGraphs

_MEMORY = 4
_MAX_ITER = 10_000
_PATIENCE = 10  # Stop when this many iterations gain less than
_PROGRESS = 1e-5  # this share of the objective.
_FLOOR = 1e-5  # Below this objective, progress is judged in absolute terms.


class Minimum(NamedTuple):
    """Where the descent ended: rows of points, and one value of the rest per graph."""

    points: np.ndarray
    objective: np.ndarray
    mde: np.ndarray
    lde: np.ndarray
    converged: np.ndarray


def minimize(
    batch: PackedGraphs,
    start: np.ndarray,
    *,
    ridge: float = 0.0,
    residual: float = 0.0,
) -> Minimum:
    """Descend from ``start`` on every graph of the batch, in the batch's units.

    A graph has converged when the root mean square of its residuals is below ``residual``,
    or when its objective has stopped falling.
    """
    points = np.array(start, dtype=float, order="C")
    stats = _minimize_all(*batch[:4], points, float(ridge), float(residual), stop_flag())
    return Minimum(points, stats[:, 0], stats[:, 1], stats[:, 2], stats[:, 3] > 0)


@kernel
def _minimize_all(
    vertex_ends: np.ndarray,
    edge_ends: np.ndarray,
    edges: np.ndarray,
    distances: np.ndarray,
    points: np.ndarray,
    ridge: float,
    residual: float,
    stop: np.ndarray,
) -> np.ndarray:
    stats = np.zeros((len(vertex_ends) - 1, 4))
    for g in range(len(stats)):
        x = points[vertex_ends[g] : vertex_ends[g + 1]]
        pairs = edges[edge_ends[g] : edge_ends[g + 1]]
        d = distances[edge_ends[g] : edge_ends[g + 1]]
        _center(x)
        stats[g, 3] = _lbfgs(x, pairs, d, ridge, len(d) * residual**2, stop)
        _center(x)
        for e in range(len(d)):
            squared = 0.0
            for k in range(x.shape[1]):
                squared += (x[pairs[e, 0], k] - x[pairs[e, 1], k]) ** 2
            error = abs(np.sqrt(squared) - d[e])
            stats[g, 0] += (squared - d[e] ** 2) ** 2
            stats[g, 1] += error / len(d)
            stats[g, 2] = max(stats[g, 2], error)
    return stats


@helper
def _lbfgs(
    points: np.ndarray,
    edges: np.ndarray,
    distances: np.ndarray,
    ridge: float,
    target: float,
    stop: np.ndarray,
) -> bool:
    n, width = points.shape
    size = n * width
    x = points.reshape(size)
    work = np.zeros((4 + 2 * _MEMORY, size))
    gradient, old_gradient, direction, scale = work[0], work[1], work[2], work[3]
    steps, changes = work[4 : 4 + _MEMORY], work[4 + _MEMORY :]
    rho, alpha = np.zeros(_MEMORY), np.zeros(_MEMORY)

    # Precondition by each vertex's stiffness: a document's frequent words are far stiffer.
    residuals = np.empty(len(distances))
    stiffness = np.full(n, 0.1)
    for e in range(len(distances)):
        u, v = edges[e, 0], edges[e, 1]
        stiffness[u] += distances[e] ** 2 + 0.1
        stiffness[v] += distances[e] ** 2 + 0.1
        residuals[e] = -(distances[e] ** 2)
        for k in range(width):
            residuals[e] += (points[u, k] - points[v, k]) ** 2
    for i in range(n):
        for k in range(width):
            scale[i * width + k] = 1.0 / stiffness[i]

    slopes, curves = np.empty(len(distances)), np.empty(len(distances))
    value = _evaluate(x, width, edges, residuals, ridge, gradient)
    checkpoint, gamma, stored = value, 1.0, 0
    for iteration in range(1, _MAX_ITER + 1):
        if value <= target or stop[0]:
            return True
        two_loop(gradient, steps, changes, rho, alpha, stored, gamma, scale, direction)
        t = _line_search(x, direction, width, edges, residuals, ridge, slopes, curves)
        if t == 0.0:
            return True
        for e in range(len(residuals)):
            residuals[e] += t * (slopes[e] + t * curves[e])
        add_multiple(x, t, direction)
        gradient, old_gradient = old_gradient, gradient
        value = _evaluate(x, width, edges, residuals, ridge, gradient)

        h = stored % _MEMORY
        step, change = steps[h], changes[h]
        for i in range(size):
            step[i] = t * direction[i]
            change[i] = gradient[i] - old_gradient[i]
            direction[i] = change[i] * scale[i]
        curvature, norm = dot(step, change), dot(change, direction)
        if not curvature > 0.0:  # After an exact line search, only rounding does this.
            return True
        rho[h], gamma, stored = 1.0 / curvature, curvature / norm, stored + 1

        if iteration % _PATIENCE == 0:
            if checkpoint - value <= _PROGRESS * (value + _FLOOR):
                return True
            checkpoint = value
    return value <= target


@helper
def _evaluate(
    x: np.ndarray,
    width: int,
    edges: np.ndarray,
    residuals: np.ndarray,
    ridge: float,
    gradient: np.ndarray,
) -> float:
    """Return f, and write its gradient."""
    value = ridge * dot(x, x) if ridge > 0.0 else 0.0
    for i in range(len(x)):
        gradient[i] = 2.0 * ridge * x[i]
    w = np.uint64(width)  # Unsigned indices spare numba's test for negative ones.
    whole = width - width % 8
    for e in range(len(residuals)):
        u, v = edges[e, 0] * w, edges[e, 1] * w
        value += residuals[e] * residuals[e]
        pull = 4.0 * residuals[e]
        for j in range(0, whole, 8):
            here, there = np.int64(u) + j, np.int64(v) + j
            forces = broadcast(pull) * (fetch(x, here) - fetch(x, there))
            store(gradient, here, fetch(gradient, here) + forces)
            store(gradient, there, fetch(gradient, there) - forces)
        for k in range(np.uint64(whole), w):
            force = pull * (x[u + k] - x[v + k])
            gradient[u + k] += force
            gradient[v + k] -= force
    return value


@helper
def _line_search(
    x: np.ndarray,
    p: np.ndarray,
    width: int,
    edges: np.ndarray,
    residuals: np.ndarray,
    ridge: float,
    slopes: np.ndarray,
    curves: np.ndarray,
) -> float:
    """Return a t that minimises f(x + t p), or 0 if p does not descend.

    Edge e's residual there is ``residuals[e] + t * slopes[e] + t**2 * curves[e]``.
    """
    w = np.uint64(width)
    for e in range(len(residuals)):
        u, v = edges[e, 0] * w, edges[e, 1] * w
        b, c = 0.0, 0.0
        for k in range(w):
            move = p[u + k] - p[v + k]
            b += move * (x[u + k] - x[v + k])
            c += move * move
        slopes[e], curves[e] = 2.0 * b, c
    # The derivative of f in t is c0 + c1 t + c2 t^2 + c3 t^3.
    c0, c1, c2, c3 = 0.0, 0.0, 0.0, 0.0
    if ridge > 0.0:
        c0, c1 = 2.0 * ridge * dot(x, p), 2.0 * ridge * dot(p, p)
    for e in range(len(residuals)):
        r, b, c = residuals[e], slopes[e], curves[e]
        c0 += 2.0 * r * b
        c1 += 2.0 * b * b + 4.0 * r * c
        c2 += 6.0 * b * c
        c3 += 4.0 * c * c
    if not c0 < 0.0:
        return 0.0
    # Newton's method, kept inside a bracket of the sign change.
    low, high, t = 0.0, np.inf, -c0 / c1 if c1 > 0.0 else 1.0
    for _ in range(200):
        slope = c0 + t * (c1 + t * (c2 + t * c3))
        rose = t * (c0 + t * (c1 / 2.0 + t * (c2 / 3.0 + t * c3 / 4.0))) > 0.0
        if abs(slope) <= -1e-4 * c0 and not rose:
            return t
        if slope < 0.0 and not rose:
            low = t
        else:
            high = t
        t -= slope / (c1 + t * (2.0 * c2 + t * 3.0 * c3))
        if not low < t < high:
            t = 2.0 * low if high == np.inf else 0.5 * (low + high)
    return low


@helper
def _center(x: np.ndarray) -> None:
    for k in range(x.shape[1]):
        mean = 0.0
        for i in range(len(x)):
            mean += x[i, k] / len(x)
        for i in range(len(x)):
            x[i, k] -= mean
