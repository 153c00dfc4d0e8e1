"""What the page sends. Each is an object of JSON, whose missing fields are empty."""

from typing import Any, Literal, TypeVar

import msgspec

from dgtext.project.edits._judgements import CheckText, JudgePassage
from dgtext.project.edits._key_points import HideKeyPoint, MergeKeyPoints, RewordKeyPoint, SwapQuote
from dgtext.project.edits._model import WithdrawModel
from dgtext.project.edits._settings import SetRoles
from dgtext.project.edits._themes import (
    AddTheme,
    ChangeTheme,
    DeleteTheme,
    MergeThemes,
    PasteThemes,
    SplitTheme,
)

T = TypeVar("T")
PageEdit = (
    AddTheme
    | PasteThemes
    | ChangeTheme
    | DeleteTheme
    | MergeThemes
    | SplitTheme
    | RewordKeyPoint
    | HideKeyPoint
    | MergeKeyPoints
    | SwapQuote
    | JudgePassage
    | CheckText
    | SetRoles
    | WithdrawModel
)


class _Request(msgspec.Struct, frozen=True, rename="camel"):
    pass


class FileOptions(_Request, frozen=True):
    """How a file is to be read."""

    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    has_no_header: bool = False


class Choices(_Request, frozen=True):
    """What a file's columns are for, and how it is to be mapped."""

    texts: tuple[str, ...] = ()
    score: str = ""
    date: str = ""
    keep: tuple[str, ...] = ()
    scale: str = ""
    date_format: str = ""
    language: str = ""
    passages: bool = False
    by: str = ""
    missing: str = ""


class SheetOptions(_Request, frozen=True):
    """What an uploaded spreadsheet is, and whether its themes take the place of all the others."""

    kind: Literal["codebook", "frame", "coded"] = "codebook"
    sheet: str = ""
    replaces: bool = False


class ModelChoice(_Request, frozen=True):
    """The language model that is to read the project's texts."""

    name: str = ""
    url: str = ""
    budget: int = 0
    language: str = ""


class Asked(_Request, frozen=True):
    """The fields of any other request."""

    edits: tuple[dict[str, Any], ...] = ()
    edit: int = 0  # The number of the one that is to be undone, or done again.
    id: str = ""  # Of a project.
    kind: str = ""  # Of a download; or "job", if only that is to be cancelled.
    lines: str = ""  # Of a pasted list.
    theme: str = ""
    more: int = 0  # So many more passages than usual.


def read_request(given: object, kind: type[T]) -> T:
    """Check a request. A number may be spelled, as it is in an address."""
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"The request is malformed: {error}. Load the page again.") from None
