"""A report as one HTML file. Users' text travels as packed JSON, and is never parsed as markup."""

import base64
import gzip
import hashlib
import html
import json
import re
import warnings
from collections.abc import Iterable
from importlib.resources import files
from string import Template

import numpy as np

from dgtext.findings._results import MapResults
from dgtext.findings.answers._report import Report
from dgtext.io._safe_text import printable
from dgtext.reports._columns import KeptColumns
from dgtext.reports._page_coding import coding_data, findings_data
from dgtext.reports._page_texts import OnPage, PageData, text_data

# The files that the page and the workbench share. They become one script, in this order.
_SCRIPTS = (
    *(
        "place",
        "dom",
        "presses",
        "data",
        "search",
        "book",
        "state",
        "choice",
        "figures",
        "download",
    ),
    *("dots", "view", "gestures", "names", "map", "split", "table", "charts", "findings"),
    *("lists", "panel", "strips", "paper", "app"),
)
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export |^ */\*\*(?:(?!\*/).)*\*/\n", re.M | re.S)
_PLAIN_BYTES = 1_500_000  # Less data is not compressed, so that older browsers can read it.


def page(
    results: MapResults,
    kept: KeptColumns,
    report: Report,
    numbers: np.ndarray | None = None,
    most: int | None = None,
) -> str:
    """Return the page as HTML. Beyond ``most`` units, or a limit on size, it has a sample.

    ``numbers`` holds each text's position in its file, if some of the file was left out.
    """
    on_page, n_texts = OnPage.of(results, kept, most), len(results.texts)
    if len(on_page.rows) < n_texts and not most:
        shown = f"The page shows a random {len(on_page.rows):,} of the {n_texts:,} texts."
        warnings.warn(shown, stacklevel=3)
    data = {
        "texts": text_data(results, kept, on_page, numbers),
        "coding": coding_data(results, report, on_page),
    }
    return _filled(data, "main.js", "report.html", results, kept)


def findings_page(results: MapResults, kept: KeptColumns, report: Report) -> str:
    """Return a page with the report and the themes' figures, and with no text but its quotes."""
    data = findings_data(results, report) | {"title": kept.roles.title}
    return _filled(data, "brief.js", "brief.html", results, kept)


def _filled(data: PageData, start: str, body: str, results: MapResults, kept: KeptColumns) -> str:
    """Put some data into the page, with the names of its first script and of its body."""
    packed = as_json(data)
    if len(packed) > _PLAIN_BYTES:
        packed = gzip.compress(packed, 3, mtime=0)
    script, digest = page_script([page_asset("packed.js"), page_asset(start)])
    return Template(page_asset("page.html")).substitute(
        title=html.escape(printable(kept.roles.title)),
        names=html.escape(printable("; ".join(results.theme_names[:-1]))),
        style=page_style(),
        report=page_asset(body),
        script=script,
        digest=digest,
        data=base64.b64encode(packed).decode(),
    )


def framed(whole: str) -> str:
    """Wrap a page for a notebook, out of which it cannot reach."""
    # Printing counts as a modal dialog.
    frame = 'title="Map of texts" sandbox="allow-scripts allow-downloads allow-modals"'
    style = 'style="width: 100%; height: 700px; border: 1px solid #ccc"'
    return f'<iframe {frame} {style} srcdoc="{html.escape(whole)}"></iframe>'


def as_json(data: PageData) -> bytes:
    """Spell data for a script. NumPy's numbers become plain ones."""
    return json.dumps(
        data, separators=(",", ":"), default=np.generic.item, allow_nan=False
    ).encode()


def page_script(own_modules: Iterable[str]) -> tuple[str, str]:
    """Join the shared modules and some more. Return the digest too, by which a page allows them."""
    modules = [*(page_asset(f"{name}.js") for name in _SCRIPTS), *own_modules]
    script = "".join(_MODULE_SYNTAX.sub("", module) for module in modules)
    return script, base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def page_style() -> str:
    """Return the style that the page and the workbench share."""
    return "".join(
        page_asset(f"{name}.css") for name in ("base", "answers", "map", "texts", "layout")
    )


def page_asset(name: str) -> str:
    """Read one of the page's files."""
    return (files("dgtext.reports") / "page" / name).read_text("utf-8")
