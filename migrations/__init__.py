"""Alembic's revisions. `store.database.Database.migrate` runs them whenever a process starts."""
