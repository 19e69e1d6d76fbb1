"""Tables, the job queue and file storage."""
