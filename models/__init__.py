"""The networks and their training loops."""
