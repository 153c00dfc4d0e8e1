"""Tokens to graphs."""
