"""The font engine. It knows nothing of HTTP, SQL or Celery."""
