"""Files in and out.

``reading`` turns users' files into records, and ``values`` reads their cells as labels, numbers or
dates. ``_output`` writes tables through ``_drafts``, so that a failure harms no file, and
``_safe_text`` keeps a cell from running as a formula. ``_vector_files``, ``_models`` and
``_corpora`` each handle one kind of file. ``_decoding`` turns any of them into text.
"""
