"""A first list of themes, for a user who has none.

People's themes are things, such as staff, price and showers, while clusters of sentences follow
phrasing and mood too. So ``_subjects`` finds the things that a corpus speaks of, ``_draft``
groups them, and ``_names`` names each group.
"""
