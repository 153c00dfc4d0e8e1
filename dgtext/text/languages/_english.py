"""English function words. Negations are left out, because they carry meaning."""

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
