"""What a piece of work costs the database, by a count that load does not change."""

from django.db import connection


def steps(work):
    """Of SQLite's virtual machine, in tens. PostgreSQL does the work, but has no such count."""
    if connection.vendor != "sqlite":
        work()
        return 1
    count = []
    connection.connection.set_progress_handler(lambda: count.append(1), 10)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(count)
