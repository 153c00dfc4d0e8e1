"""The spreadsheets by which people edit, teach and check a project.

``_codebook_table`` writes a codebook, ``_codebook_rows`` reads it, and ``_codebook_edits`` turns
its rows into edits. ``_coded`` reads texts that people have coded, and ``_checked`` a sample.
"""
