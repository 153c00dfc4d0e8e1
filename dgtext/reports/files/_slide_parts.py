"""What stands on a slide: text that is set as large as its box allows, and editable charts."""

import io
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dgtext.findings.answers._report import Timeline, in_texts
from dgtext.io._safe_text import printable
from dgtext.io._workbook import workbook_of
from dgtext.reports._spots import PALETTE
from dgtext.reports.charts._charts import FAINT, Axis, BarChart, CostChart, short_name, time_axis
from dgtext.reports.charts._heat import HeatTable
from dgtext.topics.naming._namer import distinct_names

_INK, SOFT = "#1c2330", "#566070"
_POINTS_AN_INCH, _LINE_HEIGHT = 72, 1.22
# Widths of letters, in heights of the type. They are above Calibri's, for other fonts' sake.
_LETTER, _CAPITAL, _WIDE = 0.49, 0.66, 1.05
_WASH, _HEADER_HEIGHT, _NAMES_WIDTH = "#f3f5f8", 0.65, 2.5  # Of a table, in inches.
_SCALES = 1.0, 0.93, 0.86
_LONGEST, _SIZE, _GRID = 92, 12, "#e5e8ed"
# As ``percent`` spells a share. A bar that points left is negative, and shows no sign.
_PERCENT, _SMALL_PERCENT = "0%;0%", "0.0%;0.0%"


class Box(NamedTuple):
    """A part of a slide, in inches."""

    left: float
    top: float
    width: float
    height: float

    def lengths(self) -> list[Any]:
        """Return the four numbers as python-pptx takes them."""
        from pptx.util import Inches

        return [*map(Inches, self)]


class Paragraph(NamedTuple):
    """One paragraph. Where there is too little room, those of the highest ``rank`` go first."""

    text: str
    size: float = 14
    colour: str = _INK
    is_bold: bool = False
    is_italic: bool = False
    gap: float = 0  # Points above it.
    rank: int = 0


def add_text(slide: Any, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    """Put a box of text on a slide."""
    write_text(slide.shapes.add_textbox(*box.lengths()), box, paragraphs)


def write_text(shape: Any, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    """Move a shape to a box, and fill it with as many of the paragraphs as fit."""
    from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
    from pptx.util import Pt

    shape.left, shape.top, shape.width, shape.height = box.lengths()
    frame = shape.text_frame
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    kept, scale = _fitting([p._replace(text=slide_safe(p.text)) for p in paragraphs if p.text], box)
    for i, given in enumerate(kept):
        paragraph = frame.add_paragraph() if i else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before = PP_ALIGN.LEFT, Pt(given.gap * scale * (i > 0))
        run = paragraph.add_run()
        run.text, run.font.bold, run.font.italic = given.text, given.is_bold, given.is_italic
        _set_font(run.font, round(given.size * scale), given.colour)


def _set_font(font: Any, size: float, colour: str = _INK) -> None:
    """Give a font a size in points, and a colour."""
    from pptx.util import Pt

    font.size, font.color.rgb = Pt(size), _slide_colour(colour)


def _slide_colour(colour: str) -> Any:
    """Read a colour such as "#1f6fb2"."""
    from pptx.dml.color import RGBColor

    return RGBColor.from_string(colour[1:])


def slide_safe(text: str) -> str:
    """Return a text as one line of characters that XML can hold."""
    return printable(" ".join(text.split())).replace("\ufffe", "?").replace("\uffff", "?")


def _fitting(paragraphs: list[Paragraph], box: Box) -> tuple[list[Paragraph], float]:
    """Shrink the type a little; then leave paragraphs out; and at last cut the only one left."""
    while paragraphs:
        for scale in _SCALES:
            if _height(paragraphs, scale, box) <= box.height * _POINTS_AN_INCH:
                return paragraphs, scale
        if len(paragraphs) == 1:
            [only] = paragraphs
            paragraphs = [only._replace(text=only.text[: len(only.text) * 4 // 5] + "…")]
        else:
            last = max(reversed(range(len(paragraphs))), key=lambda i: paragraphs[i].rank)
            paragraphs = paragraphs[:last] + paragraphs[last + 1 :]
    return [], 1


def _height(paragraphs: list[Paragraph], scale: float, box: Box) -> float:
    height = -paragraphs[0].gap * scale
    for paragraph in paragraphs:
        size, text = round(paragraph.size * scale), paragraph.text
        letter = size * sum(map(_width, text)) / len(text)
        n_lines = len(textwrap.wrap(text, max(int(box.width * _POINTS_AN_INCH / letter), 1)))
        height += paragraph.gap * scale + n_lines * size * _LINE_HEIGHT
    return height


def _width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return _WIDE
    return _CAPITAL if letter.isupper() else _LETTER


def add_bars(slide: Any, box: Box, bars: BarChart) -> None:
    """Add a bar chart."""
    from pptx.enum.chart import (
        XL_CHART_TYPE,
        XL_LABEL_POSITION,
        XL_TICK_LABEL_POSITION,
        XL_TICK_MARK,
    )

    values = np.array([[bar.value for bar in row] for row in bars.rows]).T
    values[0] *= -1 if bars.diverges else 1
    chart = _category_chart(
        slide, box, XL_CHART_TYPE.BAR_CLUSTERED, bars.names, bars.series, values
    )
    _add_titles(chart, bars.title, has_legend=len(bars.series) > 1)
    plot, names, scale = chart.plots[0], chart.category_axis, chart.value_axis
    plot.gap_width, plot.overlap, plot.vary_by_categories = 45, 100 * bars.diverges, False
    names.reverse_order, names.tick_label_position = True, XL_TICK_LABEL_POSITION.LOW
    names.major_tick_mark, names.format.line.color.rgb = XL_TICK_MARK.NONE, _slide_colour(FAINT)
    reach = np.abs(values).max() or 1
    scale.visible = scale.has_major_gridlines = False
    scale.minimum_scale = values.min() - 0.25 * reach if bars.diverges else 0
    scale.maximum_scale = values.max() + 0.2 * reach
    for series, colour, own in zip(
        plot.series, bars.colours, zip(*bars.rows, strict=True), strict=True
    ):
        series.invert_if_negative = False
        series.format.fill.solid()
        series.format.fill.fore_color.rgb = _slide_colour(colour)
        labels = series.data_labels
        labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
        labels.number_format, labels.number_format_is_linked = _PERCENT, False
        if not bars.is_of_shares:
            labels.number_format = "#,##0"
        elif all("." in bar.label or not bar.value for bar in own):
            labels.number_format = _SMALL_PERCENT
        else:
            for point, bar in zip(series.points, own, strict=True):
                if bar.label != f"{bar.value:.0%}":
                    _label(point, bar.label or " ", XL_LABEL_POSITION.OUTSIDE_END)


def add_costs(slide: Any, box: Box, costs: CostChart) -> None:
    """Add a chart of frequency against cost."""
    from pptx.chart.data import XyChartData
    from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_TICK_LABEL_POSITION

    data = XyChartData()
    for dot in costs.dots:
        data.add_series(slide_safe(dot.description)).add_data_point(float(dot.x), float(dot.y))
    chart = slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *box.lengths(), data).chart
    # python-pptx gives each series three rows: its name, its point, and a blank.
    cells = [(None, slide_safe(d.description), d.x, d.y, None, None) for d in costs.dots]
    [(_, first), *rows] = np.array(cells, object).reshape(-1, 2).tolist()
    _replace_data(chart, {" ": [row[0] for row in rows], first: [row[1] for row in rows]})
    _add_titles(chart, costs.title, has_legend=False)
    for series, dot in zip(chart.plots[0].series, costs.dots, strict=True):
        _mark(series, dot.colour, 11)
        if dot.side:
            _label(series.points[0], dot.label, getattr(XL_LABEL_POSITION, dot.side.upper()))
    _set_axis(chart.category_axis, costs.x, "0.0%" if costs.x.ticks[1] < 0.01 else "0%")
    _set_axis(chart.value_axis, costs.y, "General")
    chart.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW


def add_timeline(slide: Any, box: Box, timeline: Timeline) -> None:
    """Add a chart of shares, or of the score, over time."""
    from pptx.enum.chart import XL_CHART_TYPE

    names, values = [s.name for s in timeline.series], np.array([s.values for s in timeline.series])
    chart = _category_chart(slide, box, XL_CHART_TYPE.LINE_MARKERS, timeline.periods, names, values)
    _add_titles(chart, timeline.title, has_legend=bool(timeline.series[0].selection))
    for series, colour in zip(chart.plots[0].series, PALETTE, strict=False):
        series.smooth, series.format.line.color.rgb = False, _slide_colour(colour)
        _mark(series, colour, 6)
    scale = chart.value_axis
    _set_axis(scale, time_axis(timeline), "0%" if timeline.is_of_shares else "General")
    scale.format.line.fill.background()


def add_heat_table(slide: Any, box: Box, heat: HeatTable) -> None:
    """Add a table that can be edited."""
    from pptx.util import Inches

    n_rows, n_columns = len(heat.rows) + 1, len(heat.columns) + 1
    row_height = min((box.height - _HEADER_HEIGHT) / len(heat.rows), _HEADER_HEIGHT)
    table = slide.shapes.add_table(n_rows, n_columns, *box.lengths()).table
    table.horz_banding = False
    for i, column in enumerate(table.columns):
        column.width = Inches((box.width - _NAMES_WIDTH) / (n_columns - 1) if i else _NAMES_WIDTH)
    for i, row in enumerate(table.rows):
        row.height = Inches(row_height if i else _HEADER_HEIGHT)
    _fill_cell(table.cell(0, 0), "", "", _WASH)
    for i, (label, size) in enumerate(heat.columns, 1):
        name = short_name(label.removeprefix("week of "), 200 // len(heat.columns))
        _fill_cell(table.cell(0, i), name, "" if size is None else in_texts(size), _WASH, True)
    for i, ((label, size), cells) in enumerate(zip(heat.names, heat.rows, strict=True), 1):
        below = "" if size is None else in_texts(size)
        _fill_cell(table.cell(i, 0), short_name(label, 30), below, _WASH, True, is_name=True)
        for j, cell in enumerate(cells, 1):
            _fill_cell(table.cell(i, j), cell.label, cell.interval, cell.colour, cell.is_marked)


def _fill_cell(
    cell: Any, text: str, below: str, colour: str, is_bold: bool = False, is_name: bool = False
) -> None:
    from pptx.enum.text import MSO_ANCHOR, PP_ALIGN

    cell.fill.solid()
    cell.fill.fore_color.rgb, cell.vertical_anchor = _slide_colour(colour), MSO_ANCHOR.MIDDLE
    cell.margin_top = cell.margin_bottom = cell.margin_right = 0
    cell.margin_left = cell.margin_left * is_name
    for i, line in enumerate([text, below] if below else [text]):
        paragraph = cell.text_frame.add_paragraph() if i else cell.text_frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.LEFT if is_name else PP_ALIGN.CENTER
        run = paragraph.add_run()
        run.text, run.font.bold = slide_safe(line), is_bold and not i
        _set_font(run.font, 9 if i else 13)


def _category_chart(
    slide: Any, box: Box, kind: Any, categories: list[str], series: list[str], values: np.ndarray
) -> Any:
    from pptx.chart.data import CategoryChartData

    data, columns = CategoryChartData(), dict[str, list[object]]()
    data.categories = columns[" "] = [*map(_shown, categories)]
    for name, own in zip(distinct_names([*map(_shown, series)], "Series"), values, strict=True):
        columns[name] = [None if np.isnan(value) else float(value) for value in own]
        data.add_series(name, columns[name])
    chart = slide.shapes.add_chart(kind, *box.lengths(), data).chart
    _replace_data(chart, columns)
    return chart


def _shown(name: str) -> str:
    return slide_safe(short_name(name, _LONGEST))


def _replace_data(chart: Any, columns: dict[str, Any]) -> None:
    """Write a chart's sheet anew. In python-pptx's own, a name such as "=1+1" is a formula."""
    workbook_of({"Sheet1": columns}).save(file := io.BytesIO())
    chart.part.chart_workbook.update_from_xlsx_blob(file.getvalue())


def _add_titles(chart: Any, title: str, has_legend: bool) -> None:
    from pptx.enum.chart import XL_LEGEND_POSITION

    _set_font(chart.font, _SIZE)
    _write(chart.chart_title.text_frame, title, 14)
    chart.has_legend = has_legend
    if has_legend:
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.BOTTOM, False


def _set_axis(axis: Any, given: Axis, number_format: str) -> None:
    from pptx.enum.chart import XL_TICK_MARK

    axis.minimum_scale, axis.maximum_scale = given.ticks[0], given.ticks[-1]
    axis.major_unit = round(given.ticks[1] - given.ticks[0], 12)
    axis.major_tick_mark = XL_TICK_MARK.NONE
    axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = number_format, False
    axis.major_gridlines.format.line.color.rgb = _slide_colour(_GRID)
    axis.format.line.color.rgb = _slide_colour(FAINT)
    if given.title:
        _write(axis.axis_title.text_frame, given.title, _SIZE)


def _mark(series: Any, colour: str, size: int) -> None:
    from pptx.enum.chart import XL_MARKER_STYLE

    marker = series.marker
    marker.style, marker.size = XL_MARKER_STYLE.CIRCLE, size
    marker.format.fill.solid()
    marker.format.fill.fore_color.rgb = marker.format.line.color.rgb = _slide_colour(colour)


def _label(point: Any, text: str, position: Any) -> None:
    point.data_label.text_frame.word_wrap = False
    run = point.data_label.text_frame.paragraphs[0].add_run()
    run.text, point.data_label.position = slide_safe(text), position
    _set_font(run.font, _SIZE)


def _write(frame: Any, text: str, size: int) -> None:
    run = frame.paragraphs[0].add_run()
    run.text, run.font.bold = slide_safe(text), False
    _set_font(run.font, size, SOFT)
