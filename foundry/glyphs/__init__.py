"""Turns skeletons into ink."""
