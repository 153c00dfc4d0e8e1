"""Two rules that turn gradients into a step: Adam (Kingma and Ba 2015), and L-BFGS.

An Adam solver keeps the running mean and variance of its gradient, and takes its step from here.
Two solvers step along the directions of L-BFGS: ``liberti/_quartic.py`` and
``unfolding/_stress.py``. docs/contributing.md says why they stay apart.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from dgtext._core._jit import helper, kernel
from dgtext._core._lanes import add_to_first, broadcast, fetch, store, total

MEMORY = 0.99  # How much of the running variance is kept at each step.


@register_jitable
def bias_corrections(rate: float, step: float, momentum: float) -> tuple[float, float]:
    """Return the rate, and the factor of the variance, for a step that is counted from 1.

    The running averages start from zero, so the first steps must be scaled up.
    """
    return rate / (1 - momentum**step), 1 / (1 - MEMORY**step)


@register_jitable
def adam_step(mean: Any, variance: Any, rate: Any, correction: Any, epsilon: Any) -> Any:
    """Return how far to move, given the running averages and the :func:`bias_corrections`."""
    return rate * mean / (np.sqrt(variance * correction) + epsilon)


@kernel
def turn(
    x: np.ndarray,
    old_x: np.ndarray,
    gradient: np.ndarray,
    old_gradient: np.ndarray,
    scale: np.ndarray,
    history: np.ndarray,
    state: np.ndarray,
    direction: np.ndarray,
) -> float:
    """Record the last step of any objective, write the next direction, and return its slope.

    ``state`` holds the number of steps stored, gamma, and each step's rho.
    """
    stored, steps, changes, rho = int(state[0]), history[0], history[1], state[2:]
    step, change = steps[stored % len(rho)], changes[stored % len(rho)]
    for i in range(len(x)):
        step[i], change[i] = x[i] - old_x[i], gradient[i] - old_gradient[i]
        direction[i] = change[i] * scale[i]
    curvature = dot(step, change)
    if curvature > 0.0:
        rho[stored % len(rho)], state[1] = 1.0 / curvature, curvature / dot(change, direction)
        stored += 1
    else:
        stored = 0
    state[0] = stored
    alpha = np.empty(len(rho))
    two_loop(gradient, steps, changes, rho, alpha, stored, state[1], scale, direction)
    return dot(gradient, direction)


@helper
def two_loop(
    gradient: np.ndarray,
    steps: np.ndarray,
    changes: np.ndarray,
    rho: np.ndarray,
    alpha: np.ndarray,
    stored: int,
    gamma: float,
    scale: np.ndarray,
    direction: np.ndarray,
) -> None:
    """Write the ``direction``, by Nocedal's two-loop recursion over the ``stored`` steps."""
    for i in range(len(direction)):
        direction[i] = -gradient[i]
    oldest = max(0, stored - len(rho))
    for age in range(stored - 1, oldest - 1, -1):
        h = age % len(rho)
        alpha[h] = rho[h] * dot(steps[h], direction)
        add_multiple(direction, -alpha[h], changes[h])
    for i in range(len(direction)):
        direction[i] *= gamma * scale[i]
    for age in range(oldest, stored):
        h = age % len(rho)
        add_multiple(direction, alpha[h] - rho[h] * dot(changes[h], direction), steps[h])


@helper
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Return the dot product. Eight running sums spare each addition the wait for the last."""
    sums, whole = broadcast(0.0), len(a) - len(a) % 8
    for i in range(0, whole, 8):
        sums = sums + fetch(a, i) * fetch(b, i)
    for i in range(whole, len(a)):
        sums = add_to_first(sums, a[i] * b[i])
    return total(sums)


@helper
def add_multiple(a: np.ndarray, factor: float, b: np.ndarray) -> None:
    """Add ``factor`` times ``b`` to ``a``."""
    whole = len(a) - len(a) % 8
    for i in range(0, whole, 8):
        store(a, i, fetch(a, i) + broadcast(factor) * fetch(b, i))
    for i in range(whole, len(a)):
        a[i] += factor * b[i]
