"""The themes or the topics that findings are about, and the texts that mention each."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from dgtext._core._validation import check_option
from dgtext.coding._seeds import COMPLAINT, NEUTRAL, OPINIONS, PRAISE, REQUEST
from dgtext.findings._results import MapResults
from dgtext.text.languages._word_lists import FIRST_PERSON

ANY = -1  # In the place of an opinion's number.
OPINION_NAMES = np.array([*OPINIONS, "any"], object)  # By number.
_SURE = 0.7
# The least share of passages with a sure opinion. News has many that only sound like one.
_LEAST_SURE, _LEAST_IF_FORMAL = 0.1, 0.4
_FORMAL_LENGTH, _FORMAL_PERSONAL = 15, 0.2  # Formal passages are long, and seldom say "I".
_LOOKED_AT = 2000


class Subjects(NamedTuple):
    """All themes, or all topics, but those that are set aside."""

    kind: str  # "theme" or "topic".
    numbers: np.ndarray
    names: np.ndarray
    mentions: sp.csr_array  # A row for each, with a 1 for each text that mentions it.
    has_answer: np.ndarray  # For each text. One that has none takes no part in any comparison.
    opinions: np.ndarray  # For each, the opinion that a mention must have, or ANY.

    @classmethod
    def of(cls, results: MapResults, by: str) -> Self:
        """Gather the groups of the kind ``by``."""
        check_option(by, "by", ("theme", "topic"))
        if by == "theme":
            return cls.of_themes(results, [ANY])
        numbers, names = np.flatnonzero(~results.is_aside), np.array(results.topic_names, object)
        mentions = results.sheet.mentions(results.sheet.topics, len(names) - 1)[numbers]
        opinions = np.full(len(numbers), ANY)
        return cls(by, numbers, names[numbers], mentions, results.has_answer, opinions)

    @classmethod
    def of_themes(cls, results: MapResults, opinions: Sequence[int]) -> Self:
        """Gather each theme once for each of some opinions."""
        themes = np.flatnonzero(~results.theme_is_aside)
        marks = [results.texts_of_opinions[opinion][themes] for opinion in opinions]
        numbers, names = np.tile(themes, len(opinions)), np.array(results.theme_names, object)
        mentions, each = sp.vstack(marks, "csr"), np.repeat(opinions, len(themes))
        return cls("theme", numbers, names[numbers], mentions, results.has_answer, each)

    def some(self, chosen: np.ndarray) -> Self:
        """Return some of the groups."""
        return self._replace(
            numbers=self.numbers[chosen],
            names=self.names[chosen],
            mentions=self.mentions[chosen],
            opinions=self.opinions[chosen],
        )

    def table(self, **columns: object) -> pd.DataFrame:
        """Return a row for each group, by its number: its name, its opinion and some columns."""
        heads = {"name": self.names, "opinion": OPINION_NAMES[self.opinions]}
        table = pd.DataFrame(heads | columns, pd.Index(self.numbers, name=self.kind))
        return table.astype(dict.fromkeys(heads, object))


def opinion_number(name: str) -> int:
    """Return the number of one of ``OPINION_NAMES``."""
    return OPINIONS.index(name) if name in OPINIONS else ANY


def counted_opinions(results: MapResults) -> list[int]:
    """Return the opinions that a report counts. It is none for texts with few, such as news."""
    passages, (opinions, sureness, *_) = results.passages, results.coding
    written = np.flatnonzero(results.has_answer[results.passages.rows])
    if not len(written):
        return []
    is_sure = (sureness[written] > _SURE) & (opinions[written] != NEUTRAL)
    some = [
        passages.wordings[i].lower().split() for i in written[:: 1 + len(written) // _LOOKED_AT]
    ]
    is_formal = np.median([*map(len, some)]) >= _FORMAL_LENGTH
    is_formal &= np.mean([not FIRST_PERSON.isdisjoint(words) for words in some]) < _FORMAL_PERSONAL
    has_many = is_sure.mean() >= (_LEAST_IF_FORMAL if is_formal else _LEAST_SURE)
    return [COMPLAINT, PRAISE, REQUEST] if has_many else []


def scoring_opinions(counted: Sequence[int]) -> list[int]:
    """Return the opinions that a score is fitted on. Without any, mentions take their place."""
    return [COMPLAINT, PRAISE] if counted else [ANY]
