"""A report: its answers in words, and the tables that its charts are drawn from."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dgtext.findings._baselines import Baseline
from dgtext.findings._groups import ANY
from dgtext.findings.answers._wording import ScoreStyle

COMPLAINTS, REQUESTS, PRAISES, THEMES = "complaints", "requests", "praise", "themes"
COSTS, CATEGORY, CHANGES, TRUST = "costs", "category", "changes", "trust"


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
