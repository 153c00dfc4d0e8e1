"""What all of dgtext's pictures share."""

from typing import Any

AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}  # Users' text is no formula.


def axes_or_new(ax: Any, size: tuple[float, float] | None = None) -> Any:
    """Return ``ax``, or the Axes of a new pyplot figure."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=size, layout="constrained")[1]
