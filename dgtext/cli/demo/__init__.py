"""``dgtext demo``.

``_run`` maps the made-up reviews of ``meal-kits.csv``, or the user's file, and prints the findings.
Before those, ``_liberti`` runs Liberti's pipeline on the same texts, and draws its steps.
"""
