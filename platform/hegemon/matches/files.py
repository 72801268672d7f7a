"""Replays and logs in the file store."""

import gzip
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Literal

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone

from arena.players.logs import Log, Passage
from arena.replays.files import dump_replay
from arena.replays.replay import Replay
from hegemon.lib.storage import read_gzip

from .models import Game, Match, Seat

# The logs of a milestone's graded games and of a final explain a grade, and never expire.
IS_GRADED = Q(game__concealed=True) | Q(game__match__series__tournament__is_final=True)


def pack_replay(replay: Replay) -> bytes:
    return _packed(dump_replay(replay))


def pack_log(log: Log) -> bytes:
    return _packed(msgspec.json.encode(log)) if log else b""


def save(kind: Literal["replays", "logs"], match: Match, packed: bytes) -> str:
    # Each attempt has names of its own, so a late worker cannot overwrite the one that counts.
    name = f"{kind}/{match.pk // 1000}/{match.pk}-{secrets.token_hex(6)}.json.gz"
    return default_storage.save(name, ContentFile(packed)) if packed else ""


def discard(name: str) -> None:
    """Never raises: a store that has just failed must not hide the error that led here."""
    with suppress(Exception):  # each storage back end has errors of its own
        if name:
            default_storage.delete(name)


def replay_bytes(game: Game) -> bytes:
    """Raises UnreadableFile."""
    return read_gzip(game.replay.name, f"Game {game.pk}'s replay")


def log_of(seat: Seat) -> Log:
    """Empty if the bot wrote nothing, or its log has expired. Raises UnreadableFile."""
    is_old = seat.game.finished < logs_kept_since()
    if not seat.log or (is_old and not Seat.objects.filter(IS_GRADED, pk=seat.pk).exists()):
        return []
    content = read_gzip(seat.log.name, f"The log of {seat}")
    return [Passage(*row) for row in msgspec.json.decode(content)]


def logs_kept_since() -> datetime:
    if not settings.LOG_DAYS:
        return datetime.min.replace(tzinfo=UTC)
    return timezone.now() - timedelta(days=settings.LOG_DAYS)


def _packed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=4)
