"""Measures how well a hand is imitated."""
