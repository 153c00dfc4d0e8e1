"""A report: its answers in words, the tables behind its charts, and how it spells its numbers."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._changes import Baseline
from dgtext.findings._results import ANY
from dgtext.io.values._reading import NPS_NAME
from dgtext.io.values._typed_columns import YES_NO, TypedColumn

COMPLAINTS, REQUESTS, PRAISES, THEMES = "complaints", "requests", "praise", "themes"
COSTS, CATEGORY, CHANGES, TRUST = "costs", "category", "changes", "trust"
_GROUPS = {COMPLAINT: "Complaints about {}", PRAISE: "Praise for {}", REQUEST: "Requests about {}"}
_LONGEST_NAME = 24  # Characters. A score's column may be titled with a whole question.


class Subset(NamedTuple):
    """Some texts, or some passages, by their positions."""

    key: str  # It is the same for the same subset after an edit of the themes.
    label: str
    positions: np.ndarray
    is_of_passages: bool = False


class Selection(NamedTuple):
    """What a number counts: the texts with a passage that meets all of these that are given."""

    theme: int = -1
    opinion: int = ANY
    topic: int = -1
    subset: Subset | None = None


class Remark(NamedTuple):
    """One of the main things that are said within a finding."""

    wording: str
    size: int
    selection: Selection


class Finding(NamedTuple):
    """One line of an answer. ``size`` is the number of texts that its ``selection`` has."""

    heading: str  # Such as "Rising". It is empty where the answer's title says enough.
    name: str
    detail: str
    brief: str  # The name with its main figure, for a summary.
    selection: Selection | None = None
    size: int = 0
    quote: str = ""
    remarks: tuple[Remark, ...] = ()

    @property
    def line(self) -> str:
        """The finding as one sentence."""
        if self.heading:
            return f"{self.heading}: {self.name} ({self.detail})"
        return f"{self.name}: {self.detail}"

    @property
    def remarks_line(self) -> str:
        """Its remarks with their counts, or nothing."""
        listed = ", ".join(f"“{remark.wording}” ({remark.size:,})" for remark in self.remarks)
        return listed and f"Most often: {listed}"


class Answer(NamedTuple):
    """The findings on one question. If there is none, ``note`` says so."""

    key: str
    title: str
    findings: list[Finding]
    note: str = ""
    subset: Subset | None = None  # The texts that take part in it, if not all do.


class Series(NamedTuple):
    """A group's share in each period. One with too few texts has NaN."""

    name: str
    selection: Selection
    shares: np.ndarray


class Timeline(NamedTuple):
    """The shares over time of the groups that matter most."""

    periods: list[str]
    series: list[Series]
    title: str


class ScoreStyle(NamedTuple):
    """How one score is spoken of. Yes and no are the percent who say yes."""

    name: str
    noun: str  # "stars", "points" or nothing.
    factor: int
    digits: int
    better_way: int  # 1, or -1 if a higher score is worse.
    column: str

    @classmethod
    def of(cls, score: TypedColumn, better_way: int) -> Self:
        """Choose the words, and as many decimals as the score's spread calls for."""
        is_share = score.kind == YES_NO
        factor, name = 100 if is_share else 1, score.name
        noun = "stars" if "star" in name.lower().replace("start", "") else ""
        noun = "points" if is_share or name == NPS_NAME else noun
        name = name if len(name) <= _LONGEST_NAME else "score"
        spread = factor * np.nanstd(score.values) or 1
        digits = int(np.clip(1 - np.floor(np.log10(spread / 3)), 0, 6))
        return cls(
            f"yes to {name}" if is_share else name, noun, factor, digits, better_way, score.name
        )

    def level(self, value: float) -> str:
        """Spell a mean of the score."""
        spelled = f"{self.factor * value:,.{self.digits}f}".replace("-", "−")
        return spelled + "%" * (self.factor == 100)

    def figure(self, difference: float) -> str:
        """Spell a difference, with its sign."""
        return signed(self.factor * difference, self.digits)

    def amount(self, difference: float) -> str:
        """Spell a difference as in "+0.13 stars"."""
        return f"{self.figure(difference)} {self.noun}".strip()

    def between(self, low: float, high: float) -> str:
        """Spell the interval of a difference."""
        return f"between {self.figure(low)} and {self.figure(high)}"

    def in_words(self, difference: float) -> str:
        """Spell a difference as in "0.40 fewer stars", or "0.40 lower rating"."""
        size, is_less = self.figure(abs(difference)).lstrip("+"), difference < 0
        if self.noun == "stars":
            return f"{size} {'fewer' if is_less else 'more'} stars"
        way = ("more", "less") if self.factor == 100 else ("higher", "lower")
        return " ".join(filter(None, [size, self.noun, way[int(is_less)], self.name]))

    @property
    def axis(self) -> str:
        """What an axis of differences is in."""
        return f"{self.name}, in points" if self.noun == "points" else self.name


class Report(NamedTuple):
    """All that is said of some texts. The tables are those of the modules of their names."""

    n_texts: int  # That say something.
    notes: list[str]
    opinions: list[int]  # Those that it counts.
    shares: pd.DataFrame
    audit: pd.DataFrame
    style: ScoreStyle | None
    effects: pd.DataFrame | None
    baseline: Baseline | None
    changes: pd.DataFrame | None
    timeline: Timeline | None
    answers: list[Answer]
    priority: Finding | None  # What to fix first.

    def answer(self, key: str) -> Answer | None:
        """Return one answer, if the report has it."""
        return next((answer for answer in self.answers if answer.key == key), None)


def in_texts(count: int) -> str:
    """Spell a number of texts."""
    return f"{count:,} text{'s' * (int(count) != 1)}"


def percent(share: float) -> str:
    """Spell a share. One near to none or to all has a decimal."""
    if np.isnan(share):
        return ""
    if 0 < share < 0.001:
        return "<0.1%"
    digits = int(0 < share < 0.1 or 0.99 < share < 1)
    return f"{share + 1e-11:.{digits}%}"  # A half goes up, as on the page and in a spreadsheet.


def share_with_interval(share: float, low: float, high: float) -> str:
    """Spell a share as in "41% (39% to 43%)"."""
    return f"{percent(share)} ({percent(low)} to {percent(high)})"


def signed(value: float, digits: int) -> str:
    """Spell a difference with its sign. One that rounds to nothing has none."""
    spelled = f"{abs(value):,.{digits}f}"
    return ("−" if value < 0 else "+") * bool(round(value, digits)) + spelled


def in_points(change: float, low: float, high: float) -> str:
    """Spell the difference of two shares as in "+12 points, between +8 and +16"."""
    figures = (signed(100 * value, int(abs(change) < 0.1)) for value in (change, low, high))
    return "{} points, between {} and {}".format(*figures)


def group_name(name: str, opinion: int) -> str:
    """Name a theme's texts that have an opinion, or all of them."""
    return _GROUPS.get(opinion, "{}").format(name)
