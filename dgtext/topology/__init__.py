"""Persistent homology: arrays in, bars out.

``_distances`` turns clouds into distance matrices. ``_rips`` finds their bars and the points behind
each, with ``_loops`` for H1. ``_carriere`` and ``_dimension`` read them as vectors. ``_tomato``
finds the persistent peaks of a density.
"""
