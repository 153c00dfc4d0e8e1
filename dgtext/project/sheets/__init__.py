"""The spreadsheets by which people edit, teach and check a project.

``_codebook_rows`` writes and reads a codebook, and ``_codebook_edits`` turns its rows into edits.
``_coded`` reads texts that people have coded, and ``_checked`` a sample.
"""
