"""Skeletons into ink. `way` has the interface, `methods` the ways in use, and `tuning` the tuned values."""
