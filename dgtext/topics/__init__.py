"""A corpus's topics: the peaks of its density, their names, and their places on a map.

``_fitting`` runs the steps on a ``_fit_table`` of units: ``finding/`` groups the vectors, and
``naming/`` names the groups. The result is a ``_topic_map``. Its ``_topic_model`` places new
vectors, and ``growing/`` finds the new groups among them. Those, and the topics ``_outside`` the
layout, lie in ``_discs``. ``_records`` has what is known of each unit and topic, which
``_sheets`` gathers with the help of ``_similar``, ``_duplicates`` and ``_unusual``.
"""
