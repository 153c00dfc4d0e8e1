"""The one way in which dgtext compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F, **options: Any) -> F:
    """Compile ``function`` at its first call, and keep the machine code on disk.

    numba's cache does not notice an edit to a callee in another file, so a kernel calls
    only kernels of its own file.

    Arithmetic is kept in the order written, which costs the SDP half its speed. With
    ``fastmath``, rounding differs between CPUs, and between fresh and cached code that calls
    other kernels. A solver turns that into another solution, and a saved pipeline's output
    would change.
    """
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No writable folder anywhere: compile in each process.
        return numba.njit(**options)(function)
