"""A report as slides: a title, a summary, and then one for each answer and timeline."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dgtext.coding._seeds import PRAISE, REQUEST
from dgtext.findings._shares import has_failed
from dgtext.findings.answers import _report as answers
from dgtext.findings.answers._report import Answer, Finding, Report, in_quotes, in_texts
from dgtext.io._drafts import writing
from dgtext.reports._columns import UNTITLED
from dgtext.reports.charts._charts import (
    BETTER,
    WORSE,
    BarChart,
    CostChart,
    audit_bars,
    change_bars,
    cost_chart,
    key_point_bars,
    opinion_bars,
    share_bars,
    short_name,
)
from dgtext.reports.charts._heat import HeatTable, group_table, period_tables
from dgtext.reports.files._slide_parts import (
    SOFT,
    Box,
    Paragraph,
    add_bars,
    add_costs,
    add_heat_table,
    add_text,
    add_timeline,
    slide_safe,
    write_text,
)

_SLIDE = Box(0, 0, 13.333, 7.5)
_TITLE_SLIDE, _TITLE_ONLY = 0, 5  # The layouts' numbers in python-pptx's template.
_DECK_TITLE, _SUBTITLE = Box(0.9, 2.3, 11.5, 1.5), Box(0.9, 3.9, 11.5, 2.9)
_QUESTION, _TITLE = Box(0.6, 0.28, 12.1, 0.3), Box(0.6, 0.55, 12.1, 0.85)
_FOOT = Box(0.6, 6.78, 12.1, 0.66)
_WHOLE = Box(0.6, 1.45, 12.1, 5.15)
_CHART, _UNDER_CHART = Box(0.5, 1.35, 6.7, 4.9), Box(0.7, 6.25, 6.4, 0.5)
_BESIDE = Box(7.5, 1.45, 5.3, 5.2)
_REASON, _COLUMNS, _GUTTER = Box(0.6, 1.42, 12.1, 1.7), Box(0.6, 3.25, 12.1, 3.4), 0.35
_OVER_TABLE, _TABLE = Box(0.6, 1.38, 12.1, 0.3), Box(0.6, 1.72, 12.1, 4.95)
_TABLE_ROWS, _TABLE_COLUMNS, _MOST_OVER_TIME = 10, 8, 12
_BY_MAIN = ", by main theme"
_ROLLED_UP = answers.COMPLAINTS, answers.THEMES, answers.COSTS, answers.CHANGES, answers.BREAKDOWN
_IN_SUMMARY, _BESIDE_A_CHART = 3, 4  # Findings.
_SUMMARY_COLUMNS = 4
_FILE_NAME = re.compile(r"\.[a-z]{2,7}$", re.I)
# The answers that a summary has room for are the first of these.
_BY_IMPORTANCE = (
    *(answers.KEY_POINTS, answers.COSTS, answers.CATEGORY, answers.CHANGES, answers.BREAKDOWN),
    *(answers.COMPLAINTS, answers.THEMES, answers.PRAISES, answers.REQUESTS),
)


def write_slides(path: Path, report: Report, title: str) -> None:
    """Write a PowerPoint file."""
    from pptx import Presentation

    deck = Presentation()
    _widen(deck)
    about = deck.core_properties
    about.title = slide_safe(title)[:255]
    about.author = ""
    about.last_modified_by = ""
    about.comments = ""
    _add_title(deck, report, title)
    _add_summary(deck, report)
    for answer in report.answers:
        if answer.key == answers.TRUST:
            _add_timelines(deck, report)
        if report.main_themes and answer.key in _ROLLED_UP:
            _add_rolled_up(deck, report.main_themes.report, answer.key)
        if answer.key == answers.BREAKDOWN:
            _add_breakdown(deck, report, answer)
        elif answer.findings or answer.key not in (answers.REQUESTS, answers.PRAISES):
            _add_answer(deck, report, answer)
    for table in period_tables(report, _MOST_OVER_TIME, _TABLE_ROWS):
        _add_table(deck, "Each group over time", table, "")
    _list_notes_master(deck)
    with writing(path):
        deck.save(str(path))


def _widen(deck: Any) -> None:
    """Stretch python-pptx's template from 4:3, so that a slide which the user adds fits too."""
    _, _, width, height = _SLIDE.lengths()
    stretch, deck.slide_width, deck.slide_height = width / deck.slide_width, width, height
    deck.element.sldSz.attrib.pop("type")
    # A layout's shape may take its place from the master's, so the master comes last.
    for part in (*deck.slide_layouts, deck.slide_master):
        for shape in part.shapes:
            box = round(stretch * shape.left), shape.top, round(stretch * shape.width), shape.height
            shape.left, shape.top, shape.width, shape.height = box


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves the notes' master out of the deck's list, and Keynote then refuses it."""
    from pptx.opc.constants import RELATIONSHIP_TYPE
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import nsdecls

    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    entry = f'<p:notesMasterId r:id="{link}"/>'
    listing = f"<p:notesMasterIdLst {nsdecls('p', 'r')}>{entry}</p:notesMasterIdLst>"
    deck.element.sldMasterIdLst.addnext(parse_xml(listing))


def _new_slide(deck: Any, question: str, headline: str, foot: str = "") -> Any:
    """The title states the finding, and the question that it answers stands above it."""
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
    write_text(slide.shapes.title, _TITLE, [Paragraph(headline, 26, is_bold=True)])
    add_text(slide, _QUESTION, [Paragraph(question, 14, BETTER, is_bold=True)])
    if foot:
        add_text(slide, _FOOT, [Paragraph(foot, 12, SOFT)])
    return slide


def _add_title(deck: Any, report: Report, title: str) -> None:
    """Say what the report is of. A file's name makes no title, and so it goes underneath."""
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_SLIDE])
    lines = [title, f"What {in_texts(report.n_texts)} say{'s' * (report.n_texts == 1)}"]
    if title in ("", UNTITLED) or _FILE_NAME.search(title):
        lines = [lines[1], title * (title != UNTITLED)]
    lines += [report.span] * bool(report.span)
    write_text(slide.shapes.title, _DECK_TITLE, [Paragraph(lines[0], 44, is_bold=True)])
    write_text(slide.placeholders[1], _SUBTITLE, [Paragraph(one, 24, SOFT) for one in lines[1:]])


def _add_summary(deck: Any, report: Report) -> None:
    """Say what to fix first, and give the main figures of the main answers."""
    trust = "is checked on a sample" if len(report.audit) else "is unchecked"
    foot = f"From {in_texts(report.n_texts)}. The coding {trust}."
    if first := report.priority:
        slide = _new_slide(deck, "Summary", f"Fix first: {first.name}", foot)
        opening = "People also say" if first.is_key_point else "People say"
        others = first.key_points_line and f"{opening}: {first.key_points_line}"
        add_text(slide, _REASON, [Paragraph(first.detail, 18), Paragraph(others, 16, WORSE, gap=8)])
    else:
        headline = "No complaint stands out as the one to fix first"
        headline = headline if report.opinions else report.answers[0].headline
        slide = _new_slide(deck, "Summary", headline, foot)
        add_text(slide, _REASON, [Paragraph(line, 18, gap=6) for line in report.notes])
    keys = [key for key in _BY_IMPORTANCE if report.answer(key)][:_SUMMARY_COLUMNS]
    width = (_COLUMNS.width + _GUTTER) / len(keys) - _GUTTER
    for i, answer in enumerate(answer for answer in report.answers if answer.key in keys):
        box = _COLUMNS._replace(left=_COLUMNS.left + i * (width + _GUTTER), width=width)
        briefs = [one.brief for one in answer.findings if not has_failed(one.name)][:_IN_SUMMARY]
        lines = (Paragraph(brief, 16, gap=10) for brief in briefs or ["Nothing stands out."])
        add_text(slide, box, [Paragraph(answer.title, 17, BETTER, is_bold=True), *lines])


def _add_timelines(deck: Any, report: Report) -> None:
    of_main = report.main_themes and report.main_themes.report.timeline
    for level, timeline in [
        ("", report.score_timeline),
        (_BY_MAIN, of_main),
        ("", report.timeline),
    ]:
        if timeline:
            add_timeline(_new_slide(deck, f"Over time{level}", timeline.headline), _WHOLE, timeline)


def _add_rolled_up(deck: Any, report: Report, key: str) -> None:
    """Give an answer by the topmost parents, before the slide that opens them up."""
    answer = report.answer(key)
    if answer and (key == answers.BREAKDOWN or any(one.selection for one in answer.findings)):
        add = _add_breakdown if key == answers.BREAKDOWN else _add_answer
        add(deck, report, answer._replace(title=answer.title + _BY_MAIN))


def _add_breakdown(deck: Any, report: Report, answer: Answer) -> None:
    if table := group_table(report, _TABLE_ROWS, _TABLE_COLUMNS):
        slide = _add_table(
            deck, answer.title, table._replace(headline=answer.headline), answer.note
        )
        lines = (line for finding in answer.findings for line in _note_lines(finding))
        slide.notes_slide.notes_text_frame.text = "\n".join(map(slide_safe, filter(None, lines)))
    else:
        _add_answer(deck, report, answer)


def _add_table(deck: Any, question: str, table: HeatTable, foot: str) -> Any:
    slide = _new_slide(deck, question, table.headline, f"{foot} {table.note}".strip())
    add_text(slide, _OVER_TABLE, [Paragraph(f"{table.title}, with 95% intervals", 14, SOFT)])
    add_heat_table(slide, _TABLE, table)
    return slide


def _add_answer(deck: Any, report: Report, answer: Answer) -> None:
    """Put an answer's chart beside its findings. The slide's notes hold all of those, uncut."""
    is_note_main = answer.key == answers.TRUST or not answer.findings
    slide = _new_slide(deck, answer.title, answer.headline, "" if is_note_main else answer.note)
    has_chart = _add_chart(slide, _chart_of(report, answer))
    notes = [answer.note] * is_note_main + report.notes * (answer.key == answers.TRUST)
    paragraphs = [
        Paragraph(note, 15 if has_chart else 20, gap=12, rank=min(i, 1))
        for i, note in enumerate(notes)
    ]
    for i, finding in enumerate(answer.findings[:_BESIDE_A_CHART]):
        paragraphs += _paragraphs(finding, i)
    add_text(slide, _BESIDE if has_chart else _WHOLE, paragraphs)
    lines = [line for finding in answer.findings for line in _note_lines(finding)]
    slide.notes_slide.notes_text_frame.text = "\n".join(
        map(slide_safe, filter(None, lines + (notes or [answer.note])))
    )


def _add_chart(slide: Any, chart: BarChart | CostChart | None) -> bool:
    """Tell whether there was anything to draw."""
    if isinstance(chart, CostChart):
        add_costs(slide, _CHART, chart)
        box = _CHART
    elif chart and chart.rows:
        height = 1.3 + len(chart.rows) * (0.5 if chart.diverges else 0.1 + 0.4 * len(chart.series))
        add_bars(slide, box := _CHART._replace(height=min(height, _CHART.height)), chart)
    else:
        return False
    if chart.note:
        under = _UNDER_CHART._replace(top=box.top + box.height)
        add_text(slide, under, [Paragraph(chart.note, 11, SOFT)])
    return True


def _paragraphs(finding: Finding, position: int) -> Iterator[Paragraph]:
    """Where room is short, the intervals go first, and then the later findings' quotes."""
    yield Paragraph(short_name(finding.title, 110), 16, is_bold=True, gap=12)
    yield Paragraph(finding.detail, 14)
    yield Paragraph(finding.doubt, 11, SOFT, rank=2 * _BESIDE_A_CHART)
    yield Paragraph(finding.key_points_line, 14, rank=1)
    quote = finding.quote and in_quotes(finding.quote)
    yield Paragraph(quote, 13, SOFT, is_italic=True, gap=2, rank=1 + position)


def _note_lines(finding: Finding) -> list[str]:
    spares = " ".join(map(in_quotes, finding.spare_quotes))
    return [finding.line, finding.key_points_line, finding.quote, spares and f"Or quote: {spares}"]


def _chart_of(report: Report, answer: Answer) -> BarChart | CostChart | None:
    charts = {
        answers.KEY_POINTS: key_point_bars,
        answers.COMPLAINTS: opinion_bars,
        answers.THEMES: opinion_bars,
        answers.REQUESTS: lambda report: share_bars(report, REQUEST, "Requests"),
        answers.PRAISES: lambda report: share_bars(report, PRAISE, "Praise"),
        answers.COSTS: cost_chart,
        answers.CHANGES: change_bars,
        answers.TRUST: audit_bars,
    }
    return charts[answer.key](report) if answer.key in charts else None
