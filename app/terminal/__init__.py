"""What the commands take, show and write."""
