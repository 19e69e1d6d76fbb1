"""What `lab.score` is made of."""
