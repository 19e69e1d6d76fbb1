"""Runs work away from the web process: builds under a lease, and the decoding of uploads."""
