"""Maps that releases 0.2.0 to 0.4.0 saved. Nothing else in dgtext knows how those were built.

``_classes`` stands in for their classes, in a pickle or in an ``_archive`` of format 1. What comes
out of either goes through ``_migration``, and is a ``Project`` from then on.
"""
