"""What the texts show of a score: its level, who wrote, and whether a level is a code."""

from typing import NamedTuple, Self

import numpy as np
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from dgtext.coding._seeds import COMPLAINT, PRAISE
from dgtext.findings._results import MapResults, Subjects, counted_opinions, scoring_opinions
from dgtext.findings.statistics._chance import LEAST_TEXTS
from dgtext.io.values._scales import are_ratings, has_both_ends
from dgtext.io.values._typed_columns import TypedColumn

_BY_CHANCE = 0.01
_LEAST_LEVELS = 4  # Of a scale, beside its codes.
_MOST_CODES = 3
_SLIGHTLY = 0.03  # As a correlation.
_CLEAR_LEAD = 2.0  # Standard errors.
_SHORT_SCALE, _LONG_SCALE, _AT_THE_TOP, _NEVER = 5, 10, 0.05, 1e-9
_LOOKED_AT, _FOLDS, _PENALTY = 10_000, 4, 5.0


class WriterGap(NamedTuple):
    """A figure of those who wrote something, and that of those who gave only a score."""

    writers: float
    others: float


def level_gap(scores: np.ndarray, has_answer: np.ndarray) -> WriterGap | None:
    """Return both groups' mean scores, if they differ beyond chance."""
    groups = [scores[(has_answer == wrote) & ~np.isnan(scores)] for wrote in (True, False)]
    if not _differs_from_zero(groups, [1, -1]):
        return None
    return WriterGap(*(group.mean() for group in groups))


def change_gap(
    scores: np.ndarray, has_answer: np.ndarray, is_after: np.ndarray
) -> WriterGap | None:
    """Return how far both groups' mean scores have moved, if that differs beyond chance."""
    groups = [
        scores[(has_answer == wrote) & (is_after == side) & ~np.isnan(scores)]
        for wrote in (True, False)
        for side in (False, True)
    ]
    if not _differs_from_zero(groups, [-1, 1, 1, -1]):
        return None
    return WriterGap(groups[1].mean() - groups[0].mean(), groups[3].mean() - groups[2].mean())


def has_two_scales(scores: np.ndarray, times: np.ndarray) -> bool:
    """Tell whether scores out of 5 have given way to scores out of 10, or the other way round."""
    is_high = scores > _SHORT_SCALE
    if not (_LONG_SCALE - 1 <= scores.max(initial=0) <= _LONG_SCALE and scores.min() >= 0):
        return False
    for is_apart in (times < times[is_high].min(), times > times[is_high].max()):
        # A scale that ends at 5 has many fives. On the longer one, some would have been more.
        has_ceiling = np.sum(scores[is_apart] == _SHORT_SCALE) > _AT_THE_TOP * is_apart.sum()
        if has_ceiling and (1 - is_high[~is_apart].mean()) ** is_apart.sum() < _NEVER:
            return True
    return False


def _differs_from_zero(groups: list[np.ndarray], signs: list[int]) -> bool:
    """Test a sum of the groups' means, each with its sign."""
    if min(map(len, groups)) < LEAST_TEXTS:
        return False
    total = np.dot(signs, [group.mean() for group in groups])
    return bool(abs(total) > max(_error_of_sum(groups) * stats.norm.isf(_BY_CHANCE / 2), 1e-9))


def _error_of_sum(groups: list[np.ndarray]) -> float:
    """A small group may agree by chance, so none is taken to vary less than all do."""
    pooled = np.concatenate([group - group.mean() for group in groups]).var()
    return float(np.sqrt(sum(max(group.var(), pooled) / len(group) for group in groups)))


def levels_like_codes(results: MapResults, score: TypedColumn) -> list[float]:
    """List the levels at an end of a scale whose texts do not go on where the others lead.

    People who chose 6 for "don't know" are not happier than those who chose 5. They are like all.
    """
    scored = np.flatnonzero(~np.isnan(score.values) & results.has_answer)
    scored = scored[:: 1 + len(scored) // _LOOKED_AT]
    values, levels = score.values[scored], np.unique(score.values[~np.isnan(score.values)])
    if not are_ratings(levels.tolist()):
        return []
    ends = [levels[:1]] * int(levels[0] == 0) + [levels[-n:] for n in range(1, _MOST_CODES + 1)]
    ends = [
        end
        for end in ends
        if len(np.setdiff1d(values, end)) >= _LEAST_LEVELS
        and np.isin(values, end).sum() >= LEAST_TEXTS
        and {*score.levels.values()}.isdisjoint(end.tolist())
    ]
    signs = _signs_of_mood(results, scored) if ends else np.empty(0)
    tested = [_End.of(end, values, signs) for end in ends]
    for end in tested:
        # Few scales end in 6, 8 or 9. Beyond a usual end, it is the texts that must show a level.
        if _is_beyond_a_usual_end(end.levels, levels.tolist()) and end.lead < _CLEAR_LEAD:
            return end.levels
    tested = [end for end in tested if not _cuts_a_usual_scale(end.levels, levels.tolist())]
    # Without a true level the others may fit a little better too, so the fewest codes are taken.
    enough = max([end.fit for end in tested], default=0) - _SLIGHTLY
    best = next((end for end in tested if end.fit >= enough), None)
    is_clear = best and min(best.lag, best.trend) > stats.norm.isf(_BY_CHANCE)
    return best.levels if best and is_clear else []


class _End(NamedTuple):
    """Some levels at an end of a scale. But for ``fit``, the figures are in standard errors."""

    levels: list[float]
    fit: float  # The correlation between the other levels and their texts.
    trend: float  # How clear that correlation is.
    lag: float  # How far their texts fall behind those of the last level before them.
    lead: float  # How far their texts are ahead of all the others.

    @classmethod
    def of(cls, levels: np.ndarray, values: np.ndarray, signs: np.ndarray) -> Self:
        """Judge each text by the score that the other levels' texts would give it."""
        is_beyond = np.isin(values, levels)
        way, rest = (1 if levels[-1] >= values.max() else -1), values[~is_beyond]
        model = Ridge(_PENALTY)
        folds = KFold(_FOLDS, shuffle=True, random_state=0)
        of_rest = way * cross_val_predict(model, signs[~is_beyond], rest, cv=folds)
        own = way * model.fit(signs[~is_beyond], rest).predict(signs[is_beyond])
        of_last = of_rest[way * rest == (way * rest).max()]
        fit = float(np.corrcoef(of_rest, way * rest)[0, 1]) if np.ptp(of_rest) else 0.0
        trend = fit * np.sqrt(len(rest))
        return cls(levels.tolist(), fit, trend, _excess(of_last, own), _excess(own, of_rest))


def _signs_of_mood(results: MapResults, rows: np.ndarray) -> np.ndarray:
    """Describe some texts: by their themes' complaints and praise, and by their whole mood."""
    (opinions, sureness, *_), owners = results.coding, results.passages.rows
    signs = (opinions == PRAISE).astype(int) - (opinions == COMPLAINT)
    moods = np.bincount(owners, signs * np.nan_to_num(sureness)) / np.bincount(owners)
    marks = Subjects.of_themes(results, scoring_opinions(counted_opinions(results))).mentions
    return np.c_[moods[rows], marks[:, rows].T.toarray()]


def _excess(first: np.ndarray, second: np.ndarray) -> float:
    """Return by how many standard errors the first mean is the higher."""
    error = _error_of_sum([first, second])
    return float((first.mean() - second.mean()) / max(error, 1e-9))


def _cuts_a_usual_scale(end: list[float], levels: list[float]) -> bool:
    """Tell whether codes would begin with 5, which is the top of far more scales than 4 is."""
    return len(end) > 1 and has_both_ends([min(levels), end[0]])


def _is_beyond_a_usual_end(end: list[float], levels: list[float]) -> bool:
    rest = [level for level in levels if level not in end]
    return min(rest) == 1 and has_both_ends(rest) and not has_both_ends(levels)
