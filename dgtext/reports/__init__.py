"""A report for people to look at. Reports read a map's results, and never the fitted estimator.

``_page`` writes the HTML page, whose scripts are in ``page/``. ``_page_texts`` and ``_page_coding``
are what it is told. ``_columns`` reads the user's columns, and ``_spots`` chooses each topic's
position and colour. ``files/`` has the tables and slides, and ``charts/`` the pictures that all of
these share.
"""
