"""Distances between two clouds of points.

``_transport`` has Word Mover's Distance and the search by it. ``_gromov_hausdorff`` bounds how far
two clouds are from having the same shape. Users reach both through ``dgtext.metrics``.
"""
