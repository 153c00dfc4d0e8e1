"""Finding the header of a table, and the columns of texts and labels in it."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import multimode
from typing import Any, NamedTuple

HEAD_ROWS = 50  # A title may take this many rows above the header.
_TEXT_NAMES = ("text", "texts", "sentence", "review", "content", "body", "document", "message")
_LABEL_NAMES = ("label", "labels", "class", "category", "target", "sentiment")


class Record(NamedTuple):
    """One text, its label if labels were asked for, and where it stands."""

    text: str
    label: str | None
    place: str


class Wanted(NamedTuple):
    """The ``--text`` and ``--label`` flags, and whether the command needs labels."""

    text: str | None
    label: str | None
    needs_labels: bool


class Layout(NamedTuple):
    """Where a table's data begins, and which cells of a row to take."""

    first_row: int
    width: int
    text: int
    label: int | None


def find_layout(rows: Sequence[Sequence[Any]], wanted: Wanted) -> Layout:
    """Find the header in the first rows of a table. A number for ``--text`` means there is none."""
    names = [[plain(cell) for cell in row] for row in rows]
    reach = [max((i + 1 for i, name in enumerate(row) if name), default=0) for row in names]
    if not any(reach):
        raise ValueError("it holds no rows.")
    # A title stops short of the last column that the data fills.
    usual = max(multimode([*filter(None, reach)][-10:]))
    wide = [i for i, own in enumerate(reach) if own >= usual]
    if (wanted.text or "").isdecimal():
        width = max(map(len, rows))
        text, label = columns([str(i + 1) for i in range(width)], wanted)
        return Layout(0, width, text, label)

    accepted = {plain(wanted.text)} if wanted.text else set(_TEXT_NAMES)
    naming = [i for i, row in enumerate(names) if accepted & set(row)]

    def is_header(i: int) -> bool:
        """A cell of data or of a title may be "review" too. Ask for more than the name."""
        named = bool(wanted.text) or "text" in names[i]
        if i not in wide:  # The data below is ragged, or its last column has no name.
            alone = not set(naming) & set(wide) and sum(map(bool, names[i])) > 1
            return alone and (named or len(rows[i]) < usual)
        only_one = len(set(naming) & set(wide)) == 1
        has_both = usual == 1 or bool(wanted.text) or bool(set(names[i]) & set(_LABEL_NAMES))
        return i == wide[0] or (only_one and (i - 1 not in wide or (named and has_both)))

    if (header := next(filter(is_header, naming), None)) is None:
        header = wide[0]  # The likeliest header serves to list the columns in an error.
        if sum(map(bool, names[header])) == 1 and not wanted.text:
            raise ValueError(
                f"its one column begins with {cell_text(rows[header][usual - 1])!r:.50}. "
                "Pass --text with the header's name, or --text 1 if there is no header."
            )
    return Layout(header + 1, len(rows[header]), *columns(rows[header], wanted))


def columns(header: Sequence[Any], wanted: Wanted) -> tuple[int, int | None]:
    """Return the positions of the text column and, if it is wanted, the label column."""
    text = _column(header, wanted.text, _TEXT_NAMES, "--text")
    if not (wanted.label or wanted.needs_labels):
        return text, None
    label = _column(header, wanted.label, _LABEL_NAMES, "--label")
    if label == text:
        raise ValueError("--text and --label name the same column.")
    return text, label


def records(rows: Iterable[tuple[str, Sequence[Any]]], layout: Layout) -> Iterator[Record]:
    """Take the wanted cells of each row. A short row's missing cells are empty."""
    for place, row in rows:
        cells = [*row, *[None] * (layout.width - len(row))]
        label = None if layout.label is None else cell_text(cells[layout.label]).strip()
        yield Record(cell_text(cells[layout.text]), label, place)


def cell_text(cell: Any) -> str:
    """Return a cell as it was typed. "NA" and "null" are texts; only no value is empty."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | dict | bytes):
        raise ValueError(f"a cell holds {cell!r:.40}, which is not text.")
    if cell is None or cell != cell:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def plain(name: Any) -> str:
    """Return a name without its case and stray spaces."""
    return " ".join(cell_text(name).split()).casefold()


def _column(header: Sequence[Any], name: str | None, usual: Sequence[str], flag: str) -> int:
    names = [plain(cell) for cell in header]
    found = [i for i, own in enumerate(names) if (own == plain(name) if name else own in usual)]
    if len(found) > 1:  # An exact spelling decides, and so does the flag's own name.
        found = [i for i in found if cell_text(header[i]) == (name or flag[2:])] or found
    if len(found) == 1:
        return found[0]
    if len(header) == 1 and not name and flag == "--text":
        return 0
    listed = ", ".join(f"{cell_text(cell)!r:.40}" for cell in header[:20])
    if found:
        raise ValueError(f"{len(found)} of the columns {listed} could be {flag}. Name just one.")
    if name:
        raise ValueError(f"there is no column {name!r} for {flag}. The columns are {listed}.")
    raise ValueError(f"choose a column with {flag}. The columns are {listed}.")
