"""A project's file, in format 2. docs/project-file.md describes it.

``_schema`` names its facts, which ``_writing`` and ``_reading`` put into a ``_zip`` archive and
take out again. ``_model`` stores the fitted parts, which can be worked out anew.
"""
