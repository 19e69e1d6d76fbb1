"""Learns one hand and predicts its skeletons."""
