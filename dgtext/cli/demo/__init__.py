"""``dgtext demo``: the findings of a small file, and Liberti's pipeline on its texts."""
