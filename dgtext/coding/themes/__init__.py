"""``ThemeCoder``, which is in ``_coder``, and the ``_model`` that it fits.

``_list`` reads the user's themes, and ``_judgements`` what people have coded. ``_meanings`` finds
the evidence for a theme in its own words, and ``_learning`` corrects that by the judgements.
``_review`` chooses what to judge next, and ``_audit`` checks the counts.
"""
