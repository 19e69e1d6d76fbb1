"""Samples from any page of handwriting, with no template. `stages.py` holds the order of the stages."""
