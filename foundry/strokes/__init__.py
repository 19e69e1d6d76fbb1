"""Finds each stroke in a sample."""
