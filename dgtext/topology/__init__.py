"""Persistent homology: arrays in, bars out.

``_distances`` turns clouds into distance matrices. ``_rips`` finds their bars, with ``_spanning``
trees for H0 and ``_loops`` for H1,
and ``_generators`` the points behind each bar. ``_carriere`` and ``_dimension`` read
them as vectors. ``_density`` and ``_tomato`` find the persistent peaks of a density.
"""
