"""Text to tokens.

``_words`` says what a word is, and ``_scan`` and ``_encoding`` find the same words quickly. The
result is a ``_corpus.Corpus``, on which all later steps work. ``_cleaning`` adds stop words and
stems, and ``TextCleaner`` offers that as a step. ``_spelled`` keeps the spelling, for phrases.
``languages`` has the stop lists, and ``sentences`` splits prose.
"""

from dgtext._core._moved import keep_old_modules

keep_old_modules(__name__)
