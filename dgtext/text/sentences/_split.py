"""Prose to sentences.

The splitter keeps whatever lies between two brackets or quotes in one sentence. So the marks that
enclose nothing, such as those of ":(", "< 5" and 27", are hidden from it.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import compress

import sentencex

from dgtext._core import _limits
from dgtext._core._validation import check_integer
from dgtext.text import _old_rules
from dgtext.text._encoding import chunks, encode
from dgtext.text._words import compose, join_broken_words
from dgtext.text.languages._languages import language_code, stop_list
from dgtext.text.languages._word_lists import ENGLISH_STOP_WORDS

_BLANK_LINE = re.compile(r"\n\s*\n|\u2029")
_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2014\u2015", "--")
    | {"\u2013": "-", "\ufeff": ""}
)
# A long line goes on in the next, if that begins with a small letter.
_UNWRAPPED_LINE = re.compile(r"(?:[^\n]{40,}+\n(?=[a-z]))*+[^\n]++")
_SPACE = re.compile(r"\s")
_HALF_PAIR = re.compile("[\ud800-\udfff]")
# The splitter's time is quadratic in a paragraph's quotes, so a long one goes in windows.
_WINDOW = 20_000
_HIDDEN = "~"  # It neither ends a sentence nor encloses one.
_OPENER_OF = {")": "(", "]": "[", "}": "{", "\uff09": "\uff08"}
_MARK = re.compile(
    r"""(?=[<>:;="'(\[{\uff08)\]}\uff09])"""  # Most places fail this one test, which is quicker.
    r"(?:(?P<stray>[<>]|[:;=]['^-]?[(\[](?![(\[]*+\w)|(?<=[:;])\)|(?<=[:;]-)\)|(?<==)\))"
    r"""|(?P<quote>"|(?<!\w)'|'(?!\w))"""
    r"|[(\[{\uff08)\]}\uff09])"
)
# An apostrophe that stands for letters left out, as in the '90s and rock 'n roll.
_CLIPPED = re.compile(r"'(?:\d\d|n\b|em\b|til|tis\b|twas\b|cause\b|bout\b)", re.IGNORECASE)


def split_sentences(text: str, min_words: int = 3, *, language: str = "english") -> list[str]:
    """Split prose into sentences, and drop the short ones.

    A blank line always ends a sentence. Hard wraps become spaces, and curly quotes and
    dashes become plain ones. A quotation or a bracket stays within one sentence.

    Parameters
    ----------
    text : str
        The prose.
    min_words : int, default=3
        Keep a sentence if this many words are left after a :class:`TextCleaner` with the
        language's stop words. The paper uses 3.
    language : str, default="english"
        Its English name or two-letter code.

    Returns
    -------
    list of str

    Examples
    --------
    >>> split_sentences("Dr. Lee rowed across the pond. It was so. Geese flew south early!")
    ['Dr. Lee rowed across the pond.', 'Geese flew south early!']
    """
    if not isinstance(text, str):
        raise ValueError(f"split_sentences takes one string; got {type(text).__name__}.")
    check_integer(min_words, "min_words", 0)
    code = language_code(language)
    return long_sentences(text, min_words, code, stop_list(code) if min_words else frozenset())


def long_sentences(text: str, min_words: int, code: str, stop_words: frozenset[str]) -> list[str]:
    """Return the sentences that have ``min_words`` words which are not ``stop_words``."""
    _limits.check_limit(
        len(text), _limits.TEXT_CHARACTERS, "The text has {} characters", "Split it into parts."
    )
    text = _HALF_PAIR.sub("\ufffd", compose(join_broken_words(text)))
    found = (s for paragraph in _paragraphs(text) for s in _sentences_of(paragraph, code))
    if not min_words:
        return list(found)
    kept: list[str] = []
    for part in chunks(found):
        kept += compress(part, encode(part, stop_words).lengths >= min_words)
    return kept


def sentence_spans(text: str, code: str) -> Iterator[tuple[int, int]]:
    """Yield where each sentence begins and ends. A line break ends one, unless it is a wrap."""
    for line in _UNWRAPPED_LINE.finditer(text):
        flat, end = _HALF_PAIR.sub("\ufffd", _SPACE.sub(" ", line[0])), 0
        for sentence in _sentences_of(flat, code):
            start = flat.index(sentence, end)
            end = start + len(sentence)
            yield line.start() + start, line.start() + end


def split_as_released(text: str, min_words: int = 3) -> list[str]:
    """Split as 0.1.0 did, for a pipeline that it fitted."""
    paragraphs = _paragraphs(unicodedata.normalize("NFC", text))
    found = (s.strip() for paragraph in paragraphs for s in _old_rules.sentences(paragraph))
    return [
        sentence
        for sentence in filter(None, found)
        if sum(word not in ENGLISH_STOP_WORDS for word in _old_rules.words(sentence)) >= min_words
    ]


def _paragraphs(text: str) -> Iterator[str]:
    text = text.translate(_PUNCTUATION).replace("\r\n", "\n").replace("\r", "\n")
    return (" ".join(paragraph.split()) for paragraph in _BLANK_LINE.split(text))


def _sentences_of(paragraph: str, code: str) -> Iterator[str]:
    """Split a paragraph whose stray marks are hidden, and yield its sentences as they are typed."""
    shown, end = _hide_stray_marks(paragraph), 0
    for sentence in filter(None, map(str.strip, _segments(shown, code))):
        start = shown.index(sentence, end)
        end = start + len(sentence)
        yield paragraph[start:end]


def _segments(paragraph: str, code: str) -> Iterator[str]:
    start, size = 0, _WINDOW
    while start + size < len(paragraph):
        # The last sentences of a window may be cut, or be within a quotation that is.
        end = start + size * 3 // 4
        before = start
        for sentence in list(sentencex.segment(code, paragraph[start : start + size]))[:-1]:
            if start < end:
                yield sentence
                start = paragraph.index(sentence, start) + len(sentence)
        size = _WINDOW if start > before else 2 * size
    yield from sentencex.segment(code, paragraph[start:])


def _hide_stray_marks(paragraph: str) -> str:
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
