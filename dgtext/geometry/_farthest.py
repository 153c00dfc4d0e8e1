"""Farthest-point sampling."""

from collections.abc import Callable

import numpy as np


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
