"""Brings a new or older site's database up to this release."""

import fcntl
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from hegemon.games import answers
from hegemon.games.models import GameVersion, HostedGame
from hegemon.games.versions import copy_words, record_packages
from hegemon.jobs.errands import Unanswered
from hegemon.ladders.models import Ladder
from hegemon.lib.refusals import Refused
from hegemon.lib.storage import UnreadableFile
from hegemon.operations.hosting import add_game, update_rankings
from hegemon.uploads.house_bots import install_house_bots
from hegemon_kit.games import DEFAULT_GAME
from hegemon_kit.rules import GameError, InvalidSetup

logger = logging.getLogger(__name__)

_ADVISORY_LOCK = int.from_bytes(b"hegemon")


def install(*, default_game: bool = True) -> None:
    """Without `default_game`, a new site stays empty, so that its first game may be another."""
    with installation_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        if default_game or HostedGame.objects.exists():
            add_ladders_and_house_bots()


def add_ladders_and_house_bots() -> None:
    """The open ladders and the house bots."""
    games = list(HostedGame.objects.with_rules())
    if not games:
        add_game(DEFAULT_GAME, plain_names=True)
    for version in GameVersion.objects.filter(packages__isnull=True).exclude(file=""):
        with suppress(UnreadableFile):  # which the status page shows
            record_packages(version)
    answers.prepare_missing()
    for game in HostedGame.objects.with_rules().filter(pk__in=[game.pk for game in games]):
        try:
            with answers.left_to_workers():
                copy_words(game)
                update_rankings(game)
                install_house_bots(game)
        except Unanswered:
            pass  # Here is no sandbox. A worker's own start does this.
        except (GameError, InvalidSetup, Refused, UnreadableFile) as error:
            logger.error("The game %s cannot be loaded: %s", game.name, error)  # the site goes on
    Ladder.objects.update(idle=False, settled=False)  # this start may have other settings


@contextmanager
def installation_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with (settings.DATA / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    # A transaction of its own holds the lock, as a pooler may not keep a session together.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
        yield
