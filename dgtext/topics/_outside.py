"""The topics that lie outside the layout: each text with many copies, and each group set aside."""

import textwrap
from collections import Counter
from typing import NamedTuple, Self

import numpy as np

from dgtext.topics._discs import Disc, free_discs
from dgtext.topics._fit_table import FitTable
from dgtext.topics._map import move_to_discs
from dgtext.topics._sheet import Heading
from dgtext.topics._topic_model import Reading
from dgtext.topics.naming._namer import distinct_names

_NAME_CHARACTERS = 50


class OutsideTopics(NamedTuple):
    """Their numbers follow those of the layout's topics."""

    repeats: dict[str, int]  # By the text that is repeated.
    asides: dict[str, int]  # By the group's name.
    of_units: np.ndarray  # -1 for a unit within the layout.

    @classmethod
    def of(cls, table: FitTable, repeated: np.ndarray, first: int) -> Self:
        """Number the originals at the positions ``repeated``, and then the groups set aside."""
        repeats = {table.contents[at]: topic for topic, at in enumerate(repeated, first)}
        asides = {name: i for i, name in enumerate(table.aside_names, first + len(repeated))}
        of_units = np.array([asides.get(aside, -1) for aside in table.asides])
        for topic, at in enumerate(repeated, first):
            of_units[table.originals == at] = topic
        return cls(repeats, asides, of_units)

    def headings(self, taken: list[str]) -> list[Heading]:
        """Name each, by a name that is not ``taken``."""
        names = distinct_names([*map(_opening, self.repeats), *self.asides], "Topic", taken)
        return [Heading(name, i >= len(self.repeats)) for i, name in enumerate(names)]

    def place(self, reading: Reading, contents: np.ndarray, layout: np.ndarray) -> dict[int, Disc]:
        """Move each one's units to a disc beside the layout. The commonest are most typical."""
        topics, is_outside = [*self.repeats.values(), *self.asides.values()], self.of_units >= 0
        sizes = [len({*contents[self.of_units == topic]}) for topic in topics]
        discs = dict(zip(topics, free_discs(layout, [], sizes), strict=True))
        move_to_discs(reading, self.of_units, np.ones(len(contents)), discs, [*contents])
        outside = contents[is_outside]
        counts = Counter(outside)
        reading.typical[is_outside] = [counts[content] / len(outside) for content in outside]
        reading.unusual[is_outside] = 0
        return discs


def _opening(text: str) -> str:
    words = textwrap.wrap(text[: 4 * _NAME_CHARACTERS], _NAME_CHARACTERS)
    return words[0].rstrip(".") + "\u2026" * (len(words) > 1) if words else ""
