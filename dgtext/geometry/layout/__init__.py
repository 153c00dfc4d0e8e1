"""A neighbour graph as points in a few dimensions, and new rows among those points.

``_layout.Layout`` is the result. ``_forces`` moves the points, from the principal components of
``_start``. ``_placing`` finds the point of a row that was not in the graph.
"""
