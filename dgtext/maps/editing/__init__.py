"""A project's themes, as a person changes them one edit at a time.

A ``_plan`` is all that the person has said, and ``_edits`` make one plan from another.
``_recoding`` codes the texts by a plan, and ``_journal`` keeps one on disk. ``_choosing`` says what
to review and to check next, and ``_first_draft`` gives a quick look at a file before it is mapped.
"""
