"""Applying a fitted model to more texts than fit in memory.

``_workers`` cuts a stream of records into batches, and works on those here or on a Dask cluster.
``_embedding`` turns them into vectors in that way.
"""
