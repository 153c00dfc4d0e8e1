"""The key points of some passages, found as topics are: as the peaks of their density.

Only the passages near to a peak's centre count under it, so most have no key point.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from dgtext.geometry._point_sets import unit_rows
from dgtext.key_points._demands import ABSENT, AGAINST, Side, sides_among, tells_of_absence
from dgtext.key_points._privacy import Privacy, brands_in
from dgtext.key_points._rule import KeyPointKind, KeyPointRule
from dgtext.key_points._space import KeyPointSpace, SettingWords
from dgtext.key_points._wording import Worder, tidied
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable, inner_products
from dgtext.topics._topic_model import neighbour_graph
from dgtext.topics.finding._finding import density_peaks
from dgtext.topics.finding._membership import centres_of, without_gaps

_LEAST_TEXTS, _LEAST_IF_LATER = 3, 8
# Chosen on the training part of Banking77. A passage needs this cosine with a key point's centre.
_LEAST_COSINE, _LEAST_BY_SPELLING = 0.635, 0.7
_ALIKE, _ALIKE_IN_WORDS, _RELATED = 0.72, 0.6, 0.35  # Cosines between two centres.
_PULL = 0.5  # The weight of a wording's vector, beside the mean of its key point's.
_LEAST_FIRMNESS = 0.675  # The mean of a key point's cosines, each times its relative sureness.
_STEPS = 3
_FEW = 600  # Distinct passages. Fewer have too few peaks, and are joined by average linkage.
_TO_A_TOPIC = 50  # Passages. So many topics are asked for that nearly every peak is kept.
_LINKED = 0.55  # As a distance of cosines.
_MOST_PASSAGES = 8000  # Key points are sought in a sample of so many.


class FoundKeyPoint(NamedTuple):
    """A key point's sentence, and whether that is a bare verdict."""

    wording: str
    is_verdict: bool


class _Group(NamedTuple):
    """Some passages, by their positions among those that are searched."""

    peaks: list[np.ndarray]  # The members of each peak that was merged in it.
    wording: int
    side: Side | None

    @property
    def members(self) -> np.ndarray:
        return np.concatenate(self.peaks)


class KeyPointFinder:
    """Finds key points among a table's passages. ``sureness`` is that of their opinions."""

    def __init__(
        self, table: PassageTable, sureness: np.ndarray, reader: PassageReader, n_jobs: int | None
    ) -> None:
        self._table, self._sureness, self._n_jobs = table, sureness, n_jobs
        self._least_cosine = _LEAST_COSINE if reader.model else _LEAST_BY_SPELLING
        # With no model, a passage's sureness only counts its cues, and says little of its group.
        self._least_firmness = _LEAST_FIRMNESS if reader.model else 0
        self._setting = SettingWords.of(table, reader.languages)
        privacy = Privacy(table.texts, reader, brands_in(table, reader))
        self._worder = Worder(table, sureness, self._setting, privacy)

    def find(
        self, kind: KeyPointKind, is_open: np.ndarray, earlier: Sequence[KeyPointRule] = ()
    ) -> tuple[list[FoundKeyPoint], KeyPointRule] | None:
        """Find key points among the open passages, unlike those of the ``earlier`` rules.

        They are numbered from 0, the largest first.
        """
        table, at = self._table, self._sample(is_open)
        if len(at) < (least := _LEAST_IF_LATER if earlier else _LEAST_TEXTS):
            return None
        space = earlier[0].space if earlier else KeyPointSpace.of(table, at, self._setting)
        rows = space.rows(table, at)
        known = np.vstack([rows[:0], *(rule.centres for rule in earlier)])
        peaks = [peak for peak in self._peaks(rows) if _is_unlike(rows[peak], known)]
        groups = [group for peak in peaks for group in self._groups(peak, at, rows)]
        if not groups:
            return None
        groups = self._merged(sorted(groups, key=lambda group: -len(group.members)), at, rows)
        sizes = self._firm_sizes(self._rule(kind, space, groups, rows), at)
        groups = [groups[i] for i in np.argsort(-sizes, kind="stable") if sizes[i] >= least]
        found = [
            FoundKeyPoint(tidied(table.spelled[i]), self._worder.is_verdict(i))
            for i in (at[group.wording] for group in groups)
        ]
        return (found, self._rule(kind, space, groups, rows)) if groups else None

    def rule_for(self, kind: KeyPointKind, numbers: np.ndarray) -> KeyPointRule:
        """Learn a rule again from the key point, or -1, that each passage is known to have."""
        table, at = self._table, np.flatnonzero(numbers >= 0)
        space = KeyPointSpace.of(table, at, self._setting)
        known, labels = np.unique(numbers[at], return_inverse=True)
        sides = (sides_among([table.spelled[i] for i in at[numbers[at] == one]]) for one in known)
        only_sides = [own[0] if len(own) == 1 else None for own in sides]
        centres = centres_of(space.rows(table, at), labels)
        return KeyPointRule(kind, space, centres, known, only_sides, self._least_cosine)

    def _firm_sizes(self, rule: KeyPointRule, at: np.ndarray) -> np.ndarray:
        """Count the texts of each key point, but give 0 for one that is only a subject.

        Its passages barely reach its centre, and their opinions are in more doubt than most.
        """
        numbers, closeness = rule.read(self._table, at)
        firmness = closeness * self._sureness[at] / self._sureness[at].mean()
        sizes = np.zeros(rule.numbers.max() + 1, int)
        for number in np.unique(numbers[numbers >= 0]):
            if firmness[is_own := numbers == number].mean() >= self._least_firmness:
                sizes[number] = len({*self._table.rows[at[is_own]]})
        return sizes

    def _sample(self, is_taken: np.ndarray) -> np.ndarray:
        """Take passages by their digests, so that the order of the texts makes no difference."""
        table, at = self._table, np.flatnonzero(is_taken & self._table.has_words)
        keys = table.text_digests[table.rows[at]] ^ (table.passage_digests[at] >> 1)
        return at[np.argsort(keys, kind="stable")[:_MOST_PASSAGES]]

    def _peaks(self, rows: np.ndarray) -> list[np.ndarray]:
        """Return the members of each peak."""
        labels = _rough_labels(rows, self._n_jobs)
        for _ in range(_STEPS):
            if (is_held := labels >= 0).any():
                centres = centres_of(rows[is_held], without_gaps(labels[is_held]))
                labels = self._nearest(rows, centres)
        return [np.flatnonzero(labels == peak) for peak in np.unique(labels[labels >= 0])]

    def _nearest(self, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """Give each row its nearest centre, or -1 if that is far or has too few rows."""
        cosines = inner_products(rows, centres)
        labels = np.where(cosines.max(axis=1) > self._least_cosine, cosines.argmax(axis=1), -1)
        return np.where(np.bincount(labels + 1)[labels + 1] >= _LEAST_TEXTS, labels, -1)

    def _groups(self, peak: np.ndarray, at: np.ndarray, rows: np.ndarray) -> list[_Group]:
        """Word a peak, or each of its two sides. One with no passage to word it is dropped."""
        groups, passages = [], [self._table.spelled[i] for i in at[peak]]
        sides: Sequence[Side | None] = sides_among(passages)
        for side in sides or [None]:
            members = peak[[*map(side.admits, passages)]] if side else peak
            if (best := self._worder.best(at[members], rows[members])) is not None:
                is_absent = tells_of_absence(self._table.spelled[at[members[best]]])
                groups.append(_Group([members], members[best], ABSENT if is_absent else side))
        return groups

    def _merged(self, groups: list[_Group], at: np.ndarray, rows: np.ndarray) -> list[_Group]:
        """Put each group into the first that says the same, and word the whole again."""
        centres = unit_rows(np.array([rows[group.members].mean(axis=0) for group in groups]))
        cosines, parts = inner_products(centres, centres), dict[int, list[_Group]]()
        for i, group in enumerate(groups):
            same = (j for j in parts if self._are_one(groups[j], group, cosines[i, j], at))
            parts.setdefault(next(same, i), []).append(group)
        merged = []
        for first, *others in parts.values():
            whole = first._replace(peaks=[group.members for group in (first, *others)])
            members = whole.members
            best = self._worder.best(at[members], rows[members]) if others else None
            merged.append(whole if best is None else whole._replace(wording=members[best]))
        return merged

    def _are_one(self, first: _Group, second: _Group, cosine: float, at: np.ndarray) -> bool:
        """The less alike two groups are, the more their words must agree for them to be one."""
        if cosine < _RELATED or _are_opposed(first.side, second.side):
            return False
        worder, wordings = self._worder, at[[first.wording, second.wording]]
        if cosine > _ALIKE or worder.make_one_demand(*wordings):
            return True
        if len({(worder.negates(i), worder.is_verdict(i)) for i in wordings}) > 1:
            return False
        if cosine < _ALIKE_IN_WORDS:  # Among many passages, one more word is often another issue.
            return len(at) < _FEW and worder.are_nested(*wordings)
        return worder.is_said_by(wordings[1], at[first.members])

    def _rule(
        self, kind: KeyPointKind, space: KeyPointSpace, groups: list[_Group], rows: np.ndarray
    ) -> KeyPointRule:
        """Draw each peak's centre towards its wording, which its passages must support."""
        numbers = np.repeat(np.arange(len(groups)), [len(group.peaks) for group in groups])
        means = np.array([rows[peak].mean(axis=0) for group in groups for peak in group.peaks])
        centres = unit_rows(unit_rows(means) + _PULL * rows[[groups[i].wording for i in numbers]])
        sides = [groups[i].side for i in numbers]
        return KeyPointRule(kind, space, centres, numbers, sides, self._least_cosine)


def _rough_labels(rows: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """Give every row a peak."""
    graph = neighbour_graph(rows, n_jobs)
    neighbours = graph.neighbours
    if len(neighbours) >= _FEW:
        return density_peaks(graph, len(neighbours) // _TO_A_TOPIC, n_jobs).labels[neighbours.owner]
    if len(neighbours) < 2:
        return np.zeros(len(rows), int)
    tree = linkage(neighbours.rows, "average", "cosine")
    return fcluster(tree, _LINKED, "distance")[neighbours.owner] - 1


def _is_unlike(rows: np.ndarray, centres: np.ndarray) -> bool:
    """The passages that a key point has just missed are no new one."""
    centre = unit_rows(rows.mean(axis=0)[None])
    return bool(inner_products(centre, centres).max(initial=0) < _ALIKE_IN_WORDS)


def _are_opposed(first: Side | None, second: Side | None) -> bool:
    """A side that is insisted on merges with nothing but itself. A refusal is a wish for less."""
    if first and second and AGAINST in (first, second):
        return first.wants_more or second.wants_more
    if any(side and side.is_insisted_on for side in (first, second)):
        return first != second
    return bool(first and second and first == second._replace(wants_more=not second.wants_more))
