"""``dgtext open``: a server on this machine, which turns a browser's requests into calls.

``_serving`` runs the ``_routes``. The ``_workbench`` holds what all tabs share: an ``_upload`` with
``_proposals`` for its columns, a ``_job`` such as mapping it, and an ``_open_project``. That
applies the edits that come as ``_requests`` or as ``_sheets``, and has a ``_view`` of each state.
``_wording`` fits messages to the screens. ``page/`` has the scripts that are added to the report's.
"""
