"""Prose to sentences."""

import functools
import re
import unicodedata
from typing import Any

from dgtext._core import _limits
from dgtext._core._validation import check_integer
from dgtext.text._stop_words import ENGLISH_STOP_WORDS
from dgtext.text._words import find_words, normalize

# A fixed list, where Punkt would learn one: a sentence then does not depend on its book.
_ABBREVIATIONS = (
    "mr mrs ms messrs dr prof rev hon gen col capt lt sgt gov sen st mt jr sr "
    "e.g i.e cf viz vs al fig figs eq eqs vol vols pp ch sec approx dept inc ltd co corp "
    "a.m p.m u.s u.k ph.d jan feb apr aug sept oct nov dec lb lbs oz ft"
)
_BLANK_LINE = re.compile(r"\n\s*\n|\u2029")
_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2014\u2015", "--")
    | {"\u2013": "-", "\ufeff": ""}
)
# Full stops that Punkt does not know: Devanagari, Arabic, Urdu, Chinese and Japanese.
_OTHER_STOP = re.compile("(?<=[\u0964\u0965\u061f\u06d4\u3002\uff01\uff1f])")


def split_sentences(text: str, min_words: int = 3) -> list[str]:
    """Split prose into sentences, and drop the short ones.

    A blank line always ends a sentence. Hard wraps become spaces, and curly quotes and
    dashes become plain ones.

    Parameters
    ----------
    text : str
        The prose.
    min_words : int, default=3
        Keep a sentence if this many words are left after the default
        :class:`TextCleaner`. The paper uses 3.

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
    _limits.check_limit(
        len(text), _limits.TEXT_CHARACTERS, "The text has {} characters", "Split it into parts."
    )
    text = unicodedata.normalize("NFC", text).translate(_PUNCTUATION)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    sentences = (
        sentence.strip()
        for paragraph in _BLANK_LINE.split(text)
        for span in _punkt().tokenize(" ".join(paragraph.split()))
        for sentence in _OTHER_STOP.split(span)
    )
    return [s for s in sentences if s and _count_words(s) >= min_words]


def _count_words(sentence: str) -> int:
    return sum(word not in ENGLISH_STOP_WORDS for word in find_words(normalize(sentence)))


@functools.cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)
