"""What every layer shares.

``_base`` has the base classes of the steps, and ``_samples`` the array that passes between them.
``_validation``, ``_targets`` and ``_limits`` check what users pass. ``_saved`` and ``_moved`` keep
the files of earlier releases opening. ``_jit`` and ``_lanes`` compile kernels, and
``working/`` runs long work.
"""
