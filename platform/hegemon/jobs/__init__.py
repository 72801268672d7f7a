"""The queue. The database is the record of all work; Celery only carries hints."""
