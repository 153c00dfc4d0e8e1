"""What a word is. docs/words.md states each rule; ``_scan.py`` is a fast path to the same words."""

import functools
import html
import re
import unicodedata
from collections.abc import Callable, Collection

import regex

# In these, 's is a verb or a pronoun. Anywhere else it is a possessive, and is dropped.
CONTRACTIONS = frozenset(
    f"{word}'s" for word in ("it", "he", "she", "that", "there", "here", "what", "who", "let")
)

_TAGS = (
    "a abbr article b big blockquote body br button caption center cite code dd del div dl dt em "
    "figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hr html i iframe img input "
    "ins label li link meta nav ol option p pre s script section select small span strike strong "
    "style sub sup table tbody td tfoot th thead title tr tt u ul"
)
# An attribute needs its equals sign, so that "a <b and c> d" is text.
_ATTRIBUTE = r"""\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
_TAG = re.compile(
    rf"</?(?:{'|'.join(_TAGS.split())})(?:(?:{_ATTRIBUTE})++[^<>]*+|\s*+/?)>", re.I | re.A
)
_ENTITY = re.compile(r"&#?[A-Za-z0-9]{1,31};")
_BROKEN = re.compile(r"-[ \t]*+(?:\r\n?|\n)[ \t]*+(?=(\w))")
_SOFT_END = re.compile(r"\xad(?=[ \t]*+[\r\n])")

# Typography that does not change a word: joiners that print nothing, and ligatures.
_PLAIN = {"\u02bc": "'", "\u00ad": "", "\u2060": "", "\ufeff": ""} | {
    chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
_TYPOGRAPHY = re.compile(f"[{''.join(_PLAIN)}]")
_APOSTROPHE = re.compile("[`\u00b4\u2018\u2019\u2032\uff07\x92]")
# Ordering a run of combining marks takes quadratic time. Unicode's own bound on a run is 30.
_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")

_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = rf"[[{_SCRIPTS}]&&\p{{L}}]\p{{M}}*+"
_PICTURE = r"[\p{Extended_Pictographic}--[\xa9\xae\u2122]]"
_DRESSED = rf"{_PICTURE}[\ufe0e\ufe0f\p{{Emoji_Modifier}}\U000e0020-\U000e007f]*+"
_EMOJI = rf"{_DRESSED}(?:\u200d{_DRESSED})*+|\p{{Regional_Indicator}}{{2}}|[0-9#*]\ufe0f?\u20e3"
LETTER = rf"[[\p{{L}}\p{{N}}]--[[{_SCRIPTS}]&&\p{{L}}]]"
# Combining marks and joiners belong to their word: Python's \w would cut Hindi at each vowel.
_JOINT = r"[\u200c\u200d]++(?=\p{M}|" + LETTER + r")|(?<=\d)[.,](?=\d)|'(?=" + LETTER + ")"
_WORD = rf"{LETTER}(?:[{LETTER}\p{{M}}]++|{_JOINT})*+"
_PATH = rf"""[^\s<>"\p{{Extended_Pictographic}}\u3000-\u303f\uff00-\uffef{_SCRIPTS}]*+"""
_HOST = rf"{LETTER}++(?:[.-]++{LETTER}++)*+"
_SCHEME = r"(?i-f:(?:https?|ftp)://(?:www\.)?|www\.)"
_SIGNED = r"[A-Za-z](?:\+\+|#)(?!\p{L})"  # C++ and C#.
TOKEN = regex.compile(
    rf"{_SCHEME}({_HOST})(?:[/?#:]{_PATH})?|({_EMOJI}|{_SIGNED})"
    rf"|((?:{_UNSPACED})++)|({_WORD}(?:-(?!{_SCHEME}|{_SIGNED}){_WORD})*+)",
    regex.V1,
)
UNSPACED = regex.compile(_UNSPACED, regex.V1)
CHARACTER = regex.compile(r"\P{M}\p{M}*")
_REMEMBERED_PIECES, _SHORT_PIECE = 2**16, 24


def mend(text: str) -> str:
    """Undo what may span white space: HTML's tags and entities, and broken words."""
    text = _TAG.sub(" ", text) if "<" in text else text  # Each test is quicker than its pattern.
    text = _ENTITY.sub(lambda match: _entity(match[0]), text) if "&" in text else text
    return join_broken_words(text)


def join_broken_words(text: str) -> str:
    """Join a word that has a hyphen at a line's end, and goes on in lower case."""
    return _BROKEN.sub(_joined, text if text.isascii() else _SOFT_END.sub("-", text))


def compose(text: str) -> str:
    """Give accents one encoding."""
    return text if text.isascii() else unicodedata.normalize("NFC", _MARKS.sub(r"\1", text))


def normalize(text: str, lowercase: bool = True) -> str:
    """Give one spelling to texts that differ only in typography, or in the encoding of accents."""
    if not text.isascii():
        text = compose(_TYPOGRAPHY.sub(lambda match: _PLAIN[match[0]], text))
    if "`" in text or not text.isascii():
        text = _APOSTROPHE.sub("'", text)
    return fold(text) if lowercase else text


def fold(word: str) -> str:
    """Lower the case. Turkish pairs its I's otherwise than English, so all four become i."""
    word = word.lower()
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", word.replace("i\u0307", "i").replace("\u0131", "i"))


def find_words(text: str, stop_words: Collection[str] = ()) -> list[str]:
    """List the words of a mended text, in their own case.

    Of the ``stop_words``, only those that the rules would cut, such as "e-mail", are left out.
    So are elisions such as "l'".
    """
    return _words_by_rules(text, stop_words) if stop_words else _remembered_words(text)


def by_pieces(words_of: Callable[[str], list[str]]) -> Callable[[str], list[str]]:
    """Make a function that finds words quicker, by remembering those of each piece of a text.

    A piece stands between two spaces or line ends. Most pieces recur, and no word spans two.
    """
    remembered = functools.lru_cache(_REMEMBERED_PIECES)(words_of)

    def words_of_text(text: str) -> list[str]:
        words = list[str]()
        for piece in text.replace("\n", " ").split(" "):
            words += remembered(piece) if len(piece) <= _SHORT_PIECE else words_of(piece)
        return words

    return words_of_text


def _words_by_rules(text: str, stop_words: Collection[str] = ()) -> list[str]:
    if text.isascii() and text.isalpha():  # Most pieces are one plain word.
        return [text]
    words: list[str] = []
    for host, whole, unspaced, compound in TOKEN.findall(normalize(text, lowercase=False)):
        if unspaced:
            characters = CHARACTER.findall(unspaced)
            words += [*map(str.__add__, characters, characters[1:])] or characters
        elif not compound:
            words.append(host or whole)
        elif "-" not in compound or fold(compound) not in stop_words:
            for word in compound.split("-"):
                words.append(without_possessive(word[elided_length(word, stop_words) :]))
    return words


_remembered_words = by_pieces(_words_by_rules)


def elided_length(word: str, stop_words: Collection[str]) -> int:
    """Count the characters of the elisions that begin a word: 2 for "l'eau", if "l'" is stopped."""
    length = 0
    while (end := word.find("'", length) + 1) and fold(word[length:end]) in stop_words:
        length = end
    return length


def in_capitals(word: str) -> bool:
    """Tell an acronym or a name such as D. Other single capitals may just begin a sentence."""
    return word.isupper() and (len(word) > 1 or word in "DMS")


def _joined(hyphen: re.Match[str]) -> str:
    before = unicodedata.category(hyphen.string[hyphen.start() - 1]) if hyphen.start() else ""
    return "" if before[:1] in ("L", "M") and hyphen[1].islower() else hyphen[0]


def _entity(name: str) -> str:
    """Leave alone what only begins like an entity, as "&notes;" does."""
    plain = html.unescape(name)
    return name if len(plain) > 2 else plain


def without_possessive(word: str) -> str:
    """Drop an 's that is no verb."""
    return word[:-2] if word.endswith(("'s", "'S")) and fold(word) not in CONTRACTIONS else word
