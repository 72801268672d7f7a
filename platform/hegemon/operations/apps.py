from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from .checks import TAG, check_settings


class OperationsConfig(AppConfig):
    name = "hegemon.operations"

    def ready(self) -> None:
        checks.register(check_settings, TAG)
        connection_created.connect(_limit_idle_transactions)


def _limit_idle_transactions(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Otherwise a process frozen in a transaction would keep its locks and stop the tick.

    This is not an option of the connection, because PgBouncer refuses those.
    """
    if connection.vendor == "postgresql":
        limit = settings.IDLE_TRANSACTION_MS
        connection.connection.execute(f"SET idle_in_transaction_session_timeout = {limit}")
