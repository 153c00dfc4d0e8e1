"""A neighbour graph as points in a few dimensions, and new rows among those points.

``_forces`` moves the points. ``_layout`` gives them their start, holds the result, and finds the
point of a row that was not in the graph.
"""
