"""A report: its answers in words, the tables behind its charts, and how it spells its numbers."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dgtext.coding._seeds import COMPLAINT, PRAISE, REQUEST
from dgtext.findings._breakdowns import TextGroups
from dgtext.findings._changes import Baseline
from dgtext.findings._results import ANY, MapResults
from dgtext.findings._trends import Periods
from dgtext.io.values._reading import NPS_NAME
from dgtext.io.values._typed_columns import YES_NO, TypedColumn

COMPLAINTS, REQUESTS, PRAISES, THEMES = "complaints", "requests", "praise", "themes"
COSTS, CATEGORY, CHANGES, TRUST = "costs", "category", "changes", "trust"
KEY_POINTS, BREAKDOWN = "key points", "breakdown"
VERBS = {
    COMPLAINT: "complain of it",
    PRAISE: "praise it",
    REQUEST: "ask for something here",
    ANY: "speak of it",
}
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
    key_point: int = -1


class ListedKeyPoint(NamedTuple):
    """One of the key points that stand under a finding."""

    label: str
    size: int
    selection: Selection


class Finding(NamedTuple):
    """One line of an answer. ``size`` is the number of texts that its ``selection`` has."""

    name: str
    detail: str  # In whole sentences.
    brief: str  # The name with its main figure, for a summary.
    heading: str = ""  # Such as "Rising". It is empty where the answer's title says enough.
    doubt: str = ""  # The interval, which stands after the finding.
    selection: Selection | None = None
    size: int = 0
    quote: str = ""
    spare_quotes: tuple[str, ...] = ()
    key_points: tuple[ListedKeyPoint, ...] = ()

    @property
    def is_key_point(self) -> bool:
        """Whether it is of a key point, and not of a theme, a topic or the score."""
        return self.selection is not None and self.selection.key_point >= 0

    @property
    def title(self) -> str:
        """Its name, after its heading if it has one."""
        return ": ".join(filter(None, [self.heading, self.name]))

    @property
    def line(self) -> str:
        """All but its key points and its quote."""
        return f"{self.title}. {self.detail} {self.doubt}".strip()

    @property
    def key_points_line(self) -> str:
        """Its key points with their counts, or nothing."""
        return ", ".join(f"{one.label} ({one.size:,})" for one in self.key_points)


class Answer(NamedTuple):
    """The findings on one question. If there is none, ``note`` says so."""

    key: str
    title: str
    headline: str  # Its main finding, as the title of a slide.
    findings: list[Finding]
    note: str = ""
    subset: Subset | None = None  # The texts that take part in it, if not all do.


class Series(NamedTuple):
    """A share, or a mean score, in each period. One with too few texts has NaN."""

    name: str
    selection: Selection | None
    values: np.ndarray
    labels: list[str]


class Timeline(NamedTuple):
    """The shares over time of the groups that matter most, or else the score."""

    periods: list[str]
    series: list[Series]
    title: str
    headline: str
    subsets: list[Subset]  # The texts of each period.
    is_of_shares: bool = True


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
        name = name.replace("_", " ") if len(name) <= _LONGEST_NAME else "score"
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

    def size(self, difference: float) -> str:
        """Spell a difference without its sign, as in "0.13 stars"."""
        return self.amount(abs(difference)).lstrip("+")

    def interval(self, low: float, high: float) -> str:
        """Spell the interval of a difference."""
        return f"{self.figure(low)} to {self.figure(high)}"

    def gap(self, difference: float) -> str:
        """Say how some people's score differs, as in "They give 1.6 stars fewer than others."."""
        size, is_less = self.size(difference), int(difference < 0)
        if self.noun == "stars":
            return f"They give {size} {('more', 'fewer')[is_less]} than others."
        if self.factor == 100:
            return f"They say {self.name} {size} {('more', 'less')[is_less]} often than others."
        return f"Their {self.name} is {size} {('higher', 'lower')[is_less]} than that of others."

    @property
    def subject(self) -> str:
        """The score as the subject of a sentence."""
        if self.factor == 100:
            return f"The share who say {self.name}"
        return f"The average {'rating' if self.noun == 'stars' else self.name}"

    @property
    def axis(self) -> str:
        """What an axis of differences is in."""
        return f"{self.name}, in points" if self.noun == "points" else self.name


class Breakdown(NamedTuple):
    """A ``breakdown_table`` and, if the texts have dates, the ``breakdown_over_time``."""

    grouping: TextGroups
    opinion: int  # The one that is shown.
    table: pd.DataFrame
    periods: Periods | None
    over_time: pd.DataFrame | None


class RolledUp(NamedTuple):
    """Some results whose themes are parents, and the report on those."""

    results: MapResults
    report: "Report"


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
    score_timeline: Timeline | None
    span: str  # Such as "From 2024-01-15 to 2024-08-15", if the texts have dates.
    key_points: pd.DataFrame
    key_point_effects: pd.DataFrame | None
    answers: list[Answer]
    priority: Finding | None  # What to fix first.
    breakdown: Breakdown | None
    # If any theme has a parent: by the topmost, with the themes that have none; and by all parents.
    main_themes: RolledUp | None = None
    parents: RolledUp | None = None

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


def in_quotes(wording: str) -> str:
    """Put quotation marks around somebody's words."""
    return f"“{wording}”"


def texts_behind(count: int, is_corrected: bool) -> str:
    """Say what a share rests on. A corrected one is no longer that of the coder's count."""
    return "corrected by the check" if is_corrected else in_texts(count)


def share_interval(low: float, high: float) -> str:
    """Spell the interval of a share."""
    return f"95% interval: {percent(low)} to {percent(high)}."


def signed(value: float, digits: int) -> str:
    """Spell a difference with its sign. One that rounds to nothing has none."""
    spelled = f"{abs(value):,.{digits}f}"
    return ("−" if value < 0 else "+") * bool(round(value, digits)) + spelled


def change_interval(change: float, low: float, high: float) -> str:
    """Spell the difference of two shares, with its interval."""
    figures = (signed(100 * value, int(abs(change) < 0.1)) for value in (change, low, high))
    return "The difference is {} points (95% interval: {} to {}).".format(*figures)


def group_name(name: str, opinion: int) -> str:
    """Name a theme's texts that have an opinion, or all of them."""
    return _GROUPS.get(opinion, "{}").format(name)
