"""Character sets, reference strokes and parts."""
