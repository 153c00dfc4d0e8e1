"""``dgtext map``.

``_run`` checks the flags and does the work. ``_input`` reads the texts, and ``_summary`` is what
gets printed. ``_streaming`` codes a file of any size.
"""
