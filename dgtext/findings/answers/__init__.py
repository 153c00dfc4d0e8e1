"""The answers that an analyst owes a manager. The terminal, page, workbook and slides show these.

``_building`` makes a ``_report`` from the tables. ``_said``, ``_costs``, ``_changed`` and
``_trust`` each word one answer.
"""
