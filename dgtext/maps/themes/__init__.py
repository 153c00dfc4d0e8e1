"""A map's themes and opinions, which come from the models of ``ThemeCoder`` and its fellow.

``_coder`` fits those on the passages as ``_reading`` has them, and codes any others. ``_theming``
adds what a user has said: the themes' order, topics that belong to a theme whole, and the
``_reviews`` of single sentences. ``_coded`` reads texts that people have coded.

``_checked`` reads a sample that checks the coder, of which ``_sample_rows`` tells what was read.
``_retesting`` keeps such a check fair when the coder has learned from it.
"""
