"""How a map counts a later batch of texts, what is new in it, and how the map takes it in.

``_voting`` gives later texts their topics. ``_crowds`` finds the groups of new vectors that are on
new subjects. ``_emerging`` makes named topics of those, and adds a batch to a map, without the rows
that are ``_known`` already.
"""
