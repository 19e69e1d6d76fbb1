"""Outlines, tables and checks."""
