"""What a word is."""

import re
import unicodedata

import regex

# Combining marks and joiners belong to their word: Python's \w would cut Hindi at each vowel.
_PART = r"[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|[\u200c\u200d]+(?=[\p{L}\p{M}]))*"
_WORD = regex.compile(rf"{_PART}(?:'{_PART})*")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]{6,}")

# Typography that does not change a word: curly apostrophes, soft hyphens, ligatures.
_PLAIN = {"\u2019": "'", "\u02bc": "'", "\u00ad": "", "\u2060": "", "\ufeff": ""} | {
    chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
_TYPOGRAPHY = re.compile(f"[{''.join(_PLAIN)}]")


def normalize(text: str, lowercase: bool = True) -> str:
    """Give one spelling to texts that differ only in encoding of accents, or typography."""
    if lowercase:
        text = text.lower().replace("i\u0307", "i")  # Turkish İ would gain a second dot.
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _TYPOGRAPHY.sub(lambda match: _PLAIN[match[0]], text))


def find_words(text: str) -> list[str]:
    """List the runs of letters and digits in normalized text; "don't" is one word."""
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def lacks_spaces(text: str) -> bool:
    """Tell whether most of a text is in long runs of a script that does not space its words."""
    return sum(map(len, _UNSPACED.findall(text))) > max(20, len(text) / 2)
