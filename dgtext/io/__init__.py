"""Files: tables and prose in, tables out, vector files, models, atomic writes.

A message names a field of ``Source`` between backticks. The caller shows it in its own terms.
"""
