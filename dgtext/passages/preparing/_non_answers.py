"""Texts that say nothing: no answer, or praise or complaint with no subject.

The lists of words are model-labelled. They are fullest for English, and have the commonest words
of German, French, Spanish, Portuguese, Italian, Dutch and Russian.
"""

import regex

from dgtext.text._words import normalize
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
_FILLERS = word_set(
    "a an the this that it it's its is was are be i i'm im am my me you all very so really too "
    "much most quite pretty just absolutely totally extremely highly overall far ever and of at "
    "to for have has do did does can could would think say add else more further particular now "
    "moment time given provided lot everything app apps application product experience job "
    "stuff thing one 5 five stars star sehr alles es ist die das très c'est tout je "
    "appli muy todo la el lo aplicación muito tudo o aplicativo molto tutto heel zeer очень все "
    "всё приложение"
)
_NEGATIONS = NEGATIONS | word_set("don't didn't doesn't can't isn't wasn't haven't aucun nessun")
_KNOWN = _GOOD | _BAD | _FAULTS | _NOTHING | _ANSWERS | _FILLERS | _NEGATIONS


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
