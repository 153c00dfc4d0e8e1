"""Languages by name or by ISO 639-1 code, and their stop words."""

import functools
from collections.abc import Collection

from dgtext._core._types import StopWords
from dgtext._core._validation import as_samples
from dgtext.text._words import normalize
from dgtext.text.languages._list_changes import CONTENT_WORDS, ELIDED_WORDS, MISSING_WORDS
from dgtext.text.languages._stop_entries import plain_entries
from dgtext.text.languages._word_lists import ENGLISH_STOP_WORDS

_NAMES = (
    "af afrikaans ar arabic bg bulgarian bn bengali br breton ca catalan cs czech da danish "
    "de german el greek en english eo esperanto es spanish et estonian eu basque fa persian "
    "fi finnish fr french ga irish gl galician gu gujarati ha hausa he hebrew hi hindi "
    "hr croatian hu hungarian hy armenian id indonesian it italian ja japanese ko korean "
    "ku kurdish la latin lt lithuanian lv latvian mr marathi ms malay nl dutch no norwegian "
    "pl polish pt portuguese ro romanian ru russian sk slovak sl slovenian so somali st sotho "
    "sv swedish sw swahili th thai tl tagalog tr turkish uk ukrainian ur urdu vi vietnamese "
    "yo yoruba zh chinese zu zulu"
)
LANGUAGES = dict(zip(_NAMES.split()[1::2], _NAMES.split()[::2], strict=True))
# The languages for which bm25s has a short list of function words. Most are Snowball's.
_SHORT_LISTS = {
    LANGUAGES[name.lower()]: name
    for name in (
        *("DANISH", "DUTCH", "FRENCH", "GERMAN", "ITALIAN", "NORWEGIAN"),
        *("PORTUGUESE", "RUSSIAN", "SPANISH", "SWEDISH", "TURKISH"),
    )
}


def language_code(language: object, parameter: str = "language") -> str:
    """Return the code of a language that is given by its English name or its code."""
    name = language.lower() if isinstance(language, str) else None
    if name is None or (name not in LANGUAGES and name not in LANGUAGES.values()):
        known = ", ".join(sorted(LANGUAGES))
        raise ValueError(f"{parameter} must name a language; got {language!r:.60}. Known: {known}.")
    return LANGUAGES.get(name, name)


def language_codes(languages: object, parameter: str = "language") -> tuple[str, ...]:
    """Return the codes of one or more languages: a list, or a string with commas between."""
    if isinstance(languages, str):
        languages = [name.strip() for name in languages.split(",")]
    listed = languages if isinstance(languages, list | tuple) and languages else [languages]
    return tuple(dict.fromkeys(language_code(language, parameter) for language in listed))


def is_for_english(stop_words: StopWords) -> bool:
    """Tell whether the parameter ``stop_words`` names no language but English."""
    return not isinstance(stop_words, str) or language_code(stop_words, "stop_words") == "en"


def stop_list(stop_words: StopWords) -> frozenset[str]:
    """Return the words that the parameter ``stop_words`` stands for, as tokens spell them."""
    if stop_words is None:
        return frozenset()
    if isinstance(stop_words, str):
        return _function_words(language_code(stop_words, "stop_words, as a string,"))
    words = as_samples(stop_words, "stop_words") if hasattr(stop_words, "columns") else stop_words
    if not (isinstance(words, Collection) and all(isinstance(word, str) for word in words)):
        raise ValueError(
            f"stop_words must be a language, a list of strings or None; got {stop_words!r:.60}."
        )
    return frozenset(map(normalize, words))


@functools.cache
def released_stop_list(code: str) -> frozenset[str]:
    """Return a language's stop words as 0.2.0 had them, for the pipelines that it fitted."""
    return ENGLISH_STOP_WORDS if code == "en" else plain_entries(_iso_list(code))


@functools.cache
def _function_words(code: str) -> frozenset[str]:
    if code == "en":
        return ENGLISH_STOP_WORDS
    content_words = frozenset(normalize(CONTENT_WORDS.get(code, "")).split())
    missing_words = frozenset(normalize(MISSING_WORDS.get(code, "")).split())
    elisions = {f"{word}'" for word in ELIDED_WORDS.get(code, "").split()}
    return (plain_entries(_published_list(code)) - content_words) | missing_words | elisions


def _published_list(code: str) -> frozenset[str]:
    if code in _SHORT_LISTS:
        from bm25s import stopwords

        return frozenset(map(normalize, getattr(stopwords, f"STOPWORDS_{_SHORT_LISTS[code]}")))
    if code == "ms":
        # The Malay list is of the commonest words in the news, such as "bank" and "harga".
        return _iso_list("ms") & _function_words("id")
    return _iso_list(code)


def _iso_list(code: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(map(normalize, stopwordsiso.stopwords(code)))
