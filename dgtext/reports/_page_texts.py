"""What the page's script is told of the texts. No edit of the themes changes it.

``page/types.js`` describes the same fields.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from dgtext._core import _limits
from dgtext.findings._results import MapResults
from dgtext.findings._tables import free_names
from dgtext.findings._trends import Periods
from dgtext.io.values._typed_columns import (
    CATEGORIES,
    DATES,
    IDS,
    NUMBERS,
    YES_NO,
    TypedColumn,
    as_categories,
)
from dgtext.passages._digests import places_among
from dgtext.passages.preparing._preparer import QUESTION
from dgtext.reports._columns import KeptColumns
from dgtext.reports._spots import PALETTE, TOPIC_ZOOM, spots

PageData = dict[str, Any]
_MOST_VALUES, _MOST_NUMBERS, _RANGES = 100, 12, 6
_STRAYS = "(far from the rest)"


class OnPage(NamedTuple):
    """The positions of the texts that a page holds, and of their units and passages."""

    rows: np.ndarray
    units: np.ndarray
    passages: np.ndarray

    @classmethod
    def of(cls, results: MapResults, kept: KeptColumns, most: int | None = None) -> Self:
        """Choose texts at random, with up to ``most`` units and what characters a page holds."""
        n_texts, most = len(results.texts), most or _limits.PAGE_POINTS
        sizes = np.zeros(n_texts, np.int64)
        for column in [results.texts] * (1 + results.has_units) + [*kept.cells.values()]:
            sizes += np.fromiter(map(len, column), np.int64, n_texts)
        order = np.random.default_rng(0).permutation(n_texts)
        fits = sizes[order].cumsum() <= _limits.PAGE_CHARACTERS * most // _limits.PAGE_POINTS
        fits &= np.bincount(results.sheet.rows)[order].cumsum() <= most
        rows = np.sort(order[: max(1, fits.sum())])
        is_unit = np.isin(results.sheet.rows, rows)
        passages = np.flatnonzero(is_unit[results.passages.units])
        return cls(rows, np.flatnonzero(is_unit), passages)


def page_places(held: np.ndarray, positions: np.ndarray) -> list[int]:
    """Return where on the page some things are, if it holds them. ``held`` is one of ``OnPage``."""
    places = places_among(held, positions)
    return np.unique(places[places >= 0]).tolist()


def text_data(
    results: MapResults, kept: KeptColumns, on_page: OnPage, numbers: np.ndarray | None = None
) -> PageData:
    """Describe the texts on a page. ``numbers`` holds each text's position in its file."""
    rows, duplicates = on_page.rows, results.sheet.duplicates[results.main_units]
    return {
        "title": kept.roles.title,
        "palette": PALETTE,
        "topicZoom": TOPIC_ZOOM,
        "total": len(results.texts),
        "hasAnswer": results.has_answer[rows].astype(int).tolist(),
        "threshold": results.duplicate_threshold,
        "duplicateSizes": np.bincount(duplicates + 1)[1:].tolist(),
        "numbers": (rows if numbers is None else numbers[rows]).tolist(),
        "texts": [results.texts[i] for i in rows],
        "duplicates": duplicates[rows].tolist(),
        **_column_data(results, kept, on_page),
        **_unit_data(results, on_page),
        **_passage_data(results, on_page),
    }


def _column_data(results: MapResults, kept: KeptColumns, on_page: OnPage) -> PageData:
    headings, rows = dict(zip(kept.cells, free_names(kept.cells), strict=True)), on_page.rows
    columns = []
    for name, column in kept.typed.items():
        described = _described(column.rows(rows), [kept.cells[name][i] for i in rows])
        if name == kept.roles.label and kept.score and described["values"]:
            described["values"] = page_numbers(kept.score.values[rows], 12)
            described["isShare"] = kept.score.kind == YES_NO
            described["meanName"] = kept.score.name
        columns.append(described | {"name": headings[name]})
    if results.sheet.questions is not None:
        cells = results.sheet.questions[on_page.units].tolist()
        described = _described(as_categories(QUESTION, cells), cells)
        columns.append(described | {"name": QUESTION, "isOfUnits": True})
    label, date = (headings.get(name or "") for name in (kept.roles.label, kept.roles.date))
    return {"columns": columns, "label": label, "date": date}


def _described(column: TypedColumn, cells: list[str]) -> PageData:
    grouped = facet(column, cells)
    return grouped._asdict() | {
        "cells": cells,
        "inOrder": grouped.n_in_order,
        "values": page_numbers(column.values, 12) if grouped.kind == NUMBERS else [],
        "isShare": column.kind == YES_NO,
    }


def _unit_data(results: MapResults, on_page: OnPage) -> PageData:
    sheet, units = results.sheet, on_page.units
    place_on_page = np.full(len(sheet.texts) + 1, -1)  # The last entry keeps -1 as it is.
    place_on_page[units] = np.arange(len(units))
    points, details = sheet.points[units], sheet.details[units]
    is_shown = np.isin(np.arange(len(results.detail_names)), details)
    return {
        "cut": [sheet.texts[i] for i in units] if results.has_units else None,
        "textOf": np.searchsorted(on_page.rows, sheet.rows[units]).tolist(),
        "x": page_numbers(points[:, 0]),
        "y": page_numbers(points[:, 1]),
        "topicOf": sheet.topics[units].tolist(),
        "topicSpots": page_numbers(spots(points, sheet.topics[units], results.n_topics)),
        "details": details.tolist(),
        "detailNames": np.where(is_shown, np.array(results.detail_names, object), "").tolist(),
        "detailSpots": page_numbers(spots(points, details, len(results.detail_names))),
        "order": np.argsort(-sheet.typical[units], kind="stable").tolist(),
        "unusual": page_numbers(sheet.unusual[units], 6),
        "confidence": page_numbers(sheet.confidence[units]),
        "near": place_on_page[sheet.near[units]].ravel().tolist(),
    }


def _passage_data(results: MapResults, on_page: OnPage) -> PageData:
    """A passage goes by its span in its unit. One that is no part of that goes as it is."""
    passages, spans = results.passages, list[object]()
    units, last, done, offset = passages.units[on_page.passages], -1, 0, 0
    for at, unit in zip(on_page.passages.tolist(), units.tolist(), strict=True):
        if unit != last:
            last, done, offset = unit, 0, 0
        whole, passage = results.sheet.texts[unit], passages.wordings[at]
        if (start := whole.find(passage, done)) < 0:
            spans.append(passage)
            continue
        first = offset + _js_length(whole[done:start])
        done, offset = start + len(passage), first + _js_length(passage)
        spans.append([first, offset])
    return {"unitOf": np.searchsorted(on_page.units, units).tolist(), "spans": spans}


def _js_length(text: str) -> int:
    """Return a text's length as JavaScript counts it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def page_numbers(values: np.ndarray, digits: int = 3) -> list[Any]:
    """Round some numbers for JSON, which has null for NaN."""
    return np.where(np.isnan(values), np.array(None), values.astype(float).round(digits)).tolist()


class Facet(NamedTuple):
    """Each text's group. ``kind`` is "values", "numbers" or "dates"; or "ids", with no groups."""

    kind: str
    groups: list[str]
    codes: list[int]  # -1 for an empty cell.

    @property
    def n_in_order(self) -> int:
        """The number of groups, without a last one of stray dates."""
        return len(self.groups) - (self.kind == DATES and self.groups[-1].endswith(_STRAYS))


def facet(column: TypedColumn, cells: list[str]) -> Facet:
    """Group a column's values, which were read from the ``cells``."""
    is_filled = ~np.isnan(column.values)
    values, codes = column.values[is_filled], np.full(len(is_filled), -1)
    if column.kind == IDS:
        return Facet(IDS, [], [])
    if column.kind == CATEGORIES:
        kind, groups = CATEGORIES, [*column.names[:_MOST_VALUES], "(others)"][: len(column.names)]
        codes[is_filled] = values.clip(max=_MOST_VALUES)
    elif column.kind == DATES:
        kind, (groups, codes[is_filled]) = DATES, _periods(values)
    else:
        kind, (groups, codes[is_filled]) = NUMBERS, _ranges(values)
    # Yes and no, and a scale's words, are shown as they are typed.
    if column.kind == YES_NO or (column.levels and len(groups) == len(np.unique(values))):
        groups = [cells[int((codes == code).argmax())].strip() for code in range(len(groups))]
    return Facet(kind, groups, codes.tolist())


def _ranges(values: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Keep few numbers as they are. Cut more into ranges with about as many texts each."""
    distinct = lows = np.unique(values)
    if len(distinct) > _MOST_NUMBERS:
        lows = np.unique(np.quantile(values, np.arange(_RANGES) / _RANGES, method="lower"))
    highs = distinct[np.r_[np.searchsorted(distinct, lows[1:]) - 1, -1]]
    groups = [
        f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"
        for low, high in zip(lows, highs, strict=True)
    ]
    return groups, np.searchsorted(lows, values, "right") - 1


def _periods(days: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Group dates as trends do. The few that lie far from the rest make a last group."""
    periods = Periods.of(days)
    groups, is_stray = periods.names, periods.of_text < 0
    if is_stray.any():
        years = np.unique(
            days[is_stray].astype(int).astype("datetime64[D]").astype("datetime64[Y]")
        )
        groups.append(f"{', '.join(map(str, years)) if len(years) < 4 else 'Other'} {_STRAYS}")
    return groups, np.where(is_stray, len(groups) - 1, periods.of_text)
