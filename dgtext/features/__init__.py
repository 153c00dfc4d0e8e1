"""Readers of point clouds: each gives a sample one vector, or its diagrams."""
