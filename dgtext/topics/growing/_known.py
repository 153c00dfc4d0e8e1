"""The rows of a batch that a map has already, as when a month is given twice.

Equal texts alone do not show that, since many people give the same short answer. A row is known if
it stands in a run of rows that the map has too, or if far more long texts recur than by chance.
"""

import re
import warnings
from collections import Counter, defaultdict, deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_PARAGRAPH_GAP = re.compile(r"\r?\n\r?\n")
_RUN = 20  # Rows.
_BY_CHANCE = 1e-4  # A run counts if it is this unlikely to stand anywhere in two unrelated files.
_LONG = 30  # Characters. Two people may well give one shorter answer that nobody else gives.
_MANY_TIMES = 5


def known_rows(earlier: list[str], batch: list[str]) -> np.ndarray:
    """Tell which rows of a batch are among the ``earlier`` ones, each of which counts once."""
    numbers: dict[str, int] = {}
    old, new = (
        np.array([numbers.setdefault(_key(text), len(numbers)) for text in texts], int)
        for texts in (earlier, batch)
    )
    is_long = np.array([len(text) >= _LONG for text in numbers], bool)
    in_old_run, in_new_run = _shared_runs(old, new)
    in_any_order = _given_again(old[~in_old_run], new[~in_new_run], is_long)
    return _marked(new, in_new_run, np.r_[old[in_old_run], in_any_order])


def earlier_rows(earlier: list[str], known: list[str]) -> list[int]:
    """Find each of some ``known`` rows among the earlier ones. Copies are taken in their order."""
    free = defaultdict[str, deque[int]](deque)
    for row, text in enumerate(earlier):
        free[_key(text)].append(row)
    return [free[_key(text)].popleft() for text in known]


def warn_of_known_rows(n_rows: int, n_new: int) -> None:
    """Say how many rows of a batch are left out, if any is."""
    if n_new < n_rows:
        known = f"{n_rows - n_new:,} of {n_rows:,} texts were on the map already"
        warnings.warn(f"{known}, and are not added again.", stacklevel=3)


def _key(text: str) -> str:
    """Neither its spacing nor the order of its answers makes a row another."""
    return " ".join(sorted(" ".join(part.split()) for part in _PARAGRAPH_GAP.split(text)))


def _shared_runs(old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mark, on each side, the rows of the runs that both have. Each text is given as a number."""
    if min(len(old), len(new)) < _RUN:
        return np.zeros(len(old), bool), np.zeros(len(new), bool)
    surprises = -np.log(np.bincount(np.r_[old, new]) / (len(old) + len(new)))
    least = np.log(len(old) * len(new) / _BY_CHANCE)
    rng = np.random.default_rng(0)
    codes, factors = (rng.integers(2**64, size=n, dtype=np.uint64) for n in (len(surprises), _RUN))

    def hashes(rows: np.ndarray) -> np.ndarray:
        return sliding_window_view(codes[rows], _RUN) @ factors

    def in_run(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        is_telling = sliding_window_view(surprises[rows], _RUN).sum(axis=1) >= least
        starts = is_telling & np.isin(hashes(rows), hashes(others))
        return np.convolve(starts, np.ones(_RUN)) > 0

    return in_run(old, new), in_run(new, old)


def _given_again(old: np.ndarray, new: np.ndarray, is_long: np.ndarray) -> np.ndarray:
    """Return the old rows that the batch holds, in whatever order.

    A long text that one row alone has is a witness. Any other row goes with the witnesses round it.
    """
    counts = np.bincount(old, minlength=len(is_long))
    witnesses = np.flatnonzero(is_long[old] & (counts[old] == 1))
    is_met = np.isin(old[witnesses], new)
    # The texts that two old rows have tell how often a witness recurs by chance (Good and Turing).
    by_chance = (2 * np.sum(is_long & (counts == 2)) + 0.1) * len(new) / max(len(old), 1)
    if not is_met.any() or (is_met.sum() < _MANY_TIMES * by_chance and not _are_all(is_met)):
        return old[:0]
    rows = np.arange(len(old))
    before = (np.searchsorted(witnesses, rows, "right") - 1).clip(0)
    after = np.searchsorted(witnesses, rows).clip(max=len(witnesses) - 1)
    return old[is_met[before] & is_met[after]]


def _are_all(is_met: np.ndarray) -> bool:
    return len(is_met) >= 2 * _MANY_TIMES and bool(is_met.all())


def _marked(new: np.ndarray, in_run: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Mark a row of the batch for each ``known`` one. Of copies, those amid known rows go first."""
    left, is_known = Counter(known.tolist()), np.zeros(len(new), bool)
    if left:
        around = np.convolve(np.isin(new, known), np.ones(_RUN))[_RUN // 2 :][: len(new)]
        for row in np.lexsort((-around, ~in_run)):
            is_known[row] = left[new[row]] > 0
            left[new[row]] -= 1
    return is_known
