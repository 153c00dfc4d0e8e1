"""The spreadsheets by which people edit, teach and check a project.

``_codebook_rows`` writes and reads a codebook, and ``_codebook_edits`` turns its rows into edits.
``_marks`` reads any sheet that people have coded. ``_coded`` learns from one, and ``_checked``
takes one as a sample.
"""
