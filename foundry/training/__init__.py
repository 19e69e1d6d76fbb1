"""Rebuilds the shipped weights from open-licence fonts."""
