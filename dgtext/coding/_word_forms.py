"""Which words are forms of one word."""

import functools
import re

from dgtext.text._cleaning import stem_function
from dgtext.text.languages._languages import LANGUAGES

_CONSONANT = "[b-df-hj-np-tv-xz]"
_PLURAL_OF_LETTERS = re.compile(f"^({_CONSONANT}{{2,}})s$")  # As in "DMs".
_IN_SIMPLEMMA = {"no": "nb", "hr": "hbs"}  # Its own codes for Norwegian and Croatian.
_remembered = functools.lru_cache(maxsize=2**17)


@_remembered
def roots_of(word: str, languages: tuple[str, ...]) -> frozenset[str]:
    """Two words in lower case are forms of one if they share a root.

    A stemmer joins "billing" and "billed", and only a dictionary joins "paid" and "pay".
    """
    roots = {_PLURAL_OF_LETTERS.sub(r"\1", word)}
    for language in languages:
        roots |= {_stem(form, language) for form in (word, _dictionary_form(word, language))}
    return frozenset(roots)


@_remembered
def singular(word: str, languages: tuple[str, ...]) -> str:
    """Return a noun's plain form. In English, "seating" stays apart from "seat"."""
    if languages[0] != "en":
        return _dictionary_form(word, languages[0])
    is_plural = word.endswith("s")
    return _dictionary_form(_PLURAL_OF_LETTERS.sub(r"\1", word), "en") if is_plural else word


@_remembered
def is_ordinary_word(word: str, languages: tuple[str, ...]) -> bool:
    """Tell whether a dictionary has a word, and has no name that is spelled like it."""
    import simplemma

    for language in (_IN_SIMPLEMMA.get(code, code) for code in languages):
        try:
            if not simplemma.lemmatize(word.title(), language)[0].isupper():
                return True
        except ValueError:  # It has no dictionary of that language, and so no word is doubted.
            return True
    return False


def _dictionary_form(word: str, language: str) -> str:
    import simplemma

    try:
        return simplemma.lemmatize(word, _IN_SIMPLEMMA.get(language, language)).lower()
    except ValueError:  # It has no dictionary of that language.
        return word


def _stem(word: str, language: str) -> str:
    from nltk.stem import SnowballStemmer

    name = next(name for name, code in LANGUAGES.items() if code == language)
    stem = stem_function(name if name in SnowballStemmer.languages else None)
    return stem(word) if stem else word
