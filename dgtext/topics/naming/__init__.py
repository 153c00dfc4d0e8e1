"""Names for topics, made from the texts' own phrases.

Start at ``_namer``, which chooses among the ``_candidates``: the phrases of each topic's typical
texts. ``_key_phrases`` lists the keywords that stand beside a name.
"""
