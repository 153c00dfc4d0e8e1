"""The result of ``realize``: a tuple of five fields, of which the last is worked out late."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np

from dgtext.geometry.liberti._solve import Realization

_TRACE = Realization._fields.index("trace")


class Solution(Realization):
    """A :class:`Realization` that also has ``exact`` and ``errors``, outside its five fields.

    The relaxation of a large graph takes far longer than its points. So, unless the points needed
    it, it is solved when ``trace`` is first read: by name, by position, or by unpacking.
    """

    exact: bool
    errors: np.ndarray
    _find_trace: Callable[[], float] | None = None  # Until it has been called.

    @classmethod
    def of(
        cls,
        points: np.ndarray,
        errors: np.ndarray,
        exact: bool,
        converged: bool,
        trace: float | Callable[[], float] | None,
    ) -> Self:
        """Report on ``points``. ``trace`` may be a function that works it out."""
        mean, largest = float(errors.sum() / max(len(errors), 1)), float(errors.max(initial=0))
        solution = cls(points, mean, largest, converged, np.nan if callable(trace) else trace)
        solution.errors, solution.exact = errors, exact
        solution._find_trace = trace if callable(trace) else None
        return solution

    @property
    def trace(self) -> float | None:
        """The trace of the relaxation's solution, or None if the method has no relaxation."""
        if find_trace := self._find_trace:
            self._found_trace, self._find_trace = find_trace(), None
        return vars(self).get("_found_trace", super().__getitem__(_TRACE))

    def __iter__(self) -> Iterator[Any]:
        return (getattr(self, name) for name in self._fields)

    def __getitem__(self, where: Any) -> Any:
        if isinstance(where, slice):
            return tuple(getattr(self, name) for name in self._fields[where])
        return getattr(self, self._fields[where])

    def __add__(self, other: Any) -> Any:
        return (*self, *other) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return (*other, *self) if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        shown = {name: repr(getattr(self, name)) for name in self._fields[:_TRACE]}
        shown["trace"] = "<worked out when read>" if self._find_trace else repr(self.trace)
        shown["exact"] = repr(self.exact)
        return f"Solution({', '.join(f'{name}={value}' for name, value in shown.items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self), {"errors": self.errors, "exact": self.exact}

    def _asdict(self) -> dict[str, Any]:
        """Return the five fields and ``exact`` by name."""
        return dict(zip(self._fields, self, strict=True)) | {"exact": self.exact}

    def _replace(self, **changes: Any) -> Self:
        """Return a copy in which some fields, ``exact`` or ``errors`` have other values."""
        attributes = dict(vars(self))
        attributes |= {name: changes.pop(name) for name in ("exact", "errors") if name in changes}
        if "trace" in changes:
            attributes |= {"_find_trace": None, "_found_trace": changes["trace"]}
        stored = Realization._make(super().__iter__())
        copy = type(self)(*stored._replace(**changes))
        vars(copy).update(attributes)
        return copy

    __replace__ = _replace
