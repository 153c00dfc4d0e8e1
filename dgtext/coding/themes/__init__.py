"""``ThemeCoder``, which is in ``_coder``, and the ``_model`` that it fits.

``_frame`` reads the user's themes: a row by ``_list``, and its place by ``_parents``.
``_judgements`` reads what people have coded. ``_meanings`` finds the evidence for a theme in its
own words, and ``_learning`` corrects that by the judgements.
``_review`` chooses what to judge next, and ``_audit`` checks the counts.
"""
