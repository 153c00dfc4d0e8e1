"""Persistent homology: arrays in, arrays out."""
