"""The solver of Liberti 2020, for many small graphs at once.

Start at ``_solve.liberti``, whose lines are the paper's steps: relax (``_sdp``), project
(``_starts``), and polish (``_gauss_newton``, then ``_quartic``). ``_conic`` and ``_clarabel`` are
other solvers of the relaxation. ``_graph`` packs graphs into arrays. ``_barvinok`` stops before the
polish, and counts a graph's degrees of freedom.
"""
