"""Estimators for any matrix, which know nothing of text.

``DGReducer`` lays the rows out in a few dimensions. ``PersistenceClusterer`` groups them by the
peaks of their density.
"""
