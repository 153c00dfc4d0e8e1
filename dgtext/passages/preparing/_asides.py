"""Texts that are set aside: those that say nothing, and those in another language than the map's.

The lists of words that say nothing are model-labelled. They are fullest for English, and have the
commonest words of German, French, Spanish, Portuguese, Italian, Dutch and Russian.

The detector of languages is py3langid's. On a few words it is often wrong, so a text counts as
foreign only if its function words, or its letters, agree.
"""

import functools
import tempfile
from collections import Counter
from collections.abc import Iterable
from typing import Any

import regex

from dgtext.text._cleaning import Cleaning
from dgtext.text._words import normalize
from dgtext.text.languages._languages import LANGUAGES, stop_list
from dgtext.text.languages._word_lists import NEGATIONS, word_set

NO_ANSWER, PRAISE, COMPLAINT = "No answer", "Bare praise", "Bare complaint"
_LONGEST = 60  # Characters.
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}']*|\p{Extended_Pictographic}")
_NOT_APPLICABLE = regex.compile(r"\b[nk] ?[./\\-] ?a\b")
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")  # As in "goooood".
# A program writes "[deleted]" or "<no text>" where a person's text is missing, or Qualtrics -99.
_PLACEHOLDER = regex.compile(r"\s*(?:\[[^][]*\]|<[^<>]*>|\{[^{}]*\}|-9{2,})\s*")
# A negation does not reach into the next clause: "No, all good", or "No it was perfect".
_CLAUSE_GAP = regex.compile(
    r"[,;:.!?\u2013\u2014]|\s-\s"
    r"|(?<=^\W*(?:no|nope|none|nothing)(?: \p{L}+)?) (?=(?:it|its|i|(?<!at )all|everything)\b)"
)
_GOOD = word_set(
    "good great nice excellent awesome amazing best perfect love loved loving lovely like liked "
    "cool super superb fantastic wonderful brilliant fine ok okay wow gud yay outstanding happy "
    "satisfied helpful useful recommend recommended thanks thank thx fabulous beautiful fun enjoy "
    "enjoyed terrific impressed gut toll prima klasse spitze danke bien bon bonne parfait génial "
    "merci bueno buena excelente genial perfecto gracias encanta gusta bom boa ótimo ótima "
    "obrigado ottimo ottima buono perfetto grazie goed geweldig хорошо хороший хорошее отлично "
    "отличное супер класс спасибо 👍 👌 ❤ ♥ 😍 😊 😀 😁 🙂 🥰 👏 💯 🔥 ⭐ 🙏"
)
_BAD = word_set(
    "bad terrible awful horrible worst poor useless hate hated sucks suck rubbish garbage trash "
    "crap disappointed disappointing unhappy dissatisfied pathetic worse waste dislike meh "
    "schlecht schrecklich mauvais nul nulle malo mala mal pésimo pésima ruim péssimo péssima "
    "pessimo pessima slecht плохо плохой ужасно ужас 👎 😡 😠 😞 💩"
)
# These are praise only after a negation, as in "no complaints".
_FAULTS = word_set("complaint complaints problem problems issue issues concerns")
_NOTHING = word_set(
    "na none nothing nil null nan nope idk dunno unknown unsure blank empty skip skipped same "
    "yes yeah hmm mm mmm hm asdf xx test nichts rien ras nada ninguno ninguna nenhum niente "
    "nulla niets nvt ничего ja oui sí si sim да"
)
# These are no answer only beside a negation, as in "did not answer".
_ANSWERS = word_set(
    "comment comments answer answered response reply idea ideas know sure applicable opinion "
    "feedback suggestion suggestions remarks kommentar angabe ahnung commentaire sais comentario "
    "comentarios sé comentários sei commento commentaar знаю комментариев prefer rather"
)
FILLERS = word_set(
    "a an the this that it it's its is was are be i i'm im am my me you all very so really too "
    "much most quite pretty just absolutely totally extremely highly overall far ever and of at "
    "to for have has do did does can could would think say add else more further particular now "
    "moment time given provided lot everything app apps application product experience job "
    "stuff thing one 5 five stars star sehr alles es ist die das très c'est tout je "
    "appli muy todo la el lo aplicación muito tudo o aplicativo molto tutto heel zeer очень все "
    "всё приложение"
)
_NEGATIONS = NEGATIONS | word_set("don't didn't doesn't can't isn't wasn't haven't aucun nessun")
VERDICTS = _GOOD | _BAD | _FAULTS
_KNOWN = VERDICTS | _NOTHING | _ANSWERS | FILLERS | _NEGATIONS
_SAMPLE, _OPENING = 1000, 300  # Texts, and characters of each.
_LEAST_SHARE, _LEAST_TEXTS = 0.01, 3
_MOSTLY_FOREIGN, _MAIN_SHARE = 0.5, 0.1
_SHORT = 8  # Words. A longer text mostly has a function word of its language.
_AT_HOME = 0.3  # A text with this share of the map's function words is not put to the detector.
_COMMONEST = "de", "en", "es", "fr", "it", "nl", "pt"
_NEARLY = 10  # A language whose log-probability is this near to the best may be the text's.
_NAMES = {code: name.title() for name, code in LANGUAGES.items()}


def non_answer(text: str) -> str:
    """Return the name of the group of a text that says nothing. Any other text gets ""."""
    if len(text) > _LONGEST or not text.strip():
        return ""
    if _PLACEHOLDER.fullmatch(text):
        return NO_ANSWER
    clauses = _CLAUSE_GAP.split(_NOT_APPLICABLE.sub("na", normalize(text)))
    said = [{*map(_known_form, _WORD.findall(clause))} for clause in clauses]
    words = set[str]().union(*said)
    if not words or "" in words:
        return "" if words else NO_ANSWER
    if _kind_of(words) == NO_ANSWER:  # As in "No, thanks".
        return NO_ANSWER
    kinds = {*map(_kind_of, said)}
    if any(clause & _FAULTS and not _kind_of(clause) for clause in said):
        return ""
    return next((kind for kind in (COMPLAINT, PRAISE) if kind in kinds), _kind_of(words))


def _known_form(word: str) -> str:
    """Return a word as the lists spell it, or "" if they lack it."""
    if word in _KNOWN:
        return word
    forms = (_STRETCHED.sub(letters, word) for letters in (r"\1", r"\1\1"))
    return next((form for form in forms if form in _KNOWN), "")


def _kind_of(said: set[str]) -> str:
    """Name the group of a clause that has no word but these."""
    is_negated = bool(said & (_NEGATIONS | {"nothing"}))
    if said & _FAULTS:
        return PRAISE if is_negated and not said & _BAD else ""
    if said & _BAD:
        return PRAISE if is_negated and not said & _GOOD else COMPLAINT
    if said & _GOOD - {"thanks", "thank"} or (said & _GOOD and not is_negated):
        return COMPLAINT if is_negated else PRAISE
    is_refusal = is_negated and (said & _ANSWERS or len(said) <= 2)
    return NO_ANSWER if is_refusal or (said & _NOTHING and len(said) <= 4) else ""


def language_name(code: str) -> str:
    """Return the English name of a language that dgtext knows, or else "another language"."""
    return _NAMES.get(code, "another language")


def known_languages(codes: Iterable[str]) -> tuple[str, ...]:
    """Return the codes that the parameter ``language`` takes. The detector knows more."""
    return tuple(code for code in codes if code in _NAMES)


def foreign_shares(texts: list[str], home: tuple[str, ...]) -> dict[str, float]:
    """Return the share of the texts in each language but the ``home`` ones, largest first."""
    sample = texts[:: 1 + len(texts) // _SAMPLE]
    if not home or not _seem_foreign(sample, home):
        return {}
    counts = Counter(foreign_languages(sample, home, None))
    least = max(_LEAST_TEXTS, _LEAST_SHARE * len(sample))
    return {code: n / len(sample) for code, n in counts.most_common() if code and n >= least}


def languages_of_most(texts: list[str], home: tuple[str, ...]) -> tuple[str, ...]:
    """Return the main languages of some texts, if most are not in the ``home`` ones. Else none."""
    shares = foreign_shares([*dict.fromkeys(filter(str.strip, texts))], home)
    if (foreign := sum(shares.values())) <= _MOSTLY_FOREIGN:
        return ()
    main = [code for code, share in shares.items() if share >= _MAIN_SHARE] or [*shares][:1]
    return (*main, *(home if 1 - foreign >= 2 * _MAIN_SHARE else ()))


def foreign_languages(
    texts: list[str], home: tuple[str, ...], others: tuple[str, ...] | None
) -> list[str]:
    """Return the code of each text that is in one of the ``others``, and "" for the rest.

    None stands for any language.
    """
    home_words, codes = _function_words(home), []
    openings = [text[:_OPENING] for text in texts]
    for opening, words in zip(
        openings, Cleaning().corpus(openings, "CorpusMap").lists(), strict=True
    ):
        n_home = sum(word in home_words for word in words)
        code = ""
        if words and (others or n_home < _AT_HOME * len(words)):
            code = _likeliest(opening, others and home + others)
        codes.append(code if code and code not in home and _agrees(words, code, n_home) else "")
    return codes


def _likeliest(text: str, candidates: tuple[str, ...] | None) -> str:
    """Return the likeliest of some languages, or "" if another is far likelier."""
    ranked = _detector().rank(text.encode(errors="replace"))
    likely = (code for code, score in ranked if score >= ranked[0][1] - _NEARLY)
    return next((code for code in likely if candidates is None or code in candidates), "")


def _seem_foreign(texts: list[str], home: tuple[str, ...]) -> bool:
    """Tell, without the detector, whether enough texts could be foreign. Most corpora end here."""
    home_words, other_words = _function_words(home), _function_words(_COMMONEST)
    corpus, n_suspects = Cleaning().corpus([text[:_OPENING] for text in texts], "CorpusMap"), 0
    for words in corpus.lists():
        n_home = sum(word in home_words for word in words)
        n_other = len(other_words.intersection(words) - home_words)
        is_plain = "".join(words).isascii() and home == ("en",)
        is_odd = len(words) > _SHORT or not is_plain
        n_suspects += n_other > n_home or (is_odd and not n_home)
    return n_suspects >= max(_LEAST_TEXTS, _LEAST_SHARE * len(texts))


def _agrees(words: list[str], code: str, n_home: int) -> bool:
    """Tell whether a text's words bear the detector out. ``n_home`` are the map's stop words."""
    n_foreign = sum(word in _function_words((code,)) and len(word) > 1 for word in words)
    has_other_letters = any(letter.isalpha() for letter in "".join(words) if not letter.isascii())
    return n_foreign > n_home or (has_other_letters and n_foreign >= n_home)


@functools.cache
def _function_words(codes: tuple[str, ...]) -> frozenset[str]:
    return frozenset[str]().union(*map(stop_list, known_languages(codes)))


@functools.cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    try:
        detector = LanguageIdentifier.from_model_file(MODEL_FILE)
    except OSError as error:  # It unpacks its model there, and a full disk names no file.
        raise OSError(
            error.errno, error.strerror, error.filename or tempfile.gettempdir()
        ) from None
    # Its longer codes are mostly of dialects, which would take texts from their language.
    detector.set_languages(sorted({code for code in detector.nb_classes if len(code) == 2}))
    return detector
