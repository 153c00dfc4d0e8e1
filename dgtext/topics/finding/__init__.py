"""From a neighbour graph to topics. Arrays go in, and arrays come out.

Start at ``_finding.find_topics``. ``_membership`` says which group a row belongs to, and how
surely. ``_grouping`` runs these steps on texts, and ``_links`` keeps each topic in one piece on the
map.
"""
