"""What is done to texts before their topics are sought. Texts go in, and passages come out.

``_preparer`` runs the steps. ``_boilerplate`` takes out what recurs word for word, and ``_cutting``
cuts a text into passages. ``_non_answers`` and ``_foreign`` find the passages that are set aside.
``_copies`` lets one passage stand for all that are nearly the same.
"""
