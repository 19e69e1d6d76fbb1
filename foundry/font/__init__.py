"""Outlines, tables and checks: from ink to a font file."""
