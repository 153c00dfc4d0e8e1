"""The phrases that could name a topic, cut from its texts' clauses, and how well each reads."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from dgtext.text._spelled import with_breaks
from dgtext.text._words import LETTER, compose, elided_length, normalize, without_possessive
from dgtext.text.languages._word_lists import (
    AFTER_VERBS,
    BEFORE_VERBS,
    CLAUSE_WORDS,
    ENGLISH_STOP_WORDS,
    GREETINGS,
    JAPANESE_PARTICLES,
    JOINTS,
    PARTICLES,
    QUESTION_WORDS,
    VAGUE,
    is_negation,
)
from dgtext.topics.naming._key_phrases import stem_of

_LONGEST, _LONGEST_CHARACTERS = 6, 10  # Terms in a phrase: words, or characters of Chinese or Thai.
_READ, _SPELLINGS = 20, 9  # Of a phrase's occurrences: for its surroundings, and its spelling.
_LONGEST_NAME = 60  # Characters.
_JOINT = 0.75  # For each preposition or particle within a phrase.
_QUESTION = 0.55  # The fluency of a question. A plain phrase is better on a slide.
# Links, handles, and what stands in for a name or a number: XXXX, [NAME], {{user}}, <url>.
_PLACEHOLDER = regex.compile(
    r"(?:https?://|www\.|(?<!\w)@)\S+|\b[xX]{3,}\w*|\[[^\[\]]{1,30}\]|\{+[^{}]{1,30}\}+|<\w{1,30}>"
)
_PART = rf"{LETTER}[{LETTER}\p{{M}}]*+"
_WORD = rf"{_PART}(?:['\u2019&_-]{_PART}|(?<=\d)[.,]\d++|\.(?:js|py|io|NET)\b)*+(?:\+\+|#)?"
# Japanese changes its script at most of its words' ends. Chinese and Thai give no such sign, so
# their terms are characters, and a word is a run of them that recurs.
_JAPANESE = r"[\p{Katakana}\u30fc]++|\p{Hiragana}++|\p{Han}++"
_TERM = regex.compile(rf"{_WORD}|(\p{{L}}\p{{M}}*+)", regex.V1)
_JAPANESE_TERM = regex.compile(rf"{_JAPANESE}|{_WORD}|(\p{{L}}\p{{M}}*+)", regex.V1)
_KANA, _HIRAGANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]"), regex.compile(r"\p{Hiragana}+")
NOT = "not"


class Term(NamedTuple):
    """What a word, a number, or a character of Chinese or Thai is, wherever it stands."""

    word: str  # In lower case, and without an elision.
    stem: str  # Empty for a function word. All negations have the same.
    n_elided: int  # The characters of the elision before it.
    is_character: bool


class Clause(NamedTuple):
    """Terms with nothing but spaces between them, and where each begins and ends in ``text``."""

    text: str
    terms: list[Term]
    spans: list[tuple[int, int]]

    def spelling(self, start: int, stop: int) -> str:
        """Return the terms from ``start`` to ``stop``, as they are typed."""
        first = self.spans[start][0] + self.terms[start].n_elided
        return " ".join(self.text[first : self.spans[stop - 1][1]].split())


_Occurrence = tuple[int, Clause, int, int]  # A text's number, its clause, and a span of the terms.


class Phrase(NamedTuple):
    """A run of terms that some of a topic's texts hold."""

    terms: tuple[Term, ...]
    occurrences: list[_Occurrence]

    @property
    def stems(self) -> frozenset[str]:
        """The stems of its words, but for function words."""
        return frozenset(term.stem for term in self.terms if term.stem)

    def overlaps(self, other: "Phrase") -> bool:
        """Tell whether the two have a word in common, as "top-up" has with "top up"."""
        mine, theirs = (
            {*"-".join(stems).split("-"), *(stem.replace("-", "") for stem in stems)}
            for stems in (self.stems, other.stems)
        )
        return bool(mine & theirs)

    @property
    def n_texts(self) -> int:
        """How many texts hold it."""
        return len({occurrence[0] for occurrence in self.occurrences})

    @property
    def n_words(self) -> float:
        """Its length. A word of Chinese or Thai has about two characters."""
        return sum(0.5 if term.is_character else 1 for term in self.terms)

    def spelling(self) -> str:
        """Return its usual spelling. A capital that begins a clause counts for little."""
        votes = defaultdict[str, float](float)
        for _, clause, start, stop in self.occurrences[:_SPELLINGS]:
            typed = clause.spelling(start, stop)
            votes[typed] += 2 if typed.islower() else 1 if start else 0.2
        return max(votes, key=votes.__getitem__)

    def fluency(self, is_english: bool) -> float:
        """Say, from 0 to 1, how much it reads like a whole phrase, and not like a scrap of one."""
        if len(self.spelling()) > _LONGEST_NAME:
            return 0.0
        before, after = self._surroundings()
        fluency = _is_free(before, self.terms[0])
        is_numbered_name = len(self.terms) == 2 and self.terms[1].word[0].isdigit()  # Windows 10.
        if not is_numbered_name:
            fluency *= _is_free(after, self.terms[-1])
        if NOT not in self.stems:  # It must not say the opposite of its texts.
            fluency *= 1 - 0.9 * _share(map(_follows_negation, self.occurrences[:_READ]))
        fluency *= 1 - 0.9 * _share(map(_is_japanese_ending, after))
        fluency *= _JOINT ** sum(term.word in JAPANESE_PARTICLES for term in self.terms)
        if is_english:
            fluency *= _english_fluency(self.terms, before, after)
        return fluency

    def noun_likeness(self) -> float:
        """Say, from 0 to 1, how much an English phrase is used as the name of a thing."""
        before, after = self._surroundings()
        last = self.terms[-1].word
        is_participle = last.endswith("ed") and not last.endswith("eed")
        likeness = (1 - _share_in(before, BEFORE_VERBS)) * (1 - _share_in(after, AFTER_VERBS))
        return likeness * (0.3 if is_participle or last in VAGUE else 1)

    def _surroundings(self) -> tuple[list[Term | None], list[Term | None]]:
        """Return the term before each occurrence, and the one after it. A clause may end there."""
        before = [_term_at(clause, start - 1) for _, clause, start, _ in self.occurrences[:_READ]]
        after = [_term_at(clause, stop) for _, clause, _, stop in self.occurrences[:_READ]]
        return before, after


class TopicPhrases(NamedTuple):
    """What a sample of one topic's texts holds."""

    n_texts: int
    stem_counts: Counter[str]  # How many of the texts hold each stem.
    phrases: list[Phrase]
    is_english: bool


class ClauseReader:
    """Cuts texts into clauses. A greeting, or a word that the user has banned, ends one."""

    def __init__(self, function_words: frozenset[str], banned: frozenset[str]) -> None:
        self._function_words, self._banned = function_words, banned
        self.knows_english = "the" in function_words
        self._term = functools.cache(self._read_term)

    def clauses(self, text: str) -> Iterator[Clause]:
        """Yield the clauses of a text."""
        text = _PLACEHOLDER.sub(" . ", with_breaks(compose(text), self._banned))
        pattern = _JAPANESE_TERM if not text.isascii() and _KANA.search(text) else _TERM
        clause, end = Clause(text, [], []), 0
        for match in pattern.finditer(text):
            term = self._term(match[0], bool(match[1]))
            if clause.terms and (term is None or text[end : match.start()].strip()):
                yield clause
                clause = Clause(text, [], [])
            if term:
                clause.terms.append(term)
                clause.spans.append(match.span())
            end = match.end()
        if clause.terms:
            yield clause

    def _read_term(self, typed: str, is_character: bool) -> Term | None:
        word = normalize(typed)
        n_elided = elided_length(word, self._function_words)
        negates = is_negation(word)
        word = word[n_elided:]
        if word in GREETINGS or (word in self._banned and not negates):
            return None
        if negates:
            stem = NOT
        elif word in self._function_words or _HIRAGANA.fullmatch(word):
            stem = ""
        else:
            stem = stem_of(without_possessive(word)) if word.isalpha() or "'" in word else word
        return Term(word, stem, n_elided, is_character)


def topic_phrases(texts: list[str], reader: ClauseReader) -> TopicPhrases:
    """Count the stems of some texts, and list the phrases that are made of recurring ones."""
    clauses = [[*reader.clauses(text)] for text in texts]
    counts = Counter(
        stem
        for text in clauses
        for stem in dict.fromkeys(term.stem for clause in text for term in clause.terms)
        if stem
    )
    least = 2 if len(texts) > 2 and max(counts.values(), default=0) > 1 else 1
    recurring = {stem for stem, count in counts.items() if count >= least}
    found = defaultdict[tuple[Term, ...], list[_Occurrence]](list)
    for number, text in enumerate(clauses):
        for clause in text:
            for start, stop in _spans(clause.terms, recurring):
                found[tuple(clause.terms[start:stop])].append((number, clause, start, stop))
    phrases = [Phrase(*item) for item in found.items() if len(item[1]) >= least]
    return TopicPhrases(len(texts), counts, phrases, reader.knows_english and _are_english(clauses))


def _are_english(texts: list[list[Clause]]) -> bool:
    """Tell whether half of the function words are English. A map may have several languages."""
    terms = (term for text in texts[:20] for clause in text for term in clause.terms)
    function_words = [term.word for term in terms if not term.stem]
    return 2 * sum(word in ENGLISH_STOP_WORDS for word in function_words) >= len(function_words)


def _spans(terms: list[Term], recurring: set[str]) -> Iterable[tuple[int, int]]:
    """Yield the runs that neither begin nor end with a function word, and have no rare word.

    A question may begin with its "how" or "why".
    """
    for start, first in enumerate(terms):
        if first.stem not in recurring and first.word not in QUESTION_WORDS:
            continue
        longest = _LONGEST_CHARACTERS if first.is_character else _LONGEST
        has_word = False
        for stop, last in enumerate(terms[start : start + longest], start + 1):
            if last.stem and last.stem not in recurring:
                break
            has_word |= last.stem not in ("", NOT) and not last.word[0].isdigit()
            can_end = last.stem not in ("", NOT) or last.word in PARTICLES
            if has_word and can_end and not (last.is_character and stop == start + 1):
                yield start, stop


def _term_at(clause: Clause, position: int) -> Term | None:
    return clause.terms[position] if 0 <= position < len(clause.terms) else None


def _is_free(neighbours: list[Term | None], edge: Term) -> float:
    """Say how well a phrase ends on one side, given the terms that stand next to it there.

    It ends badly if the same word mostly stands there, as "rate" does after "exchange".
    """
    words = Counter(term.stem or term.word for term in neighbours if term and _binds(term))
    commonest = max(words.values(), default=0) / len(neighbours)
    if edge.is_character:  # It would cut a word in two.
        return 1 - 0.95 * commonest**2
    return (1 - 0.75 * commonest**2) * (1 - 0.4 * words.total() / len(neighbours))


def _binds(term: Term) -> bool:
    return bool(term.stem) or term.word in ("up", "down", "off")


def _is_japanese_ending(term: Term | None) -> bool:
    """Hiragana that begin with no particle are the rest of the word before them."""
    return bool(term and "ぁ" <= term.word[0] <= "ゖ" and term.word[0] not in JAPANESE_PARTICLES)


def _follows_negation(occurrence: _Occurrence) -> bool:
    _, clause, start, _ = occurrence
    return any(term.stem == NOT for term in clause.terms[max(start - 2, 0) : start])


def _english_fluency(
    terms: tuple[Term, ...], before: list[Term | None], after: list[Term | None]
) -> float:
    words = [term.word for term in terms]
    if words[0] in QUESTION_WORDS:  # A question must not stop in the middle of a phrase.
        return _QUESTION * _share(term is None or term.word in JOINTS for term in after)
    fluency = 0.45 ** sum(word in CLAUSE_WORDS for word in words)
    fluency *= _JOINT ** sum(word in JOINTS for word in words)
    ends_well = words[-1] not in VAGUE or (words[-1] == "yet" and any(t.stem == NOT for t in terms))
    fluency *= (0.4 if words[0] in VAGUE else 1) * (1 if ends_well else 0.15)
    fluency *= 1 - 0.7 * _share_in(after, AFTER_VERBS)  # It would part a verb from its object.
    if len(words[0]) == 1 or len(words[-1]) == 1:
        fluency *= 1 if words[0].isdigit() or words[-1].isdigit() else 0.3
    # After "how" or "what", a phrase is the middle of a question: "long does a transfer take".
    if not all(term.stem for term in terms):
        fluency *= 1 - 0.8 * _share_in(before, QUESTION_WORDS)
    if words[0].endswith("n't") and len(words) > 1 and words[1] in ("i", "my", "the", "it", "you"):
        fluency *= 0.2
    return fluency


def _share_in(terms: list[Term | None], words: frozenset[str]) -> float:
    return _share(bool(term and term.word in words) for term in terms)


def _share(flags: Iterable[bool]) -> float:
    values = list(flags)
    return sum(values) / len(values)
