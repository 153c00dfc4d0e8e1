"""The nearest rows of a matrix.

``_search.Neighbours`` answers queries: by ``_exact`` search for few rows, and through an
``_inverted_file`` for many. ``_search.NeighbourGraph`` holds each row's nearest, and is what
layouts and topics are made from.
"""
