"""What the cells of a column stand for.

``_labels`` reads them as the ``y`` of a fit. ``_typed_columns`` tells whether they are numbers or
dates, and ``_dates`` knows the spellings of a date.
"""
