"""Word points from co-occurrence alone.

``_realize.realize_words`` lists the steps. ``_profiles`` gives each word a wide vector. Those
become the distances of the corpus graph, and ``_bounded_descent`` meets them.
"""
