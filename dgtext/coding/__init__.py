"""Coding: which of the user's themes each passage speaks of, and with what opinion.

``themes/`` has ``ThemeCoder``, and ``opinions/`` has ``OpinionClassifier``. What they share is in
``_base``. ``drafting/`` proposes themes. ``_seeds`` reads the sentences of ``seeds.txt``,
``_word_forms`` knows a word's inflections, and ``_standing`` makes a person's word on a text hold.
``_mentions`` is a table of which passage has which theme. ``_notices`` tells a repeated opinion
from a signature, by ``notices.txt``.
"""
