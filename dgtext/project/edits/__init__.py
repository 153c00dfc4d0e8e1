"""Every change that a person can make to a project, from a browser, a spreadsheet or Python.

``_edit`` has what they share. ``_themes``, ``_key_points`` and ``_judgements`` have the edits of
those, ``_settings`` those of the report, and ``_model`` those of a language model. The workbench's
page sends them as JSON, with the class's ``tag`` in the field "type".
"""
