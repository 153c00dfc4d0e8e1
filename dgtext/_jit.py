"""The one way in which dgtext compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets loops vectorise. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}


def kernel(function: F) -> F:
    """Compile ``function`` at its first call, and keep the machine code on disk.

    numba's cache does not notice an edit to a callee in another file, so a kernel calls
    only kernels of its own file.
    """
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # No writable folder anywhere: compile in each process.
        return numba.njit(**_OPTIONS)(function)
