"""Key points: the things that many people say, each in the words of one of them.

``_finding`` runs the steps, on the vectors of a ``_space`` of their own. ``_demands`` keeps
opposite wishes apart, and ``_wording`` chooses each key point's sentence among those that
``_privacy`` allows. The result is a ``_rule``, which gives any passage its key point.
"""
