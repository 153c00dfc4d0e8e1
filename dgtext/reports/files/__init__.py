"""The files that a report is sent in, beside its page.

``_tables`` writes the rows of the texts, the workbook and the sample to check. ``_slides`` lays out
a deck of ``_slide_parts``.
"""
