"""The column that ``DGVectorizer`` gives with ``pretrained`` or ``unlabelled``.

A text is read as a whole, and not as the mean of its words. ``_space`` gives it a wide vector, from
a pretrained model and from the corpus's words. ``_regression`` learns labels from wide vectors, and
``_column`` turns both into K numbers.
"""
