"""Which row of a code frame stands under which. docs/code-frames.md states the layouts.

A path is the names of a theme's parents from the top down, and then perhaps its own.
"""

import re
from typing import NamedTuple

from dgtext.io.reading._cells import plain
from dgtext.io.values._typed_columns import cell_key

ThemePath = tuple[str, ...]
_PATH_GAP = re.compile(r"\s*[>›»](?!\s*[\d=$£€])\s*")  # "Wait > 10 minutes" is no path.
_NET_MARK = re.compile(
    r"(?i:\s*[(\[](?:sub.?)?net[)\]]\s*|^(?:sub.?)?net\s*(?::|[-–] )\s*)"
    r"|^(?:SUB.?)?NET\s+(?=\w[a-z])|[\s-]+(?:SUB.?)?NET$"
)
NET, SUBNET, NO_NET = range(3)  # A row stands under the last one of a lower rank.
_LEAST_INDENT = 2  # One space may be a slip.


class FrameRow(NamedTuple):
    """What one row says of its place in a frame."""

    place: str  # How an error names it.
    path: ThemePath  # As its cell of a name has it. That is mostly the name alone.
    parent: ThemePath  # As its cells of parents have it. A parent may go by its code.
    code: str
    indent: int
    rank: int


def path_in(cell: str) -> ThemePath:
    """Read a cell such as "Facilities > Cafe". A net's name loses its mark."""
    parts = (_NET_MARK.sub("", part) or part for part in _PATH_GAP.split(" ".join(cell.split())))
    return tuple(filter(None, parts))


def spelled_path(path: ThemePath) -> str:
    """Write a path as a frame would."""
    return " > ".join(path)


def rank_of(name: str) -> int:
    """Tell whether a name is marked as that of a net or a subnet, as "Arrival (NET)" is."""
    mark = _NET_MARK.search(name.strip())
    return NO_NET if not mark else SUBNET if "sub" in mark[0].lower() else NET


def code_key(cell: str) -> str:
    """Return a number as it is compared. A spreadsheet may turn 01 into 1, 1.0 or 1,0."""
    key = re.sub("[−–]", "-", plain(cell)).removeprefix("+")
    if not re.fullmatch(r"-?\d+([.,]\d+)*\.?", key):
        return key
    return re.sub(r"^0+(?=\d)|\.0*$", "", key.replace(",", "."))


def parents_by_theme(rows: list[FrameRow]) -> dict[int, ThemePath]:
    """Return the parents of each row that is a theme, by its position. The others are parents."""
    spellings = dict[str, str]()
    outline, lookup = _rows_above(rows), _rows_by_key(rows)
    paths = [
        tuple(
            spellings.setdefault(cell_key(part), part) for part in _path(i, rows, outline, lookup)
        )
        for i in range(len(rows))
    ]
    of_parents = {path[:end] for path in paths for end in range(len(path))}
    for row, path in zip(rows, paths, strict=True):
        if row.rank != NO_NET and path not in of_parents:
            raise ValueError(
                f"In themes, {row.place} is the net {path[-1]!r}, but no theme stands under it. A "
                "net comes before its themes."
            )
    return {i: path[:-1] for i, path in enumerate(paths) if path not in of_parents}


def _rows_above(rows: list[FrameRow]) -> list[int | None]:
    """Find each row's parent in an outline: the row that it is indented under, or the last net.

    If a net's themes are indented, the next row that is not ends it.
    """
    above, open_rows = list[int | None](), list[int]()

    def holds(upper: int, row: FrameRow) -> bool:
        least = rows[upper].indent + _LEAST_INDENT
        return row.indent >= least or (
            row.rank > rows[upper].rank and rows[upper + 1].indent < least
        )

    for i, row in enumerate(rows):
        while open_rows and not holds(open_rows[-1], row):
            open_rows.pop()
        above.append(open_rows[-1] if open_rows else None)
        open_rows.append(i)
    return above


def _rows_by_key(rows: list[FrameRow]) -> dict[str, int]:
    """Look rows up by their names and codes. A theme that has its parent's name is not that."""
    names = {
        plain(row.path[0]): i
        for i, row in reversed([*enumerate(rows)])
        if len(row.path) == 1 and [*map(plain, row.parent[-1:])] != [plain(row.path[0])]
    }
    return names | {code_key(row.code): i for i, row in enumerate(rows) if row.code}


def _path(
    position: int, rows: list[FrameRow], outline: list[int | None], lookup: dict[str, int]
) -> ThemePath:
    """Follow a row's parents up. A path counts first, then a column, a number and the outline."""
    path: ThemePath = ()
    for _ in rows:
        row = rows[position]
        path, upper = (*row.path, *path), outline[position]
        if len(row.path) > 1:
            return path
        if row.parent:
            upper = lookup.get(code_key(row.parent[0])) if len(row.parent) == 1 else None
            if upper is None:
                return (*row.parent, *path)
        upper = upper if row.parent else lookup.get(code_key(row.code).rpartition(".")[0], upper)
        if upper is None:
            return path
        position = upper
    raise ValueError(f"In themes, {rows[position].place} stands under itself.")
