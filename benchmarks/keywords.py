"""KeywordExtractor against YAKE. It needs `pip install yake`.

F1 is of the first ten distinct phrases after Porter stemming. Settings were chosen on the even
rows, so the odd rows are shown too.
"""

import functools
import gzip
import json
import re

from _measure import row, timed

# isort: split
import numpy as np
import yake
from nltk.stem import PorterStemmer

from _corpora import DATA
from dgtext import KeywordExtractor

stem = functools.cache(PorterStemmer().stem)


def distinct(phrases):
    stems = (" ".join(map(stem, re.findall(r"[^\W_]+", phrase.lower()))) for phrase in phrases)
    return list(dict.fromkeys(stems))


def f1(found, gold):
    found, gold = distinct(phrase for phrase, _ in found)[:10], distinct(gold)
    return 2 * len({*found} & {*gold}) / (10 + len(gold))


def measure(corpus):
    with gzip.open(DATA / f"keyphrases-{corpus}.jsonl.gz") as file:
        texts, gold = zip(*(json.loads(line).values() for line in file), strict=True)

    def cells(extract, repeats=1):
        seconds, found = timed(extract, repeats)
        scores = [*map(f1, found, gold)]
        return np.mean(scores[::2]), np.mean(scores), np.mean(scores[1::2]), seconds

    def peer(longest):
        extractor = yake.KeywordExtractor(n=longest, top=20)
        return cells(lambda: [*map(extractor.extract_keywords, texts)])

    ours = cells(lambda: KeywordExtractor(20).fit_transform(texts), 2)
    best = max(map(peer, (1, 2, 3)))
    for name, own in [("dgtext", ours), ("YAKE", best)]:
        row(corpus, name, *(f"{x:.3f}" for x in own[1:]), f"{best[3] / own[3]:.1f}")


if __name__ == "__main__":
    row("Corpus", "Method", "F1", "On odd rows", "Seconds", "Times as fast")
    for corpus in ("inspec", "www"):
        measure(corpus)
