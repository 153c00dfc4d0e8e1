"""The word and sentence rules of 0.1.0, for the pipelines that it fitted. Never change them."""

import re
import unicodedata
from collections.abc import Iterator

import regex

_PART = r"[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|[\u200c\u200d]+(?=[\p{L}\p{M}]))*"
_WORD = regex.compile(rf"{_PART}(?:'{_PART})*")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*")
_PLAIN = str.maketrans(
    {"\u2019": "'", "\u02bc": "'", "\u00ad": "", "\u2060": "", "\ufeff": ""}
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
_ABBREVIATIONS = (
    "mr mrs ms messrs dr prof rev hon gen col capt lt sgt gov sen st mt jr sr "
    "e.g i.e cf viz vs al fig figs eq eqs vol vols pp ch sec approx dept inc ltd co corp "
    "a.m p.m u.s u.k ph.d jan feb apr aug sept oct nov dec lb lbs oz ft"
)
_OTHER_STOP = re.compile("(?<=[\u0964\u0965\u061f\u06d4\u3002\uff01\uff1f])")


def spelling(text: str, lowercase: bool = True) -> str:
    """Normalise a text. A user's tokenizer, and a look-up of a word, need this half alone."""
    if lowercase:
        text = text.lower().replace("i\u0307", "i")
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def words(text: str, lowercase: bool = True) -> list[str]:
    """List a text's runs of letters and digits, with the apostrophes inside them."""
    text = spelling(text, lowercase)
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def sentences(paragraph: str) -> Iterator[str]:
    """Split a paragraph by Punkt, with a fixed list of abbreviations."""
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    for span in PunktSentenceTokenizer(parameters).tokenize(paragraph):
        yield from _OTHER_STOP.split(span)
