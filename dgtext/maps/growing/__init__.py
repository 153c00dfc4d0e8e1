"""What is new in a later batch of texts, and how a map takes the batch in.

``_crowds`` finds the groups of new vectors that have no old ones among them. ``_emerging`` makes
named topics of those, and ``_updating`` adds a batch and its topics to a map.
"""
