"""One state of an open project, with all that the browser is told of it."""

import secrets
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext.coding._seeds import OPINIONS
from dgtext.findings._baselines import Baseline
from dgtext.findings._points import PhraseIndex
from dgtext.findings._results import MapResults
from dgtext.findings._shares import LEAST_CHECKED, SAMPLE_SIZE
from dgtext.findings.answers._building import report_on
from dgtext.findings.answers._report import Report
from dgtext.findings.answers._trust import weak_themes
from dgtext.maps._project import Project
from dgtext.maps._report import checks_of, context_of, own_baselines
from dgtext.maps.editing._choosing import sentences_to_review, texts_to_check
from dgtext.maps.editing._plan import Plan
from dgtext.maps.editing._recoding import Recoder
from dgtext.maps.themes._retesting import Retester
from dgtext.passages._settings import Running
from dgtext.reports._kept import KeptColumns
from dgtext.reports._page_coding import coding_data
from dgtext.reports._page_texts import OnPage, text_data

_QUEUE = 20  # Items that the browser holds, so that the next one is there at once.
_AROUND = 400  # Characters of its text, on each side of a passage.


class Setting(NamedTuple):
    """What no edit of the themes changes: the texts, and the columns in their roles."""

    version: str
    recoder: Recoder
    kept: KeptColumns
    baselines: list[Baseline]
    phrases: PhraseIndex
    on_page: OnPage
    retester: Retester

    @classmethod
    def of(cls, project: Project, results: MapResults, recoder: Recoder, running: Running) -> Self:
        """Work it out."""
        kept = project.kept()
        baselines, on_page = (
            own_baselines(project.fitted, results, kept, running),
            OnPage.of(results, kept),
        )
        phrases, retester = PhraseIndex.of(results), Retester(lambda: recoder.read)
        return cls(secrets.token_hex(6), recoder, kept, baselines, phrases, on_page, retester)


class View(NamedTuple):
    """It is never changed, so any thread may read it."""

    version: str
    project: Project
    plan: Plan
    setting: Setting
    results: MapResults
    report: Report

    @classmethod
    def of(
        cls, project: Project, recoder: Recoder, running: Running, before: "View | None"
    ) -> Self:
        """Report on a project. What still holds of the view ``before`` is kept."""
        results = project.fitted.results(*project.fitted.tables(), running)
        setting = before and before.setting
        if not (setting and setting.recoder is recoder and setting.kept.roles == project.roles):
            setting = Setting.of(project, results, recoder, running)
        checks = checks_of(project.fitted, results, None, setting.retester)
        context = context_of(setting.kept, setting.baselines, checks)
        report = report_on(results, context, setting.phrases)
        return cls(secrets.token_hex(6), project, Plan.of(project), setting, results, report)

    def texts(self) -> dict[str, Any]:
        """Describe the texts, as the page has them."""
        data = text_data(self.results, self.setting.kept, self.setting.on_page)
        return data | {"version": self.setting.version}

    def coding(self) -> dict[str, Any]:
        """Describe the themes and the report as the page has them, and add what can be edited."""
        plan, theming, roles = self.plan, self.project.fitted.theming, self.project.roles
        parts = [*map(theming.parts, range(len(plan.names)))]
        reviewed = {
            sentence
            for own in plan.reviews.themes.values()
            for sentence in own
            if not own[sentence]
        }
        bench = {
            "version": self.version,
            "textsVersion": self.setting.version,
            "keywords": [
                ", ".join(word for part in own for word in part.keywords) for own in parts
            ],
            "parts": [[part.name for part in own] for own in parts],
            "nReviewed": len(reviewed | {*plan.reviews.opinions}),
            "nChecked": texts_to_check(theming, self.results)[0],
            "sampleSizes": [LEAST_CHECKED, min(SAMPLE_SIZE, self.report.n_texts)],
            "weak": weak_themes(self.report.audit).index.tolist(),
            "columns": [*self.project.columns],
            "roles": {
                role: getattr(roles, role) or "" for role in ("title", "label", "date", "compare")
            },
            "latestFile": roles.latest_file and roles.latest_file[0],
        }
        return coding_data(self.results, self.report, self.setting.on_page) | {"bench": bench}

    def to_review(self, theme_id: str, n_more: int) -> list[dict[str, Any]]:
        """List the passages that are most worth a look, for one theme or for any."""
        theme = self.plan.number_of(theme_id) if theme_id else None
        theming, read = self.project.fitted.theming, self.setting.recoder.read
        return [
            self._in_its_text(int(i))
            for i in sentences_to_review(theming, read, theme, _QUEUE + n_more)
        ]

    def to_check(self) -> list[dict[str, Any]]:
        """List the next texts of the sample, without a word of how they are coded."""
        rows = texts_to_check(self.project.fitted.theming, self.results)[1][:_QUEUE]
        return [{"row": row, "text": self.results.texts[row]} for row in rows]

    def _in_its_text(self, at: int) -> dict[str, Any]:
        results, sentence = self.results, self.results.sentences.texts[at]
        before, found, after = results.texts[results.sentence_rows[at]].partition(sentence)
        themes, opinion = (
            results.mentions.themes[results.mentions.sentences == at],
            results.sentences.opinions[at],
        )
        return {
            "sentence": sentence,
            "before": "…" * (len(before) > _AROUND) + before[-_AROUND:] if found else "",
            "after": after[:_AROUND] + "…" * (len(after) > _AROUND),
            "themes": [results.theme_ids[theme][0] for theme in np.unique(themes)],
            "opinion": OPINIONS[opinion] if opinion >= 0 else "",
        }
