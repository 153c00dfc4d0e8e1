"""A table's label cells as ``y``. docs/files.md states the rules."""

import re
import warnings

from dgtext.io.reading._cells import THOUSANDS, plain
from dgtext.io.reading._source import Notes, Record
from dgtext.io.values._reading import missing_line
from dgtext.io.values._typed_columns import NUMBERS, cell_key, typed_column

_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_NO_NUMBER = ("na", "n/a", "#n/a", "nan", "null", "none")
_BETWEEN = re.compile("[,;|]")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


def labels_of(records: list[Record], target_type: str = "auto") -> tuple[list[object], str]:
    """Return the labels, with None for an empty cell, and their type."""
    notes = Notes()
    if lists := [record.place for record in records if isinstance(record.label, tuple)]:
        if target_type not in ("auto", "multilabel"):
            raise ValueError(f"`target_type` is {target_type}, but {lists[0]} holds a list.")
        target_type = "multilabel"
    if target_type != "multilabel":
        records = _as_scores(records, target_type == "continuous")
    if target_type == "auto" and _has_fractions(records):
        target_type = "continuous"
        warnings.warn(
            "Reading the labels as numbers. If they name classes, pass `target_type` multiclass.",
            stacklevel=1,
        )
    if target_type == "continuous":
        labels: list[object] = [*_numbers(records)]
    else:
        names, several = _Names(), target_type == "multilabel"
        labels = [
            None if cell in ("", None) else [*map(names, _split(cell))] if several else names(cell)
            for cell in (record.label for record in records)
        ]
    for record, label in zip(records, labels, strict=True):
        if label is None:
            notes.add("Some texts have no label, so they are used without one", record.place)
    notes.warn()
    return labels, "multiclass" if target_type == "auto" else target_type


def _as_scores(records: list[Record], needs_numbers: bool) -> list[Record]:
    """Empty a score's codes for no answer, as a map does, and number its words if need be."""
    cells = [str(record.label or "") for record in records]
    with warnings.catch_warnings(action="ignore"):  # An odd label is a class, or an error.
        column = typed_column("the labels", cells, may_be_ids=False)
    # Beside "positive" and "negative", "none" is one more class.
    if column.kind != NUMBERS or (0 < len(column.levels) <= 3 and not needs_numbers):
        return records
    if line := missing_line(column._replace(odd={})):
        warnings.warn(line, stacklevel=1)
    labels = {cell_key(word): str(n) for word, n in column.levels.items() if needs_numbers}
    labels |= dict.fromkeys(map(cell_key, column.missing), "")
    return [
        r._replace(label=labels.get(cell_key(cell), r.label))
        for r, cell in zip(records, cells, strict=True)
    ]


class _Names(dict[str, str]):
    """Labels that differ only in case or spaces take their first spelling."""

    def __call__(self, label: object) -> str:
        first = self.setdefault(plain(label), str(label))
        if first != label:
            warnings.warn(f"Reading the label {label!r} as {first!r}.", stacklevel=1)
        return first


def _split(cell: str | tuple[str, ...] | None) -> list[str]:
    if isinstance(cell, str):
        inside = cell[1:-1] if cell[0] + cell[-1] in ("[]", "()", "{}") else cell
        quoted = inside.lstrip()[:1] in ("'", '"') and _QUOTED.findall(inside)
        cell = tuple(map("".join, quoted) if quoted else _BETWEEN.split(inside))
    return [label.strip() for label in cell or () if label.strip()]


def _filled(record: Record) -> bool:
    return plain(record.label) not in ("", *_NO_NUMBER)


def _has_fractions(records: list[Record]) -> bool:
    cells = {str(record.label) for record in records if _filled(record)}
    if not all(map(_NUMBER.fullmatch, cells)):
        return False
    return any(not float(cell.replace(",", ".")).is_integer() for cell in cells)


def _numbers(records: list[Record]) -> list[float | None]:
    for record in filter(_filled, records):
        if not _NUMBER.fullmatch(str(record.label)):
            raise ValueError(f"The label {record.label!r:.40} at {record.place} is not a number.")
    commas = [record for record in records if "," in str(record.label)]
    if commas and all(THOUSANDS.fullmatch(str(record.label)) for record in commas):
        raise ValueError(
            f"The comma in {commas[0].label!r} at {commas[0].place} may mark decimals or "
            "thousands. Write the numbers with a decimal point, and no mark for thousands."
        )
    return [float(str(r.label).replace(",", ".")) if _filled(r) else None for r in records]
