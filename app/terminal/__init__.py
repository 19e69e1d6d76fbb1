"""What `handfont make` shows and writes."""
