"""Composes the characters that the traced strokes lack. docs/characters.md describes the method."""
