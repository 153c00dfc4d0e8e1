"""Word points from co-occurrence alone.

``_realize.realize_words`` lists the steps. ``_cooccurrence`` and ``_profiles`` give each word a
wide vector. ``_corpus_graph`` turns those into distances, and ``_bounded_descent`` meets them.
"""
