"""What both results share: printing, notebooks, CSV and HTML."""

import base64
import html
import io
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import pandas as pd

from dgtext.io._drafts import FilePath, replacing
from dgtext.io._safe_text import as_text, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ font: 16px/1.5 system-ui, sans-serif; color: #1b1b1b; background: white;
       max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }}
section {{ overflow-x: auto; }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums; }}
th, td {{ padding: .25rem .7rem; border-bottom: 1px solid #ddd; text-align: right; }}
td {{ white-space: nowrap; }}
tbody th {{ text-align: left; font-weight: normal; }}
img {{ max-width: 100%; }}
</style>
</head>
<body>
<h1>{title}</h1>
<img alt="A plot of the main table below" src="data:image/png;base64,{picture}">
{sections}
</body>
</html>
"""


class Section(NamedTuple):
    """A table as it is shown, with its heading and what a reader must know of it."""

    heading: str
    note: str
    table: pd.DataFrame


class ScoreReport(ABC):
    """A result that prints, displays in a notebook, plots and saves."""

    _title: ClassVar[str]
    table: pd.DataFrame

    @abstractmethod
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the main table, and return the matplotlib Axes."""

    @abstractmethod
    def _sections(self) -> list[Section]: ...

    def to_csv(self, path: FilePath | None = None) -> str:
        """Return ``table`` as CSV, and write it to ``path`` if one is given.

        A name that a spreadsheet would run as a formula gets a leading apostrophe.
        """
        table = self.table.rename(index=as_text, columns=as_text)
        return _save(table.to_csv(lineterminator="\r\n"), path)

    def to_html(self, path: FilePath | None = None) -> str:
        """Return one self-contained HTML page, and write it to ``path`` if one is given."""
        from matplotlib.figure import Figure

        figure, png = Figure(self._figure_size(), layout="constrained"), io.BytesIO()
        self.plot(figure.subplots())
        figure.savefig(png, format="png", dpi=110)
        picture = base64.b64encode(png.getvalue()).decode()
        page = _PAGE.format(title=self._title, picture=picture, sections=self._repr_html_())
        return _save(page, path)

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{heading}\n{note}\n\n{_shown(table).to_string()}"
            for heading, note, table in self._sections()
        )

    def _repr_html_(self) -> str:
        # The classes keep a notebook's MathJax away from a name that holds dollar signs.
        return "\n".join(
            f'<section class="tex2jax_ignore mathjax_ignore"><h2>{html.escape(heading)}</h2>'
            f"<p>{html.escape(note)}</p>"
            f"{_shown(table).to_html(border=0)}</section>"
            for heading, note, table in self._sections()
        )

    def _figure_size(self) -> tuple[float, float]:
        return 8.0, min(1.5 + 0.35 * len(self.table), 40)


def _shown(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(index=printable, columns=printable).rename_axis(index=None, columns=None)


def _save(content: str, path: FilePath | None) -> str:
    if path is not None:
        with replacing(path) as draft:
            draft.write_text(content, encoding="utf-8", errors="replace", newline="")
    return content
