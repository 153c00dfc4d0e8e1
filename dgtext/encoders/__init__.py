"""Models that turn texts into vectors: finding, loading and calling them. It has no estimator.

``_calling`` takes whatever a user passes as an encoder. ``_loading`` finds a pretrained model.
``_sentence_model`` gives a vector for each text, and ``_token_model`` one for each token.
"""
