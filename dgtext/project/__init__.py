"""One ``Project``, in ``_project``. ``CorpusMap``, the command and the workbench only call it.

A person's word is in its ``_codebook``, and ``_coded_texts`` settles that of several coders. The
``_coder`` follows from that and from the passages.
``edits/`` change the codebook, and ``_columns`` has the user's columns. ``_starting`` comes before
a fit, ``_later`` places other texts, ``_reporting`` gives the findings, for which
``_even_coding`` may code two sides alike, and ``_asking`` says what a
person should judge next. ``sheets/`` reads and writes the spreadsheets that people edit, and
``storage/`` the project's own file.
"""
