"""What is done to texts before their topics are sought. Texts go in, and units come out.

``_preparer`` runs the steps on each of a row's answers. ``_boilerplate`` takes out what recurs word
for word, and ``_asides`` finds the texts that are set aside. ``_copies`` lets one unit stand for
all that are nearly the same.
"""
