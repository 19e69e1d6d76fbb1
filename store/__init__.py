"""What the service keeps: the tables, the job queue and the files."""
