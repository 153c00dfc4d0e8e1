"""A name for each topic: the phrase of its texts that best says what sets them apart."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from dgtext.passages._settings import LeftOut
from dgtext.text._words import UNSPACED
from dgtext.topics.naming._candidates import NOT, ClauseReader, Phrase, TopicPhrases, topic_phrases
from dgtext.topics.naming._key_phrases import KeyPhrases, opening, short_names

_TEXTS, _CHARACTERS, _TEXT_CHARACTERS = 50, 16_000, 400  # The most that is read of a topic.
_TYPICAL_SHARE = 0.7  # They are drawn from this share of it, the most typical.
_KEY_STEMS = 4  # A phrase is measured against the weight of this many.
_SHORTLIST, _FINALISTS, _JUDGED = 40, 20, 7
_SUPPORT = 0.3  # A phrase's score goes with the share of the texts that hold it, to this power.
_RARE = 0.07  # Below this share, it falls faster.
_MOST_TEXTS, _MANY_TEXTS = 0.5, 0.3
_LEAST_HELD = 0.3  # No name stands unless this share of the texts hold one of its words.
MIXED = "Mixed texts"  # The name of a topic that has no such name.
_BREVITY = 0.93  # For each word.
_ONE_WORD, _LIST = 0.45, 0.36  # A word alone says little, and a list reads worse than a phrase.
_OTHER_LIST = 0.45  # In other languages, less is known of what makes a phrase read well.
_KEY_WORDS, _WHOLE = 8, 0.2  # A run of less fluency is a part of a word.
_MOST_LISTED, _LISTED_WORDS = 3, 5
_WORTH_LISTING = 0.5  # Of the mean score of the parts before it.
_MEANING = 6.0  # How much a lead in cosine counts, beside the log of the score.
_CLEAR_LEAD = 0.08  # A greater lead gains nothing more. It would favour odd phrases.
# Given phrases and their topics, it says how much nearer each is to its topic than to any other.
Judge = Callable[[list[str], np.ndarray], np.ndarray]


class Names(NamedTuple):
    """What a map's groups are called, each kind by number."""

    topics: list[str]
    details: list[str]
    phrases: list[list[str]]  # The key phrases of each topic.


class Grouped(NamedTuple):
    """Units without their boilerplate, each with its topic and finer topic, or -1."""

    texts: list[str]
    topics: np.ndarray
    details: np.ndarray
    typical: np.ndarray  # The cosine with its topic's centre.


def name_groups(grouped: Grouped, left_out: LeftOut, judge: Judge | None = None) -> Names:
    """Name the topics and the finer topics."""
    phrases = _phrases_by_topic(grouped, left_out)
    topics = distinct_names(topic_names(phrases, judge), "Topic")
    if _are_unspaced(topics):  # Their key phrases would be pairs of characters, and no words.
        details = []
        if grouped.details.max() >= 0:
            finer = _phrases_by_topic(grouped._replace(topics=grouped.details), left_out)
            details = distinct_names(topic_names(finer, None), "Topic")
        return Names(topics, details, key_words(phrases))
    # A text is in its finer topic, or else in its topic. The two get numbers that differ.
    finest_groups = np.where(grouped.details < 0, grouped.topics, -2 - grouped.details)
    key_phrases = KeyPhrases(grouped.texts, finest_groups, left_out.stop_words, 0)
    details = short_names(key_phrases.phrases(grouped.details, within=grouped.topics), 2)
    return Names(topics, details, key_phrases.phrases(grouped.topics))


def _phrases_by_topic(grouped: Grouped, left_out: LeftOut) -> list[TopicPhrases]:
    """Read a sample of each topic's texts."""
    (function_words, banned), topics = left_out, grouped.topics
    reader, seen_lines = ClauseReader(function_words, banned - function_words), set[str]()
    by_topic = np.lexsort((-grouped.typical, topics))[np.count_nonzero(topics < 0) :]
    parts = np.split(by_topic, np.bincount(topics[topics >= 0]).cumsum()[:-1])
    return [topic_phrases(_sample(grouped.texts, rows, seen_lines), reader) for rows in parts]


def _are_unspaced(names: list[str]) -> bool:
    """Tell whether most of the names are in scripts that put no space between words."""
    return sum(bool(UNSPACED.search(name)) for name in names) >= len(names) / 2


def _sample(texts: list[str], rows: np.ndarray, seen_lines: set[str]) -> list[str]:
    """Return the openings of some of the texts at ``rows``, which go from typical to untypical."""
    pool = rows[: max(_TEXTS, round(_TYPICAL_SHARE * len(rows)))]
    evenly = pool[np.linspace(0, len(pool) - 1, min(_TEXTS, len(pool))).astype(int)]
    openings, room = list[str](), _CHARACTERS
    for row in evenly:
        text = opening(texts[row], seen_lines)
        if len(text) > _TEXT_CHARACTERS:
            text = text[:_TEXT_CHARACTERS].rsplit(" ", 1)[0]
        openings.append(text)
        if (room := room - len(text)) <= 0:
            break
    return openings


def distinct_names(names: list[str], kind: str, taken: Iterable[str] = ()) -> list[str]:
    """Add a number to each name that is empty, ``taken``, or the same as an earlier one."""
    distinct, in_use = [], {"", *(name.casefold() for name in taken)}
    for name in names:
        options = chain([name], (f"{name or kind} ({number})" for number in count(1 + bool(name))))
        distinct.append(next(option for option in options if option.casefold() not in in_use))
        in_use.add(distinct[-1].casefold())
    return distinct


class _Choice(NamedTuple):
    score: float
    name: str
    stems: frozenset[str]


def topic_names(topics: list[TopicPhrases], judge: Judge | None) -> list[str]:
    """Return a name for each topic, or "" if it has no phrase. No two have the same words."""
    weighed = zip(topics, _weights_in_each(topics), strict=True)
    finalists = [_finalists(topic, weights) for topic, weights in weighed]
    if judge:
        finalists = _judged(finalists, judge)
    return _distinct(finalists)


def key_words(topics: list[TopicPhrases]) -> list[list[str]]:
    """List each topic's telling words, for scripts in which a word is a run that recurs."""
    weighed = zip(topics, _weights_in_each(topics), strict=True)
    return [_key_words(topic, weights) for topic, weights in weighed]


def _stem_shares(topic: TopicPhrases) -> dict[str, float]:
    """Return the share of a topic's texts that hold each stem."""
    return {stem: count / topic.n_texts for stem, count in topic.stem_counts.items()}


def _stem_weights(
    inside: dict[str, float], totals: Counter[str], n_groups: int
) -> dict[str, float]:
    """Weigh stems by their shares ``inside`` a group, and by how much rarer they are elsewhere.

    ``totals`` holds the sum of each stem's shares in all the groups.
    """
    weights = {}
    for stem, share in inside.items():
        outside = (totals[stem] - share) / max(n_groups - 1, 1)
        weights[stem] = share * max(math.log((share + 0.01) / (outside + 0.01)), 0.01)
    return weights


def _weights_in_each(topics: list[TopicPhrases]) -> list[dict[str, float]]:
    shares, totals = [_stem_shares(topic) for topic in topics], Counter[str]()
    for topic_shares in shares:
        totals.update(topic_shares)
    return [_stem_weights(inside, totals, len(topics)) for inside in shares]


def _key_words(topic: TopicPhrases, weights: dict[str, float]) -> list[str]:
    def promise(phrase: Phrase) -> float:
        return math.fsum(weights[stem] for stem in phrase.stems) * phrase.n_texts

    words = (phrase for phrase in topic.phrases if all(term.stem for term in phrase.terms))
    shortlist, chosen = heapq.nlargest(_SHORTLIST, words, key=promise), list[Phrase]()
    for phrase in sorted(shortlist, key=lambda phrase: -promise(phrase) * phrase.fluency(False)):
        if phrase.fluency(False) > _WHOLE and not any(map(phrase.overlaps, chosen)):
            chosen.append(phrase)
    return [phrase.spelling() for phrase in chosen[:_KEY_WORDS]]


def _listed(parts: list[str], is_english: bool) -> str:
    """Join phrases into one name: "fees, limits and refunds"."""
    if not is_english or len(parts) < 2:
        return ", ".join(parts)
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _finalists(topic: TopicPhrases, weights: dict[str, float]) -> list[_Choice]:
    """Return the best phrases: brief, common, fluent, and holding the weightiest stems."""
    key_weight, is_english = sum(heapq.nlargest(_KEY_STEMS, weights.values())), topic.is_english

    def promise(phrase: Phrase) -> float:
        coverage = math.fsum(weights[stem] for stem in phrase.stems) / key_weight
        # That one text holds a phrase shows nothing, so the first is nearly free.
        share = (phrase.n_texts - 0.9) / topic.n_texts
        support = share**_SUPPORT * min(share / _RARE, 1)
        return coverage * support * _BREVITY**phrase.n_words

    choices, things = [], []
    for phrase in heapq.nlargest(_SHORTLIST, topic.phrases, key=promise):
        score = promise(phrase) * phrase.fluency(is_english)
        if NOT in phrase.stems:  # It must not deny what most of its texts affirm.
            commonest = max(topic.stem_counts[stem] for stem in phrase.stems)
            score *= min(1.5 * topic.stem_counts[NOT] / commonest, 1) ** 2
        score *= _truth(phrase, topic)
        likeness = phrase.noun_likeness() if is_english else 1.0
        factor = _ONE_WORD * likeness if len(phrase.stems) == 1 else 1
        choices.append(_Choice(score * factor, phrase.spelling(), phrase.stems))
        if likeness > 0.6 and all(term.stem not in ("", NOT) for term in phrase.terms):
            things.append((score * likeness, phrase))
    choices.append(_list_of(things, is_english))
    true = [choice for choice in choices if choice.score and _is_held(choice, topic)]
    return _best_first(true)[:_FINALISTS] or [_Choice(1, MIXED, frozenset())] * bool(topic.phrases)


def _is_held(choice: _Choice, topic: TopicPhrases) -> bool:
    counts = (topic.stem_counts[stem] for stem in choice.stems if stem != NOT)
    return sum(counts) >= _LEAST_HELD * topic.n_texts


def _truth(phrase: Phrase, topic: TopicPhrases) -> float:
    """Say how true of a topic a phrase is. A person or a company must be in most of its texts."""
    share = min(topic.stem_counts[stem] for stem in phrase.stems) / topic.n_texts
    words = [word for word in phrase.spelling().split() if word != "I"]
    is_proper = topic.is_english and any(word[0].isupper() for word in words)
    return 0.0 if is_proper and share < _MOST_TEXTS else min(share / _MANY_TEXTS, 1)


def _list_of(things: list[tuple[float, Phrase]], is_english: bool) -> _Choice:
    """List the best of some scored phrases, for a topic that no one phrase sums up."""
    parts, total = list[Phrase](), 0.0
    for score, phrase in sorted(things, key=lambda thing: -thing[0]):
        if len(parts) == _MOST_LISTED or score * len(parts) < _WORTH_LISTING * total:
            break
        is_brief = sum(part.n_words for part in (*parts, phrase)) <= _LISTED_WORDS
        if is_brief and not any(map(phrase.overlaps, parts)):
            parts.append(phrase)
            total += score
    stems = frozenset[str]().union(*(part.stems for part in parts))
    name = _listed([part.spelling() for part in parts], is_english)
    worth = _LIST if is_english else _OTHER_LIST
    return _Choice(worth * total if len(parts) > 1 else 0, name, stems)


def _judged(finalists: list[list[_Choice]], judge: Judge) -> list[list[_Choice]]:
    """Favour those of the first few phrases that mean what their topic means."""
    reserves = [choices[_JUDGED:] for choices in finalists]
    finalists = [choices[:_JUDGED] for choices in finalists]
    names = [choice.name for choices in finalists for choice in choices]
    topics = np.repeat(range(len(finalists)), [len(choices) for choices in finalists])
    factors = iter(
        np.exp(_MEANING * judge(names, topics).clip(max=_CLEAR_LEAD)).tolist() if names else ()
    )
    return [
        _best_first([choice._replace(score=choice.score * next(factors)) for choice in choices])
        + reserve
        for choices, reserve in zip(finalists, reserves, strict=True)
    ]


def _distinct(finalists: list[list[_Choice]]) -> list[str]:
    """Let the topics choose in turn, each among the names whose words no earlier one has taken."""
    names, taken = list[str](), set[frozenset[str]]()
    for choices in finalists:
        chosen = next((one for one in choices if not one.stems or one.stems not in taken), None)
        names.append(chosen.name if chosen else "")
        taken.add(chosen.stems if chosen else frozenset())
    return names


def _best_first(choices: list[_Choice]) -> list[_Choice]:
    return sorted(choices, key=lambda choice: -choice.score)
