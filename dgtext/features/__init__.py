"""Readers of point clouds: each gives one vector per sample."""
