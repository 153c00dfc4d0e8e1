"""What the page's script is told of the texts. No edit of the themes changes it.

``page/types.js`` describes the same fields.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from dgtext._core import _limits
from dgtext.findings._results import MapResults
from dgtext.findings._tables import free_names
from dgtext.io.values._typed_columns import NUMBERS, YES_NO, TypedColumn, as_categories
from dgtext.passages.preparing._answers import QUESTION
from dgtext.reports._columns import KeptColumns
from dgtext.reports._facets import facet
from dgtext.reports._spots import PALETTE, TOPIC_ZOOM, spots

PageData = dict[str, Any]


class OnPage(NamedTuple):
    """The positions of the texts that a page holds, and of their passages and sentences."""

    rows: np.ndarray
    passages: np.ndarray
    sentences: np.ndarray

    @classmethod
    def of(cls, results: MapResults, kept: KeptColumns, most: int | None = None) -> Self:
        """Choose texts at random, with up to ``most`` passages and what characters a page holds."""
        n_texts, most = len(results.texts), most or _limits.PAGE_POINTS
        sizes = np.zeros(n_texts, np.int64)
        for column in [results.texts] * (1 + results.has_passages) + [*kept.cells.values()]:
            sizes += np.fromiter(map(len, column), np.int64, n_texts)
        order = np.random.default_rng(0).permutation(n_texts)
        fits = sizes[order].cumsum() <= _limits.PAGE_CHARACTERS * most // _limits.PAGE_POINTS
        fits &= np.bincount(results.sheet.rows)[order].cumsum() <= most
        rows = np.sort(order[: max(1, fits.sum())])
        is_passage = np.isin(results.sheet.rows, rows)
        sentences = np.flatnonzero(is_passage[results.sentences.passages])
        return cls(rows, np.flatnonzero(is_passage), sentences)


def page_places(held: np.ndarray, positions: np.ndarray) -> list[int]:
    """Return where on the page some things are, if it holds them. ``held`` is one of ``OnPage``."""
    return np.flatnonzero(np.isin(held, positions)).tolist()


def text_data(
    results: MapResults, kept: KeptColumns, on_page: OnPage, numbers: np.ndarray | None = None
) -> PageData:
    """Describe the texts on a page. ``numbers`` holds each text's position in its file."""
    rows, duplicates = on_page.rows, results.sheet.duplicates[results.main_passages]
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
        **_passage_data(results, on_page),
        **_sentence_data(results, on_page),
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
        cells = results.sheet.questions[on_page.passages].tolist()
        described = _described(as_categories(QUESTION, cells), cells)
        columns.append(described | {"name": QUESTION, "isOfPassages": True})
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


def _passage_data(results: MapResults, on_page: OnPage) -> PageData:
    sheet, passages = results.sheet, on_page.passages
    place_on_page = np.full(len(sheet.texts) + 1, -1)  # The last entry keeps -1 as it is.
    place_on_page[passages] = np.arange(len(passages))
    points, details = sheet.points[passages], sheet.details[passages]
    is_shown = np.isin(np.arange(len(results.detail_names)), details)
    return {
        "cut": [sheet.texts[i] for i in passages] if results.has_passages else None,
        "textOf": np.searchsorted(on_page.rows, sheet.rows[passages]).tolist(),
        "x": page_numbers(points[:, 0]),
        "y": page_numbers(points[:, 1]),
        "topicOf": sheet.topics[passages].tolist(),
        "topicSpots": page_numbers(spots(points, sheet.topics[passages], results.n_topics)),
        "details": details.tolist(),
        "detailNames": np.where(is_shown, np.array(results.detail_names, object), "").tolist(),
        "detailSpots": page_numbers(spots(points, details, len(results.detail_names))),
        "order": np.argsort(-sheet.typical[passages], kind="stable").tolist(),
        "unusual": page_numbers(sheet.unusual[passages], 6),
        "confidence": page_numbers(sheet.confidence[passages]),
        "near": place_on_page[sheet.near[passages]].ravel().tolist(),
    }


def _sentence_data(results: MapResults, on_page: OnPage) -> PageData:
    """A sentence goes by its span in its passage. One that is no part of that goes as it is."""
    sentences, spans = results.sentences, list[object]()
    passages, last, done, units = sentences.passages[on_page.sentences], -1, 0, 0
    for at, passage in zip(on_page.sentences.tolist(), passages.tolist(), strict=True):
        if passage != last:
            last, done, units = passage, 0, 0
        whole, sentence = results.sheet.texts[passage], sentences.texts[at]
        if (start := whole.find(sentence, done)) < 0:
            spans.append(sentence)
            continue
        first = units + _units(whole[done:start])
        done, units = start + len(sentence), first + _units(sentence)
        spans.append([first, units])
    return {"passageOf": np.searchsorted(on_page.passages, passages).tolist(), "spans": spans}


def _units(text: str) -> int:
    """Return a text's length as JavaScript counts it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def page_numbers(values: np.ndarray, digits: int = 3) -> list[Any]:
    """Round some numbers for JSON, which has null for NaN."""
    return np.where(np.isnan(values), np.array(None), values.astype(float).round(digits)).tolist()
