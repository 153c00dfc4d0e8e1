"""Distance geometry: arrays in, arrays and status out.

Each folder is one subject: ``liberti``, ``unfolding``, ``neighbours``, ``layout`` and
``distances``. The files here are the numerical tools that several of them use: operations on
``_point_sets``, a ``_projection`` onto main axes, ``_placing`` many clouds at once, and the
``_step_rules`` of the solvers.
"""

from dgtext._core._moved import keep_old_modules

keep_old_modules(__name__)
