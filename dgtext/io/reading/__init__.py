"""Users' files as a stream of records.

``_input.read_records`` takes a ``_source.Source`` and reads its ``_file``, or each of a folder's.
``_delimited`` and ``_json`` are two of the formats. ``_columns`` finds a table's ``_header``, and
takes the wanted ``_cells``. ``_edges`` reads a table as a graph.

A message names a setting between backticks. The caller shows it in its own terms.
"""
