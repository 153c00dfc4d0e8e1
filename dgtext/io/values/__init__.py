"""What the cells of a column stand for.

``_typed_columns`` gives a column its one type. ``_numbers``, ``_scales`` and ``_dates`` know the
spellings of each kind of cell. ``_reading`` has the user's settings, and the lines that say how a
column was read. ``_respondents`` leaves out the rows that are no respondents. ``_labels`` reads
cells as the ``y`` of a fit, and ``_given_columns`` reads a column from Python.
"""
