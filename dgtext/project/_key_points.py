"""A project's key points: finding them, and giving each passage its own.

A later file adds rules for what the earlier ones do not hold. The rules are tried in their order,
so no later file moves a count of the key points that there were.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.coding._coding import Coding
from dgtext.key_points._finding import KeyPointFinder
from dgtext.key_points._rule import OPINIONS_OF_KIND, KeyPointRule, passages_of_kind
from dgtext.passages._passages import Passages
from dgtext.passages._table import PassageTable
from dgtext.project._codebook import Codebook, KeyPointEntry


class KeyPoints(NamedTuple):
    """Some key points, and the rules whose numbers are positions among those."""

    entries: tuple[KeyPointEntry, ...]
    rules: list[KeyPointRule]

    def with_those_in(self, passages: Passages, coding: Coding) -> Self:
        """Add the key points of those passages that have none."""
        entries, rules = [*self.entries], [*self.rules]
        if not coding.has_opinions:
            return self
        finder, at = _finder(passages, coding)
        for kind in OPINIONS_OF_KIND:
            is_open = passages_of_kind(kind, coding.opinions[at], coding.sureness[at])
            is_open &= coding.key_points[at] < 0
            if found := finder.find(kind, is_open, [rule for rule in rules if rule.kind == kind]):
                rules.append(found[1]._replace(numbers=found[1].numbers + len(entries)))
                entries += [KeyPointEntry(kind, *key_point) for key_point in found[0]]
        return type(self)(tuple(entries), rules)

    def with_rules_from(self, passages: Passages, coding: Coding, known: dict[str, int]) -> Self:
        """Learn rules that were lost, from the key point that each wording is ``known`` to have."""
        finder, at = _finder(passages, coding)
        numbers = np.array([known.get(passages.wordings[i], -1) for i in at])
        kinds = np.array([*(entry.kind for entry in self.entries), ""])[numbers]
        rules = [
            finder.rule_for(kind, np.where(kinds == kind, numbers, -1))
            for kind in OPINIONS_OF_KIND
            if kind in kinds
        ]
        return self._replace(rules=rules)


def key_point_entries(codebook: Codebook) -> pd.DataFrame:
    """Return ``MapResults.key_point_entries``."""
    rows = [
        (entry.wording, entry.kind, entry.is_verdict, not entry.sentence)
        for entry in codebook.key_points
    ]
    table = pd.DataFrame(rows, columns=["wording", "kind", "verdict", "is_quote"], dtype=object)
    is_shown = codebook.key_point_numbers[:-1] == np.arange(len(rows))
    return table[is_shown].astype({"verdict": bool, "is_quote": bool}).rename_axis("key_point")


def _finder(passages: Passages, coding: Coding) -> tuple[KeyPointFinder, np.ndarray]:
    """Return a finder for the sample of some passages, and the positions of that sample."""
    table, at, _ = next(passages.blocks())
    n_jobs = passages.vectors.running.n_jobs
    return KeyPointFinder(table, coding.sureness[at], passages.reader, n_jobs), at


def with_key_points(coding: Coding, rules: Sequence[KeyPointRule], passages: Passages) -> Coding:
    """Try some rules on each passage that has no key point yet."""
    numbers, closeness = coding.key_points.copy(), coding.closeness.copy()
    for table, at, _ in passages.blocks() if rules else ():
        of_block = numbers[at], closeness[at]
        fill_key_points(rules, table, coding.opinions[at], coding.sureness[at], *of_block)
        numbers[at], closeness[at] = of_block
    return coding._replace(key_points=numbers, closeness=closeness)


def fill_key_points(
    rules: Sequence[KeyPointRule],
    table: PassageTable,
    opinions: np.ndarray,
    sureness: np.ndarray,
    numbers: np.ndarray,
    closeness: np.ndarray,
) -> None:
    """Write in the ``numbers`` and the ``closeness`` of the passages that have no key point."""
    for rule in rules:
        at = np.flatnonzero(passages_of_kind(rule.kind, opinions, sureness) & (numbers < 0))
        numbers[at], closeness[at] = rule.read(table, at)
