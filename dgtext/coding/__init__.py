"""Coding: which of the user's themes each passage speaks of, and with what opinion.

``themes/`` has ``ThemeCoder``, and ``opinions/`` has ``OpinionClassifier``. What they share is in
``_base``. ``drafting/`` proposes themes. ``_seeds`` reads the sentences of ``seeds.txt``, and
``_word_forms`` knows a word's inflections. ``_coding`` says which passage has which theme and
opinion. ``_notices`` tells a repeated opinion from a signature, by ``notices.txt``.
"""
