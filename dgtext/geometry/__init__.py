"""Distance geometry: arrays in, arrays and status out.

Each folder is one subject: ``liberti``, ``unfolding``, ``neighbours``, ``layout`` and
``distances``. The files here are the numerical tools that several of them use: main ``_axes``
and a ``_projection`` onto them, rigid motions (``_procrustes``, and ``_placing`` for many at once),
``_farthest`` points, and the
rules of ``_lbfgs`` and ``_adam``.
"""

from dgtext._core._moved import keep_old_modules

keep_old_modules(__name__)
