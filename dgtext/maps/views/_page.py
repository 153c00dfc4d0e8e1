"""A map as one HTML file. Users' text travels as packed JSON, and is never parsed as markup."""

import base64
import gzip
import hashlib
import html
import json
import re
import warnings
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from dgtext._core import _limits
from dgtext.io._output import cell_as_text
from dgtext.io._safe_text import printable
from dgtext.maps._results import MapResults
from dgtext.maps._tables import free_names, later_headings
from dgtext.maps.views._facets import facet
from dgtext.maps.views._spots import PALETTE, TOPIC_ZOOM, colours, spots, topic_colours

_Data = dict[str, object]  # What the page's script reads.
_SCRIPTS = "dom", "data", "download", "dots", "names", "view", "charts", "panels", "main"
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.M)  # The files become one script.


def page(
    results: MapResults,
    title: str,
    columns: Any = None,
    label: str | None = None,
    most: int | None = None,
) -> str:
    """Return the page as HTML. Beyond ``most`` texts, or the limit on characters, it has a sample.

    ``columns`` holds the user's values for each text, and ``label`` names the one to colour by.
    """
    texts = results.sheet.texts
    cells = columns_of(columns, len(texts))
    if label is not None and label not in cells:
        raise ValueError(f"label must be one of the columns {[*cells]}; got {label!r}.")
    rows = _sample([texts, *cells.values()], most or _limits.PAGE_POINTS)
    if len(rows) < len(texts) and not most:
        message = f"The page shows a random {len(rows):,} of the {len(texts):,} texts."
        warnings.warn(message, stacklevel=3)
    data = {
        "title": str(title),
        **_kept_columns(cells, label, rows),
        **_topics(results, rows),
        **_texts(results, rows),
    }
    return _html(data, title, results.topic_names[:-1])


def framed(whole: str) -> str:
    """Wrap a page for a notebook, out of which it cannot reach."""
    frame = 'title="Map of texts" sandbox="allow-scripts allow-downloads"'
    style = 'style="width: 100%; height: 700px; border: 1px solid #ccc"'
    return f'<iframe {frame} {style} srcdoc="{html.escape(whole)}"></iframe>'


def columns_of(columns: Any, n_texts: int) -> dict[str, list[str]]:
    """Read a DataFrame, a named Series or a dict as columns of text."""
    if columns is None:
        return {}
    if hasattr(columns, "to_frame"):
        columns = columns.to_frame()
    if hasattr(columns, "items"):
        pairs = [*columns.items()]
    elif hasattr(columns, "get_columns"):  # polars.
        pairs = [(column.name, column) for column in columns.get_columns()]
    else:
        raise ValueError(f"columns must be a DataFrame or a dict; got {type(columns).__name__}.")
    cells = dict[str, list[str]]()
    for name, column in pairs:
        if str(name) in cells:
            raise ValueError(f"Two of the columns are named {name!r}.")
        if isinstance(column, str) or not hasattr(column, "__len__") or len(column) != n_texts:
            raise ValueError(
                f"The column {name!r} must have a value for each of {n_texts:,} texts."
            )
        cells[str(name)] = [*map(cell_as_text, column)]
    return cells


def _kept_columns(cells: dict[str, list[str]], label: str | None, rows: np.ndarray) -> _Data:
    """Describe the user's columns, for the texts at the positions ``rows``."""
    headings, kept = dict(zip(cells, free_names(cells), strict=True)), []
    for name, column in cells.items():
        shown = [column[i] for i in rows]
        grouped = facet(name, shown)
        described = {"name": headings[name], "cells": shown, "inOrder": grouped.n_in_order}
        kept.append(described | grouped._asdict())
    return {
        "columns": kept,
        "label": None if label is None else headings[label],
        "laterHeadings": later_headings([*headings.values()]),
    }


def _topics(results: MapResults, rows: np.ndarray) -> _Data:
    """Describe the themes, the topics and the finer topics, and say where their names stand."""
    sheet, points = results.sheet, results.sheet.points[rows]
    topic_spots = spots(points, sheet.topics[rows], len(results.topics))
    detail_spots = spots(points, sheet.details[rows], len(results.detail_names))
    theme_spots = spots(points, results.text_themes[rows], len(results.themes))
    theme_colours = colours(theme_spots)
    return {
        "palette": PALETTE,
        "topicZoom": TOPIC_ZOOM,
        "themeNames": results.theme_names,
        "themeColours": theme_colours,
        "themeSpots": _numbers(theme_spots),
        "topicThemes": results.theme_of_topic.tolist(),
        "topicNames": results.topic_names,
        "topicPhrases": [*results.topics["phrases"].sort_index(), []],
        "topicColours": topic_colours(theme_colours, results.theme_of_topic[:-1]),
        "topicSpots": _numbers(topic_spots),
        "detailNames": results.detail_names,
        "detailSpots": _numbers(detail_spots),
    }


def _texts(results: MapResults, rows: np.ndarray) -> _Data:
    """Describe the texts at the positions ``rows``."""
    sheet = results.sheet
    position_on_page = np.full(len(sheet.texts) + 1, -1)  # The last entry keeps -1 as it is.
    position_on_page[rows] = np.arange(len(rows))
    return {
        "total": len(sheet.texts),
        "threshold": results.duplicate_threshold,
        "duplicateSizes": np.bincount(sheet.duplicates + 1)[1:].tolist(),
        "rows": rows.tolist(),
        "texts": [sheet.texts[i] for i in rows],
        "x": _numbers(sheet.points[rows, 0]),
        "y": _numbers(sheet.points[rows, 1]),
        "topics": sheet.topics[rows].tolist(),
        "details": sheet.details[rows].tolist(),
        "typical": _numbers(sheet.typical[rows]),
        "unusual": _numbers(sheet.unusual[rows], 6),
        "confidence": _numbers(sheet.confidence[rows]),
        "near": position_on_page[sheet.near[rows]].tolist(),
        "duplicates": sheet.duplicates[rows].tolist(),
    }


def _html(data: _Data, title: str, topic_names: list[str]) -> str:
    """Fill the template with the packed ``data``, the script and the style."""
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 4, mtime=0)
    script = "".join(_MODULE_SYNTAX.sub("", _asset(f"{name}.js")) for name in _SCRIPTS)
    digest = hashlib.sha256(script.encode()).digest()  # The page may run no other script.
    return Template(_asset("page.html")).substitute(
        title=html.escape(printable(title)),
        names=html.escape(printable("; ".join(topic_names))),
        style=_asset("page.css"),
        script=script,
        digest=base64.b64encode(digest).decode(),
        data=base64.b64encode(packed).decode(),
    )


def _sample(columns: list[list[str]], most: int) -> np.ndarray:
    """Choose up to ``most`` rows at random, and no more than the page has characters for."""
    n_rows = len(columns[0])
    sizes = np.zeros(n_rows, np.int64)
    for column in columns:
        sizes += np.fromiter(map(len, column), np.int64, n_rows)
    order = np.random.default_rng(0).permutation(n_rows)[:most]
    room = _limits.PAGE_CHARACTERS * most // _limits.PAGE_POINTS
    n_fitting = np.count_nonzero(sizes[order].cumsum() <= room)
    return np.sort(order[: max(1, n_fitting)])


def _numbers(values: np.ndarray, digits: int = 3) -> list[Any]:
    return np.where(np.isnan(values), np.array(None), values.astype(float).round(digits)).tolist()


def _asset(name: str) -> str:
    return (files("dgtext.maps.views") / "page" / name).read_text("utf-8")
