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
        place = match.end() - 1
        mark = paragraph[place]
        waiting = open_marks.get(_OPENER_OF.get(mark, mark), [])
        if match["stray"]:
            strays.append(place)
        elif waiting and (match["quote"] or mark in _OPENER_OF):
            waiting.pop()
        elif mark in _OPENER_OF or (match["quote"] and not _opens_quotation(paragraph, place)):
            strays.append(place)
        else:
            waiting.append(place)
    strays += [place for waiting in open_marks.values() for place in waiting]
    return _hidden(paragraph, strays)


def _opens_quotation(paragraph: str, place: int) -> bool:
    """Tell an opening quote from a mark for inches or feet, and from an apostrophe."""
    before = paragraph[place - 1 : place]
    follows_word = before.isdigit() or (before.isalpha() and before.lower() != before.upper())
    return not follows_word and not _CLIPPED.match(paragraph, place)


def _hidden(paragraph: str, places: list[int]) -> str:
    if not places:
        return paragraph
    characters = list(paragraph)
    for place in places:
        # A closing mark straight after a sentence's end belongs to that sentence.
        if paragraph[place - 1 : place] not in (".", "!", "?") or paragraph[place] in "<>([{":
            characters[place] = _HIDDEN
    return "".join(characters)
