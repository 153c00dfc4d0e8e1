"""Applying a fitted model to more texts than fit in memory.

``_embedding.embedded`` turns a stream of records into batches of vectors. ``_workers`` sends those
batches to other processes or to a Dask cluster, and ``_receiving`` starts such a process.
"""
