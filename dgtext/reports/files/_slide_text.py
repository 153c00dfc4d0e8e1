"""Text on a slide. It is set as large as its box allows, so that none overflows."""

import textwrap
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from dgtext.io._safe_text import printable

INK, SOFT = "#1c2330", "#566070"
_POINTS_AN_INCH, _LINE_HEIGHT = 72, 1.22
# Widths of letters, in heights of the type. They are above Calibri's, for other fonts' sake.
_LETTER, _CAPITAL, _WIDE = 0.49, 0.66, 1.05
_SCALES = 1.0, 0.93, 0.86


class Box(NamedTuple):
    """A part of a slide, in inches."""

    left: float
    top: float
    width: float
    height: float

    def lengths(self) -> list[Any]:
        """Return the four numbers as python-pptx takes them."""
        from pptx.util import Inches

        return [*map(Inches, self)]


class Paragraph(NamedTuple):
    """One paragraph. Where there is too little room, those of the highest ``rank`` go first."""

    text: str
    size: float = 14
    colour: str = INK
    is_bold: bool = False
    is_italic: bool = False
    gap: float = 0  # Points above it.
    rank: int = 0


def add_text(slide: Any, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    """Put a box of text on a slide."""
    write_text(slide.shapes.add_textbox(*box.lengths()), box, paragraphs)


def write_text(shape: Any, box: Box, paragraphs: Sequence[Paragraph]) -> None:
    """Move a shape to a box, and fill it with as many of the paragraphs as fit."""
    from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
    from pptx.util import Pt

    shape.left, shape.top, shape.width, shape.height = box.lengths()
    frame = shape.text_frame
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    kept, scale = _fitting([p._replace(text=slide_safe(p.text)) for p in paragraphs if p.text], box)
    for i, given in enumerate(kept):
        paragraph = frame.add_paragraph() if i else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before = PP_ALIGN.LEFT, Pt(given.gap * scale * (i > 0))
        run = paragraph.add_run()
        run.text, run.font.bold, run.font.italic = given.text, given.is_bold, given.is_italic
        set_font(run.font, round(given.size * scale), given.colour)


def set_font(font: Any, size: float, colour: str = INK) -> None:
    """Give a font a size in points, and a colour."""
    from pptx.util import Pt

    font.size, font.color.rgb = Pt(size), slide_colour(colour)


def slide_colour(colour: str) -> Any:
    """Read a colour such as "#1f6fb2"."""
    from pptx.dml.color import RGBColor

    return RGBColor.from_string(colour[1:])


def slide_safe(text: str) -> str:
    """Return a text as one line of characters that XML can hold."""
    return printable(" ".join(text.split())).replace("\ufffe", "?").replace("\uffff", "?")


def _fitting(paragraphs: list[Paragraph], box: Box) -> tuple[list[Paragraph], float]:
    """Shrink the type a little; then leave paragraphs out; and at last cut the only one left."""
    while paragraphs:
        for scale in _SCALES:
            if _height(paragraphs, scale, box) <= box.height * _POINTS_AN_INCH:
                return paragraphs, scale
        if len(paragraphs) == 1:
            [only] = paragraphs
            paragraphs = [only._replace(text=only.text[: len(only.text) * 4 // 5] + "…")]
        else:
            last = max(reversed(range(len(paragraphs))), key=lambda i: paragraphs[i].rank)
            paragraphs = paragraphs[:last] + paragraphs[last + 1 :]
    return [], 1


def _height(paragraphs: list[Paragraph], scale: float, box: Box) -> float:
    height = -paragraphs[0].gap * scale
    for paragraph in paragraphs:
        size, text = round(paragraph.size * scale), paragraph.text
        letter = size * sum(map(_width, text)) / len(text)
        n_lines = len(textwrap.wrap(text, max(int(box.width * _POINTS_AN_INCH / letter), 1)))
        height += paragraph.gap * scale + n_lines * size * _LINE_HEIGHT
    return height


def _width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return _WIDE
    return _CAPITAL if letter.isupper() else _LETTER
