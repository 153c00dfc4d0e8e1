"""One large graph, with bounds, weights and fixed points. This offers ``realize``.

``_realize`` checks the input as a ``_problem.Problem``. ``_any_graph`` cuts that into components,
and chooses a solver for each. ``_unfold`` is the search: it starts from ``_landmark_mds``, lowers
the ``_stress``, and mends the folds.
"""
