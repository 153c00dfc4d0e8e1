"""A language model as a second reader, which is one more source of a project's edits.

The user names it as a ``_model``. ``_chat`` speaks to its server and keeps the answers, and
``_prompts`` has all that is asked. ``_reading`` chooses what to ask, and turns answers into an
edit.
"""
