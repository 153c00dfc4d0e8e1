"""A corpus's topics: the peaks of its density, their names, and their places on a map.

``_fitting`` runs the steps: ``finding/`` groups the units' vectors, and ``naming/`` names the
groups. The result is a ``_map``, whose ``_sheet`` has what is known of each unit. Its
``_topic_model`` places new vectors, and ``growing/`` finds the new groups among them. Those, and
the topics that are set aside, lie in ``_discs``.
"""
