"""The files that a report is sent in, beside its page.

``_tables`` writes the rows of the texts, and ``_sheets`` adds the rest of a workbook. ``_slides``
lays out a deck with the ``_slide_text`` and the ``_slide_charts``. ``_sample`` is for checking.
"""
