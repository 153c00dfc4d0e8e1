"""English words of feeling, and the English ways to ask for something."""

import functools
from typing import Any

import regex

ORDERS = (
    "add allow bring build change consider create display enable expose extend fix give implement "
    "improve include increase integrate introduce let make move offer provide put reduce release "
    "remove replace restore show simplify stop support update"
)
_WELCOME = (
    "nice great good better helpful useful cool awesome handy welcome appreciated ideal wonderful "
    "convenient easier beneficial"
)
# The English ways to ask for something. Saved classifiers hold a weight for each, in this order.
WAYS_TO_ASK = [
    regex.compile(pattern)  # It searches these twice as fast as ``re`` does.
    for pattern in (
        r"\b(please|pls|plz|kindly)\b(?! note)",
        rf"(\bwould|\bwill|\bmight|'d) (\w+ )?be (\w+ ){{0,2}}({'|'.join(_WELCOME.split())})\b",
        r"\b(should|ought to)\b(?! have (been|known))",
        r"\b(i|we)( would|'d) (\w+ )?(like|love|prefer|appreciate)\b",
        r"\b(i|we|my) (\w+ )?(suggest|propose)|feature request",
        r"\b(can|could|would) (you|we)\b|\bwhy not\b|\b(how|what) about\b|\bany chance\b",
        r"\b(we|you) (\w+ )?need\b",
        r"\b(i|we) (\w+ )?(wish|hope)\b",
        rf"^\W*((also|just|so|and|or),? )?({'|'.join(ORDERS.split())})\b",
    )
]


@functools.cache
def vader() -> Any:
    """Return VADER's analyser. Its ``lexicon`` rates English words from -4 to 4."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()
