"""The pictures of a report.

``_charts`` says what each chart shows, for the page, the slides and matplotlib alike. ``_drawn``
draws those, and the map, with matplotlib.
"""
