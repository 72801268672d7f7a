"""Many games, and few connections to the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections


@contextmanager
def without_connection() -> Iterator[None]:
    """A thread that waits may not use the core's connection, and keeps none of its own."""
    if not (own := connections[DEFAULT_DB_ALIAS]).allow_thread_sharing:
        own.close()
    del connections[DEFAULT_DB_ALIAS]
    try:
        yield
    finally:
        connections.close_all()
        connections[DEFAULT_DB_ALIAS] = own
