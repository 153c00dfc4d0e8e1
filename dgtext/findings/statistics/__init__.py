"""The statistics behind the findings. They know nothing of what texts say.

``_chance`` says what is more than luck. ``_estimates`` bounds shares and means, and fits many
groups' effects together. ``_lengths`` compares two groups of texts of which one is longer.
"""
