"""Measuring and tuning, the papers' experiments, and the data recipes. None of it is in the wheel."""
