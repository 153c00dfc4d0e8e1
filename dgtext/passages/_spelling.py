"""One spelling for the ways to type a sentence, so that all of them are read alike."""

import re

from dgtext.text._words import mend, normalize

_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014", "-")
    | {"\u2026": "...", "\u200b": ""}
)
_NEGATED = "do does did is are was were has have had could would should must need ca wo ai"
# Without its apostrophe, each of these is no other word. "Its" and "were" are.
_OTHERS = (
    "i'm i've you're you've you'll you'd they're they've they'll they'd we've that's there's "
    "what's he's she's would've could've should've"
)
_CONTRACTIONS = {
    word.replace("'", ""): word
    for word in (*(f"{verb}n't" for verb in _NEGATED.split()), *_OTHERS.split())
}
_BARE_CONTRACTION = re.compile(rf"\b(?:{'|'.join(_CONTRACTIONS)})\b(?!')", re.I)


def respelled(text: str, stop_words: frozenset[str]) -> str:
    """Give a text plain apostrophes, quotes, dashes and spaces. One that has them stays the same.

    Web pages' entities are spelled out, and a text that is all in capitals loses them. Where the
    ``stop_words`` are English, "dont" gets its apostrophe.
    """
    text = normalize(mend(text), lowercase=text.isupper())
    text = " ".join((text if text.isascii() else text.translate(_PLAIN_MARKS)).split())
    return _BARE_CONTRACTION.sub(_with_apostrophe, text) if "the" in stop_words else text


def _with_apostrophe(match: re.Match[str]) -> str:
    """Keep the first letter as it was typed."""
    return match[0][0] + _CONTRACTIONS.get(match[0].lower(), match[0])[1:]
