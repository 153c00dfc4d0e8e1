"""Brackets and quotes that enclose nothing, such as those of ":(", "< 5" and 27".

The sentence splitter keeps whatever lies between two such marks in one sentence, so they are
hidden from it.
"""

import re

_HIDDEN = "~"  # It neither ends a sentence nor encloses one.
_OPENER_OF = {")": "(", "]": "[", "}": "{", "\uff09": "\uff08"}
_MARK = re.compile(
    r"(?P<stray>[<>]|[:;=]['^-]?[(\[](?![(\[]*+\w)|(?<=[:;])\)|(?<=[:;]-)\)|(?<==)\))"
    r"""|(?P<quote>"|(?<!\w)'|'(?!\w))"""
    r"|[(\[{\uff08)\]}\uff09]"
)
# An apostrophe that stands for letters left out, as in the '90s and rock 'n roll.
_CLIPPED = re.compile(r"'(?:\d\d|n\b|em\b|til|tis\b|twas\b|cause\b|bout\b)", re.IGNORECASE)


def hide_stray_marks(paragraph: str) -> str:
    """Return a text of the same length, in which only brackets and quotes that pair are left."""
    strays = list[int]()
    open_marks: dict[str, list[int]] = {mark: [] for mark in [*_OPENER_OF.values(), '"', "'"]}
    for match in _MARK.finditer(paragraph):
        position = match.end() - 1
        mark = paragraph[position]
        waiting = open_marks.get(_OPENER_OF.get(mark, mark), [])
        if match["stray"] or (waiting and _is_inch_in_quotation(paragraph, position)):
            strays.append(position)
        elif waiting and (match["quote"] or mark in _OPENER_OF):
            waiting.pop()
        elif mark in _OPENER_OF or (match["quote"] and not _opens_quotation(paragraph, position)):
            strays.append(position)
        else:
            waiting.append(position)
    strays += [position for waiting in open_marks.values() for position in waiting]
    return _hidden(paragraph, strays)


def _opens_quotation(paragraph: str, position: int) -> bool:
    """Tell an opening quote from a mark for inches or feet, and from an apostrophe."""
    before = paragraph[position - 1 : position]
    follows_word = before.isnumeric() or (before.isalpha() and before.lower() != before.upper())
    return not follows_word and not _CLIPPED.match(paragraph, position)


def _is_inch_in_quotation(paragraph: str, position: int) -> bool:
    """Tell an inch mark from a closing quote: only after the first does another quote close."""
    if paragraph[position] != '"' or not paragraph[position - 1].isnumeric():
        return False
    following = paragraph.find('"', position + 1)
    return following > 0 and (
        paragraph[following - 1].isalpha() or paragraph[following - 1] in ".,!?"
    )


def _hidden(paragraph: str, positions: list[int]) -> str:
    if not positions:
        return paragraph
    characters = list(paragraph)
    for position in positions:
        # A closing mark straight after a sentence's end belongs to that sentence.
        if (
            paragraph[position - 1 : position] not in (".", "!", "?")
            or paragraph[position] in "<>([{"
        ):
            characters[position] = _HIDDEN
    return "".join(characters)
