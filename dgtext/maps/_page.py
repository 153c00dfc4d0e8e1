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
from typing import TYPE_CHECKING, Any

import numpy as np

from dgtext._core import _limits
from dgtext.io._cells import printable
from dgtext.io._output import cell_as_text
from dgtext.maps._facets import facet
from dgtext.maps._sheet import PALETTE, Sheet, colours, spots
from dgtext.maps._tables import free_names, names_of

if TYPE_CHECKING:
    import pandas as pd

_SCRIPTS = "dom", "data", "download", "dots", "names", "view", "charts", "panels", "main"
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.M)  # The files become one script.


def page(
    sheet: Sheet,
    topics: "pd.DataFrame",
    details: list[str],
    title: str,
    columns: Any,
    label: str | None,
    threshold: float,
    most: int | None,
) -> str:
    """Return the page. Beyond ``most`` texts, or the limit on characters, it shows a sample."""
    cells, n = columns_of(columns, len(sheet.texts)), len(sheet.texts)
    if label is not None and label not in cells:
        raise ValueError(f"label must be one of the columns {[*cells]}; got {label!r}.")
    rows = _sample([sheet.texts, *cells.values()], most or _limits.PAGE_POINTS)
    if len(rows) < n and not most:
        warnings.warn(f"The page shows a random {len(rows):,} of the {n:,} texts.", stacklevel=4)
    place = np.full(n + 1, -1)  # The last entry keeps -1 as it is.
    place[rows] = np.arange(len(rows))
    names, shown = names_of(topics), sheet.points[rows]
    places = spots(shown, sheet.topics[rows], len(topics))
    kept, headings = [], dict(zip(cells, free_names(cells), strict=True))
    for name, own in cells.items():
        picked = [own[i] for i in rows]
        grouped = facet(name, picked)
        column = {"name": headings[name], "cells": picked, "inOrder": grouped.n_in_order}
        kept.append(column | grouped._asdict())
    data = {
        "title": str(title),
        "total": n,
        "threshold": float(threshold),
        "palette": PALETTE,
        "label": None if label is None else headings[label],
        "columns": kept,
        "topicNames": names,
        "topicPhrases": [*topics["phrases"].sort_index(), []],
        "topicColours": colours(places),
        "topicSpots": _numbers(places),
        "detailNames": details,
        "detailSpots": _numbers(spots(shown, sheet.details[rows], len(details))),
        "duplicateSizes": np.bincount(sheet.duplicates + 1)[1:].tolist(),
        "rows": rows.tolist(),
        "texts": [sheet.texts[i] for i in rows],
        "x": _numbers(shown[:, 0]),
        "y": _numbers(shown[:, 1]),
        "topics": sheet.topics[rows].tolist(),
        "details": sheet.details[rows].tolist(),
        "typical": _numbers(sheet.typical[rows]),
        "unusual": _numbers(sheet.unusual[rows], 6),
        "near": place[sheet.near[rows]].tolist(),
        "duplicates": sheet.duplicates[rows].tolist(),
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 4, mtime=0)
    script = "".join(_MODULE_SYNTAX.sub("", _asset(f"{name}.js")) for name in _SCRIPTS)
    return Template(_asset("page.html")).substitute(
        title=html.escape(printable(title)),
        names=html.escape(printable("; ".join(names[:-1]))),
        style=_asset("page.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(packed).decode(),
    )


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
        pairs = [(own.name, own) for own in columns.get_columns()]
    else:
        raise ValueError(f"columns must be a DataFrame or a dict; got {type(columns).__name__}.")
    cells = dict[str, list[str]]()
    for name, own in pairs:
        if str(name) in cells:
            raise ValueError(f"Two of the columns are named {name!r}.")
        if isinstance(own, str) or not hasattr(own, "__len__") or len(own) != n_texts:
            raise ValueError(
                f"The column {name!r} must have a value for each of {n_texts:,} texts."
            )
        cells[str(name)] = [*map(cell_as_text, own)]
    return cells


def _sample(columns: list[list[str]], most: int) -> np.ndarray:
    n = len(columns[0])
    sizes = sum(np.fromiter(map(len, own), np.int64, n) for own in columns)
    order = np.random.default_rng(0).permutation(n)[:most]
    room = _limits.PAGE_CHARACTERS * most // _limits.PAGE_POINTS
    return np.sort(order[: max(1, (np.take(sizes, order).cumsum() <= room).sum())])


def _numbers(values: np.ndarray, digits: int = 3) -> list[Any]:
    return np.where(np.isnan(values), np.array(None), values.astype(float).round(digits)).tolist()


def _asset(name: str) -> str:
    return (files("dgtext.maps") / "page" / name).read_text("utf-8")
