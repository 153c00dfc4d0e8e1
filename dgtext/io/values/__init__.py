"""What the cells of a column stand for.

``_typed_columns`` gives a column its one type. ``_numbers``, ``_scales``, ``_dates``,
``_local_dates`` and ``_missing`` know the spellings of each kind of cell.
``_respondents`` leaves out the rows that are none.
``_reading`` has the user's settings, and the
lines that say how a column was read. ``_labels`` reads cells as the ``y`` of a fit.
``_given_columns`` reads a column from Python, and ``_pairing`` pairs it with the texts.
"""
