"""Words that have a part to play: English function words, and model-labelled lists of others."""

from dgtext.text._words import normalize

# The first letters of the particles, and of the forms of "be" and "do".
JAPANESE_PARTICLES = frozenset("がのをにはでともへやかなだすしさ")
_GROUPS = (
    # Determiners and quantifiers.
    "a an the this that these those each every either any some such all both another other "
    "own same",
    # Pronouns.
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves "
    "he him his himself she her hers herself it its itself they them their theirs themselves "
    "who whom whose which what",
    # Auxiliaries and modals.
    "am is are was were be been being have has had having do does did doing "
    "will would shall should can could may might must",
    # Their contractions, and what is left of one when a tokenizer splits it.
    "i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll "
    "she's she'd she'll it's it'll they're they've they'd they'll that's there's here's "
    "what's who's let's s d ll m re ve",
    # Prepositions.
    "about above across after along among around at before below between by down during for "
    "from in into of off on onto out over through to toward towards under until up upon with "
    "within",
    # Conjunctions and linking adverbs.
    "and or but if as because so than then though although while whether when where why how "
    "here there also thus",
)
ENGLISH_STOP_WORDS = frozenset(word for group in _GROUPS for word in group.split())


def word_set(text: str) -> frozenset[str]:
    """Return the words of a list that has spaces between them, as tokens spell them."""
    return frozenset(normalize(text).split())


def is_negation(word: str) -> bool:
    """Tell whether a word in lower case negates."""
    return word in NEGATIONS or word.endswith("n't")


# In English, German, French, Spanish, Portuguese, Italian, Dutch, Scandinavian and Russian.
NEGATIONS = word_set(
    "no not never cannot cant dont doesnt didnt wont isnt hasnt havent unable without "
    "nicht kein keine keinen nie ohne ne pas jamais sans nunca sin não sem non senza "
    "niet geen zonder ikke inte не нет без"
)
GREETINGS = word_set(
    "hi hello hey dear greetings thanks thank thx regards sincerely cheers please pls kindly "
    "sir madam re fw fwd hallo danke bitte grüße bonjour merci cordialement hola gracias saludos "
    "olá obrigado obrigada ciao grazie saluti здравствуйте спасибо пожалуйста"
)
FIRST_PERSON = word_set(
    "i i'm i've i'd my me we our us ich mein meine mir wir je j'ai mon ma nous yo mi mis nos eu "
    "meu minha io mio mia ik mijn wij jeg jag min я мой меня мне мы"
)
# The rest are English.
# In English, German, French, Spanish, Portuguese, Italian and Dutch.
DETERMINERS = word_set(
    "the a an my your our their no any der die das den dem ein eine einen mein meine le la les un "
    "une du mon ma el los las una mi o os as um uma meu il lo gli het een mijn"
)
PARTICLES = word_set("up down off out")  # These may end a phrase, as in "top up".
QUESTION_WORDS = word_set("how what which why where when who whose")
# A phrase that holds one of these is mostly a part of a longer sentence.
CLAUSE_WORDS = QUESTION_WORDS | word_set(
    "i i'm i've i'd i'll me we you he she they it it's that this there if but so because than as "
    "do does did can could would should will be or"
)
# A word that stands before one of these is mostly a verb, and so is one that follows the next set.
AFTER_VERBS = word_set("a an the my me your our his her their it them us any some this these")
BEFORE_VERBS = word_set(
    "to i i'm i've we you he she they it it's is are was were be been has have had can could will "
    "would should not don't didn't doesn't can't won't"
)
JOINTS = word_set("and at by for from in into on onto to with within about after before while")
# These pass the stop list, and say little at either end of a name.
VAGUE = word_set(
    "able actually again almost already always anyone anything back came come ever even get gets "
    "getting give go going gone got just know let like little long made make many more most much "
    "need never now often once one only please possible really say see seems something soon "
    "still take tell thing things think too tried two use used using very want wanted way well "
    "went writes wrote yet ago anyway couple else someone somebody sure today "
    "maybe anywhere suddenly last earlier show shown said"
)
