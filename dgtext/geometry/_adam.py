"""The rule of Adam (Kingma and Ba 2015), for Python and for kernels.

Each solver keeps the running mean and variance of its gradient in the loop that computes that
gradient, and takes its step from here.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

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
