"""How word points are learned: counts, profiles, and the problems without and with labels."""
