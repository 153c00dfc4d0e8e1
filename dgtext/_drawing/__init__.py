"""What dgtext's matplotlib pictures share.

``_figures`` makes the Axes. ``_room`` keeps names from covering one another, and ``_word_names``
uses it to write words beside their points.
"""
