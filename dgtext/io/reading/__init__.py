"""Users' files as a stream of records.

``_input.read_records`` takes a ``_source.Source`` and picks the reader: ``_delimited``, ``_tables``
or ``_prose``. ``_columns`` finds a table's header, and ``_edges`` reads a table as a graph.

A message names a field of ``Source`` between backticks. The caller shows it in its own terms.
"""
