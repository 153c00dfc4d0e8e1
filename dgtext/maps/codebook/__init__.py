"""The codebook: a table in which the user names, merges, moves, splits and adds topics.

``_entries`` writes the table and reads its rows. ``_matching`` finds the topic that each row
means, and ``_applying`` changes the map. ``_claims`` finds the passages that say what some examples
do, and ``_splitting`` makes finer topics.
"""
