"""A report as slides: a summary, and then one for each answer."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dgtext.coding._seeds import PRAISE, REQUEST
from dgtext.findings.answers import _report as answers
from dgtext.findings.answers._report import Answer, Finding, Report, in_texts
from dgtext.io._drafts import writing
from dgtext.reports.charts._charts import (
    BETTER,
    WORSE,
    BarChart,
    CostChart,
    audit_bars,
    change_bars,
    cost_chart,
    opinion_bars,
    share_bars,
    short_name,
)
from dgtext.reports.files._slide_parts import (
    SOFT,
    Box,
    Paragraph,
    add_bars,
    add_costs,
    add_text,
    add_timeline,
    slide_safe,
    write_text,
)

_SLIDE, _TITLE_ONLY = Box(0, 0, 13.333, 7.5), 5  # The layout's number in python-pptx's template.
_TITLE, _FOOT = Box(0.6, 0.4, 12.1, 0.65), Box(0.6, 6.7, 12.1, 0.72)
_WHOLE = Box(0.6, 1.25, 12.1, 5.3)
_CHART = Box(0.5, 1.15, 6.7, 5.5)
_BESIDE = Box(7.5, 1.25, 5.3, 5.35)
_REASON, _COLUMNS, _GUTTER = Box(0.6, 1.15, 12.1, 1.45), Box(0.6, 3.0, 12.1, 3.55), 0.35
_IN_SUMMARY, _BESIDE_A_CHART = 3, 4  # Findings.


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
    _add_summary(deck, report, title)
    for answer in report.answers:
        _add_answer(deck, report, answer)
        if answer.key == answers.CHANGES and report.timeline:
            add_timeline(_new_slide(deck, "Shares over time"), _WHOLE, report.timeline)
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


def _new_slide(deck: Any, title: str, foot: str = "") -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
    write_text(slide.shapes.title, _TITLE, [Paragraph(title, 30, is_bold=True)])
    if foot:
        add_text(slide, _FOOT, [Paragraph(foot, 12, SOFT)])
    return slide


def _add_summary(deck: Any, report: Report, title: str) -> None:
    """Say what to fix first, and give the main figures of each answer."""
    trust = (
        "The coding is checked on a sample." if len(report.audit) else "The coding is unchecked."
    )
    foot = f"{short_name(title, 80)}: {in_texts(report.n_texts)}. {trust}"
    if first := report.priority:
        slide = _new_slide(deck, f"Fix first: {first.name}", foot)
        add_text(
            slide,
            _REASON,
            [Paragraph(first.detail, 18), Paragraph(first.remarks_line, 18, WORSE, gap=8)],
        )
    else:
        slide = _new_slide(deck, title, foot)
        lines = ["No complaint stands out as the one to fix first."] * bool(report.opinions)
        add_text(slide, _REASON, [Paragraph(line, 18, gap=6) for line in lines + report.notes])
    shown = [a for a in report.answers if a.key not in (answers.TRUST, answers.PRAISES)]
    if len(shown) < _IN_SUMMARY:
        shown = [answer for answer in report.answers if answer.key != answers.TRUST]
    width = (_COLUMNS.width + _GUTTER) / len(shown) - _GUTTER
    for i, answer in enumerate(shown):
        box = _COLUMNS._replace(left=_COLUMNS.left + i * (width + _GUTTER), width=width)
        briefs = [finding.brief for finding in answer.findings[:_IN_SUMMARY]] or [
            "Nothing stands out."
        ]
        heading = Paragraph(answer.title, 17, BETTER, is_bold=True)
        add_text(slide, box, [heading, *(Paragraph(brief, 16, gap=10) for brief in briefs)])


def _add_answer(deck: Any, report: Report, answer: Answer) -> None:
    """Put an answer's chart beside its findings. The slide's notes hold all of those, uncut."""
    chart = _chart_of(report, answer)
    is_note_main = answer.key == answers.TRUST or not answer.findings
    slide = _new_slide(deck, answer.title, "" if is_note_main else answer.note)
    if isinstance(chart, CostChart):
        add_costs(slide, _CHART._replace(height=_CHART.height - 0.3), chart)
        add_text(slide, Box(0.9, 6.35, 6.3, 0.25), [Paragraph(chart.note, 11, SOFT)])
    elif chart and chart.rows:
        height = 1.3 + len(chart.rows) * (0.5 if chart.diverges else 0.1 + 0.4 * len(chart.series))
        add_bars(slide, _CHART._replace(height=min(height, _CHART.height)), chart)
    else:
        chart = None
    notes = [answer.note] * is_note_main + report.notes * (answer.key == answers.TRUST)
    paragraphs = [
        Paragraph(note, 15 if chart else 20, gap=12, rank=min(i, 1)) for i, note in enumerate(notes)
    ]
    for i, finding in enumerate(answer.findings[:_BESIDE_A_CHART]):
        paragraphs += _paragraphs(finding, i)
    add_text(slide, _BESIDE if chart else _WHOLE, paragraphs)
    lines = [part for f in answer.findings for part in (f.line, f.remarks_line, f.quote)]
    slide.notes_slide.notes_text_frame.text = "\n".join(
        map(slide_safe, filter(None, lines + (notes or [answer.note])))
    )


def _paragraphs(finding: Finding, position: int) -> Iterator[Paragraph]:
    """Where room is short, the later findings' quotes go first."""
    name = ": ".join(filter(None, [finding.heading, finding.name]))
    yield Paragraph(short_name(name, 90), 16, is_bold=True, gap=12)
    yield Paragraph(finding.detail[0].upper() + finding.detail[1:] + ".", 14)
    yield Paragraph(finding.remarks_line, 14, rank=1)
    quote = finding.quote and f"“{finding.quote}”"
    yield Paragraph(quote, 13, SOFT, is_italic=True, gap=2, rank=1 + position)


def _chart_of(report: Report, answer: Answer) -> BarChart | CostChart | None:
    charts = {
        answers.COMPLAINTS: opinion_bars,
        answers.THEMES: opinion_bars,
        answers.REQUESTS: lambda report: share_bars(report, REQUEST, "Requests"),
        answers.PRAISES: lambda report: share_bars(report, PRAISE, "Praise"),
        answers.COSTS: cost_chart,
        answers.CHANGES: change_bars,
        answers.TRUST: audit_bars,
    }
    return charts[answer.key](report) if answer.key in charts else None
