"""Brings a new or older site's database up to this release."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from engine.games import DEFAULT_GAME, GAMES
from hegemon.ladders.models import Ladder
from hegemon.uploads.house_bots import install_house_bots

_ADVISORY_LOCK = int.from_bytes(b"hegemon")


def install() -> None:
    with installation_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        add_ladders_and_house_bots()


def add_ladders_and_house_bots() -> None:
    """The open ladders and the house bots."""
    if not Ladder.objects.exists():
        for players in GAMES[DEFAULT_GAME].table_sizes:
            Ladder.objects.create(
                slug=f"{players}p", name=f"{players} players", players=players, is_open=True
            )
    install_house_bots()
    Ladder.objects.update(settled=False)  # this start may have other settings


@contextmanager
def installation_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with (settings.DATA / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
