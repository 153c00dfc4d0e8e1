"""The statistics behind the findings. They know nothing of what texts say.

``_chance`` says what is more than luck, with the help of ``_tails``.
``_intervals`` bounds shares and means, and ``_regression`` fits many groups' effects together.
``_lengths`` compares two groups of texts of which one is longer.
"""
