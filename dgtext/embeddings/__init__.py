"""How a point is learned for each word, gram and pair of words.

Start at ``_learning.learn``, which hands a corpus to ``unlabelled`` or to ``labelled``. Its result
is a ``_points.Points``, which turns new tokens into points, after correcting their ``_slips``.
``_counts`` and ``_keys`` hold the tables that both kinds of fit use. ``_transfer`` brings in
pretrained vectors, and the axes of an earlier fit.
"""
