"""The pictures of a report.

``_bars`` and ``_costs`` say what each chart shows, for the page, the slides and matplotlib alike.
``_drawn`` draws those with matplotlib, and ``_picture`` draws the map.
"""
