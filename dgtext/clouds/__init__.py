"""Makers of point clouds."""
