"""The answers that an analyst owes a manager. The terminal, page, workbook and slides show these.

``_building`` makes a ``_report`` from the tables. ``_said``, ``_costs``, ``_changed`` and
``_trust`` each word some answers, with passages from ``_quotes``. ``_priority`` says what to fix
first, and ``_timelines`` follows the shares and the score over time.
"""
