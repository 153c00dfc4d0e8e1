"""Users' files as a stream of records.

``_input.read_records`` takes a ``_source.Source`` and reads its ``_file``, or each of a folder's,
as ``_delimited``, ``_json``, ``_tables`` or ``_prose``.
``_columns`` finds a table's ``_header``, which is of several rows in the
``_exports`` of survey services, and takes the wanted ``_cells``.
``_edges`` reads a table as a graph.

A message names a setting between backticks. The caller shows it in its own terms.
"""
