"""Which passages may be shown outside the project, as a wording or as a quote.

There are always other passages to choose from, so any doubt refuses one. A passage passes if it has
no number and no address, and if each of its words is common and can be no person's name. Any word
can be a name, as Long is. So a passage is also set against its peers, the others of its finding.
"""

import functools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import resources
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from dgtext.coding._seeds import seed_sentences
from dgtext.coding._word_forms import is_ordinary_word
from dgtext.passages._digests import digests_of
from dgtext.passages._reader import PassageReader
from dgtext.passages._table import PassageTable, respelled, word_leanings
from dgtext.text._words import find_words, fold, without_possessive
from dgtext.text.languages._word_lists import DETERMINERS, word_set

_NUMBER_OR_ADDRESS = re.compile(r"[\d@#]|://|\w\.[a-z]{2}|\w/\w+/")
_SPELLED_NUMBER = re.compile(
    r"\b(?:room|ward|bed|bay|flat|number|aged?) (?:one|two|three|four|five|six|seven|eight|nine|ten"
    r"|eleven|twelve|\w+teen|\w+ty)\b",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<!\b[DM]r)(?<!\bMs)(?<!\bMrs)[.!?\n]")
_TITLES = word_set(
    "mr mrs ms miss mx dr doctor prof professor nurse sister matron midwife officer coach "
    "herr frau monsieur madame señor señora sr sra signor signora"
)
# "My Sarah" is said, and so only an article shows that a word is no person's name.
_ARTICLES = word_set("the a an der die das den dem ein eine le la les un une el los las il het een")
_LEAST_NAMED = 0.02  # A word is a name if this share of its uses has a capital after a title.
_MOST_CAPITALS = 0.2  # Of a word's uses within a sentence, unless it follows articles too.
_LEAST_TEXTS, _MOST_TEXTS = 2, 10  # That must use a word. It grows with the root of their number.
_LOOKED_AT, _LEAST_PAIRS = 150_000, 20_000  # Words. Too few do not show which go together.
_BRANDS = (
    "google amazon facebook netflix paypal ebay samsung android youtube spotify visa airbnb "
    "whatsapp microsoft tesco lufthansa"
)
_PEOPLE = (
    "sarah john maria david priya mohammed chen olga ahmed emily smith garcia okafor patel "
    "kowalski tanaka"
)
_CLEARLY_A_BRAND = 0.5  # The mean of those people's names is at -1, and that of the brands at 1.
_HIDDEN = "[…]"
_LEAST_PEERS, _FEW_PEERS = 0.04, 3  # The share that must use a word; and too few to tell by.


class Peers(NamedTuple):
    """The words that the passages of one finding have in common."""

    words: frozenset[str]

    def know_opening(self, passage: str) -> bool:
        """A first word has a capital anyway. Only its use by others shows that it is no name."""
        return {*map(_plain, find_words(passage)[:1])} <= self.words

    def count_unknown(self, passage: str) -> int:
        """Count the words of a passage that few of the others have."""
        return len(_words_in(passage) - self.words)


class Privacy:
    """What a corpus shows of its words: which are common, and which are names."""

    def __init__(self, texts: list[str], reader: PassageReader, brands: Iterable[str] = ()) -> None:
        self._languages, self._stop_words = reader.languages, reader.stop_words
        sample = [*self._words_of_sample(texts)]
        least = np.clip(round(math.sqrt(len(sample)) / 10), _LEAST_TEXTS, _MOST_TEXTS)
        spread = Counter(word for words in sample for word in {*map(_plain, words)})
        after_articles = Counter(word for words in sample for word in _after_articles(words))
        pairs = Counter(pair for words in sample for pair in {*pairwise(map(_plain, words))})
        self._pairs = {pair for pair, count in pairs.items() if count >= _LEAST_TEXTS}
        self._knows_pairs = pairs.total() >= _LEAST_PAIRS
        self._common = {word for word, count in spread.items() if count >= least}
        self._things = {word for word, count in after_articles.items() if count >= least}
        capitalized, titled = _names_in(sample)
        self._named_things = {*brands} | (capitalized & self._things)
        self._people = (titled | (capitalized - self._named_things)) - self._stop_words

    def allows(self, passage: str) -> bool:
        """Tell whether nothing in a passage points to a person."""
        passage = respelled(passage, self._stop_words)
        if _NUMBER_OR_ADDRESS.search(passage) or _SPELLED_NUMBER.search(passage):
            return False
        words = ["", *find_words(passage), ""]
        return all(
            self._is_common(words[i]) and not self._may_be_a_person(*words[i - 1 : i + 2])
            for i in range(1, len(words) - 1)
        )

    def is_worded_as_usual(self, passage: str, peers: Peers) -> bool:
        """Tell "far too small" from "tell small to clean it", if the corpus is large enough.

        A word that the peers lack must follow the same word in some other text.
        """
        pairs = pairwise(map(_plain, find_words(passage)))
        is_usual = (pair[1] in peers.words or pair in self._pairs for pair in pairs)
        return peers.know_opening(passage) and (not self._knows_pairs or all(is_usual))

    def peers(self, passages: Iterable[str]) -> Peers:
        """Find the words that several of some passages use. Copies of a passage count once."""
        distinct = {*map(_words_in, passages)}
        spread = Counter(word for words in distinct for word in words)
        least = max(_LEAST_PEERS * len(distinct), 2) if len(distinct) > _FEW_PEERS else 1
        shared = frozenset(word for word, count in spread.items() if count >= least)
        return Peers(shared | self._stop_words)

    def masked(self, name: str) -> str:
        """Hide each word of a topic's name that may be a person's, or that has a long number."""
        parts = re.split(r"([^\W_]+(?:'\w+)?)", name)
        words = ["", *parts[1::2], ""]
        for i in range(1, len(words) - 1):
            if re.search(r"\d{4}", words[i]) or self._may_be_a_person(*words[i - 1 : i + 2]):
                parts[2 * i - 1] = _HIDDEN
        return "".join(parts)

    def _is_common(self, spelling: str) -> bool:
        word = _plain(spelling)
        return word in self._stop_words or word in self._common or word in _everyday_words()

    def _may_be_a_person(self, before: str, spelling: str, after: str) -> bool:
        word, has_capital = _plain(spelling), spelling[0].isupper()
        if word in _wordlike_names() or word in self._people:
            is_verb = word in self._stop_words and _is_an_auxiliary(before, spelling, after)
            return not is_verb and (has_capital or fold(before) not in DETERMINERS)
        if word in self._stop_words or not word.isalpha():
            return False
        if fold(before) in _TITLES and not word.endswith("ed"):
            return True
        is_capital_within = bool(before) and spelling.istitle()
        if word in self._named_things:
            return False
        if word in self._things:
            return is_capital_within and fold(before) not in _ARTICLES
        is_ordinary = word in _everyday_words() or is_ordinary_word(word, self._languages)
        return is_capital_within or not is_ordinary

    def _words_of_sample(self, texts: list[str]) -> Iterator[list[str]]:
        """Yield the words of some distinct texts. An empty string stands between sentences."""
        distinct, n_words = [*dict.fromkeys(filter(str.strip, texts))], 0
        for i in np.argsort(digests_of(distinct)):
            sentences = _SENTENCE_END.split(distinct[i])
            spelled = (respelled(sentence, self._stop_words) for sentence in sentences)
            yield (words := [word for one in spelled for word in ("", *find_words(one))])
            if (n_words := n_words + len(words)) > _LOOKED_AT:
                return


def brands_in(table: PassageTable, reader: PassageReader) -> list[str]:
    """List the frequent words that the model takes for a company's or a product's name."""
    terms, spread = table.content.terms, table.content.presence.sum(axis=0)
    frequent = [*compress(terms, spread >= _MOST_TEXTS)] if reader.model else []
    leanings = word_leanings(frequent, _BRANDS, _PEOPLE, table) if frequent else np.empty(0)
    return [*compress(frequent, leanings > _CLEARLY_A_BRAND)]


@functools.lru_cache(2**16)
def _plain(spelling: str) -> str:
    return fold(without_possessive(spelling))


@functools.lru_cache(2**14)
def _words_in(passage: str) -> frozenset[str]:
    """Every report on a project looks at much the same passages."""
    return frozenset(map(_plain, find_words(passage)))


def _after_articles(words: list[str]) -> set[str]:
    return {_plain(word) for before, word in pairwise(words) if _plain(before) in _ARTICLES}


def _names_in(texts: Iterable[list[str]]) -> tuple[set[str], set[str]]:
    """Return the words that often have a capital, and those that have one after a title."""
    uses, capitals, titled = Counter[str](), Counter[str](), Counter[str]()
    for words in texts:
        for before, spelling in pairwise(words):
            if before and spelling:
                uses[word := _plain(spelling)] += 1
                if spelling.istitle() and len(word) > 1 and "'" not in word:
                    capitals[word] += not before.istitle()
                    titled[word] += _plain(before) in _TITLES
    return (
        {word for word in capitals if capitals[word] > _MOST_CAPITALS * uses[word]},
        {word for word in titled if titled[word] > _LEAST_NAMED * uses[word]},
    )


def _is_an_auxiliary(before: str, spelling: str, after: str) -> bool:
    """Tell "it will not open" from "will was rude" and "thanks to Will"."""
    is_certain = fold(after) in ("not", "be", "never", "have") or fold(before) in ("i", "it", "we")
    return is_certain and (spelling.islower() or not before)


@functools.cache
def _wordlike_names() -> frozenset[str]:
    lines = resources.files("dgtext.key_points").joinpath("names.txt").read_text("utf-8")
    return word_set(" ".join(line for line in lines.splitlines() if not line.startswith("#")))


@functools.cache
def _everyday_words() -> frozenset[str]:
    """The seed sentences' words are common in English, however few texts a corpus has."""
    return frozenset(word for seed in seed_sentences()[0] for word in find_words(seed))
