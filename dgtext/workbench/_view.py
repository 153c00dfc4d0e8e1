"""One state of an open project, with all that the browser is told of it or can download."""

import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from dgtext.coding._seeds import OPINIONS
from dgtext.coding.themes._parents import spelled_path
from dgtext.findings._shares import LEAST_CHECKED, SAMPLE_SIZE
from dgtext.findings.answers._trust import reliabilities, weak_themes
from dgtext.io._drafts import scratch_folder
from dgtext.passages._passages import Passages
from dgtext.project._asking import count_checked, passages_to_review, texts_to_check
from dgtext.project._coded_texts import model_lines
from dgtext.project._project import Project
from dgtext.project._reporting import Reported, Reporter
from dgtext.project.edits._settings import typed_roles
from dgtext.project.sheets._codebook_rows import codebook_table
from dgtext.reports._page import findings_page, page
from dgtext.reports._page_coding import coding_data
from dgtext.reports._page_texts import OnPage, text_data
from dgtext.reports.files._slides import write_slides
from dgtext.reports.files._tables import (
    write_codebook,
    write_findings_workbook,
    write_report_workbook,
)
from dgtext.workbench._wording import for_screens

_QUEUE = 20  # Items that the browser holds, so that the next one is there at once.
_AROUND = 400  # Characters of its text, on each side of a passage.
_ENDINGS = {
    "page": ".html",
    "slides": ".pptx",
    "workbook": " report.xlsx",
    "findings-page": " findings.html",
    "findings-workbook": " findings.xlsx",
    "codebook": " codebook.xlsx",
}


class Setting(NamedTuple):
    """What no edit of the themes changes: the texts, their topics, and the columns' roles."""

    version: str
    reporter: Reporter
    on_page: OnPage


class View(NamedTuple):
    """It is never changed, so any thread may read it."""

    version: str
    project: Project
    setting: Setting
    reported: Reported

    @classmethod
    def of(cls, project: Project, before: "View | None") -> Self:
        """Report on a project. What still holds of the view ``before`` is kept."""
        if before and _basis_of_setting(before.project) == _basis_of_setting(project):
            setting = before.setting
        else:
            reporter = Reporter(project, project.columns.kept(), worded=for_screens)
            on_page = OnPage.of(project.results, reporter.kept)
            setting = Setting(secrets.token_hex(6), reporter, on_page)
        return cls(secrets.token_hex(6), project, setting, setting.reporter.report(project))

    def texts(self) -> dict[str, Any]:
        """Describe the texts, as the page has them."""
        results, kept, _ = self.reported
        return text_data(results, kept, self.setting.on_page) | {"version": self.setting.version}

    def coding(self) -> dict[str, Any]:
        """Describe the themes and the report as the page has them, and add what can be edited."""
        codebook = self.project.codebook
        columns = self.project.columns
        (results, _, report) = self.reported
        parts, roles = [*map(codebook.parts_of, codebook.shown)], columns.roles
        reviewed = {
            j.wording for j in codebook.judgements if j.kind == "passage" and (j.no or j.opinion)
        }
        bench = {
            "version": self.version,
            "textsVersion": self.setting.version,
            "keywords": [
                ", ".join(word for part in own for word in part.keywords) for own in parts
            ],
            "descriptions": [own[0].description for own in parts],
            "paths": [*map(spelled_path, codebook.parents)],
            "parts": [[part.name for part in own] for own in parts],
            "withdrawn": [
                {"number": number, "wording": entry.wording}
                for number, entry in enumerate(codebook.key_points)
                if entry.is_hidden or entry.merged_into is not None
            ],
            "ofModel": model_lines(codebook, self.project.texts),
            "nReviewed": len(reviewed),
            "nChecked": count_checked(self.project),
            "sampleSizes": [LEAST_CHECKED, min(SAMPLE_SIZE, report.n_texts)],
            "weak": weak_themes(report.audit).index.tolist(),
            "byReliability": reliabilities(report.audit).index.tolist(),
            "columns": [*columns.cells],
            "textColumns": roles.texts,
            "roles": typed_roles(roles),
            "latestFile": columns.latest_file and columns.latest_file.name,
        }
        return coding_data(results, report, self.setting.on_page) | {"bench": bench}

    def to_review(self, theme_id: str, n_more: int) -> list[dict[str, Any]]:
        """List the passages that are most worth a look, for one theme or for any."""
        project, codebook = self.project.with_coder, self.project.codebook
        themes = [codebook.listed_theme(theme_id)] if theme_id else codebook.shown
        positions = passages_to_review(project, themes, _QUEUE + n_more)
        return [_in_its_text(project, at) | {"seen": self.version} for at in positions]

    def to_check(self) -> list[dict[str, Any]]:
        """List the next texts of the sample, without a word of how they are coded."""
        passages = self.project.passages
        return [
            {"row": row, "text": self.project.texts[row], "asked": ids, "seen": self.version}
            | {"questions": _worth_showing(passages.words_by_question(row), passages)}
            for row, ids in texts_to_check(self.project, _QUEUE).items()
        ]

    def download(self, kind: str) -> tuple[str, bytes]:
        """Return how a file's name ends, and its content."""
        if kind not in _ENDINGS:
            raise ValueError(f"There is no download {kind!r:.40}.")
        results, kept, report = self.reported
        with scratch_folder() as folder:
            path = folder / (kind + _ENDINGS[kind])
            if kind == "page":
                path.write_bytes(page(results, kept, report).encode())
            elif kind == "findings-page":
                path.write_bytes(findings_page(results, kept, report).encode())
            elif kind == "findings-workbook":
                write_findings_workbook(path, results, kept, report)
            elif kind == "slides":
                write_slides(path, report, kept.roles.title)
            elif kind == "workbook":
                write_report_workbook(path, results, kept, report, np.arange(len(results.texts)))
            else:
                write_codebook(path, codebook_table(self.project))
            return _ENDINGS[kind], path.read_bytes()


def _basis_of_setting(project: Project) -> tuple[object, ...]:
    return project.passages, project.topic_map, project.columns.roles, project.codebook.topics


def _worth_showing(questions: Iterable[str], passages: Passages) -> list[str]:
    """Keep some questions only if there are several, since a lone column's title says little."""
    return [*filter(None, questions)] if passages.has_several_questions else []


def _in_its_text(project: Project, at: int) -> dict[str, Any]:
    passage, (opinions, _, _, mentions, *_) = project.passages.wordings[at], project.coding
    before, found, after = project.texts[project.passages.rows[at]].partition(passage)
    question = project.passages.questions[project.passages.units[at]]
    return {
        "passage": passage,
        "questions": _worth_showing([question], project.passages),
        "before": "…" * (len(before) > _AROUND) + before[-_AROUND:] if found else "",
        "after": after[:_AROUND] + "…" * (len(after) > _AROUND),
        "themes": [project.codebook.listed[i] for i in mentions.themes[mentions.passages == at]],
        "opinion": OPINIONS[opinions[at]] if opinions[at] >= 0 else "",
    }
