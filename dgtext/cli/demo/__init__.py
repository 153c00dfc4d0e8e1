"""``dgtext demo``.

``_run`` runs Liberti's pipeline on the made-up reviews of ``meal-kits.csv``, or on the user's file,
and draws its steps. Then it maps the same texts, and prints the findings.
"""
