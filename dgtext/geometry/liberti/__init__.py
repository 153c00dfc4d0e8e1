"""The solver of Liberti 2020, for many small graphs at once.

Start at ``_solve.liberti``, whose lines are the paper's steps: relax (``_sdp``), project
(``_starts``), polish (``_gauss_newton``, then ``_quartic``), and place on the anchors. ``_conic``
and ``_clarabel`` are other solvers of the relaxation. ``_graph`` packs graphs into arrays.
"""
