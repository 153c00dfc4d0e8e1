"""The vectors under a map.

A ``_space`` gets them from a user's encoder, or learns ``_corpus_vectors`` from the texts.
``_joined`` adds a pretrained model's to those.
"""
