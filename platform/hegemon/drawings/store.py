"""Gives the parts of a replay's tracks, and has a worker draw each track once."""

import hashlib
import threading
import time
from collections.abc import Sequence
from datetime import timedelta
from functools import cache
from http import HTTPStatus
from pathlib import Path
from string import digits

from django.conf import settings
from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

import arena.replays
import engine
import hegemon_kit
from arena.replays import tracks
from arena.replays.format import InvalidReplay
from hegemon.games.models import GameVersion
from hegemon.jobs import errands
from hegemon.jobs.models import Presence, Role
from hegemon.lib.refusals import Refused
from hegemon.matches.files import replay_bytes
from hegemon.matches.models import Game
from hegemon.tables.models import Table
from hegemon_kit.rules import GameError

from .models import Drawing, Part

_WAIT_SECONDS, _LOOK_SECONDS = 2, 0.025
_ROW_BYTES = 300  # what the database adds to a part, roughly
_NOT_NOW = HTTPStatus.SERVICE_UNAVAILABLE
_NO_WORKER = "A worker must draw this game, and none is running. Tell the site's operator."

# One thread of a web process may wait. A crowd asks again, and leaves the others free.
_waiting = threading.Lock()


@cache
def edition() -> str:
    """It changes with the code that draws, so that no upgrade leaves an old drawing in use."""
    folders = (Path(package.__path__[0]) for package in (arena.replays, engine, hegemon_kit))
    files = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


def part(subject: Game | Table, track: str, number: int, names: Sequence[str] = ()) -> bytes | None:
    """None while it is being drawn. `names` replace the replay's own. Raises Refused."""
    identity = subject.replay.name if isinstance(subject, Game) else subject.key
    key = hashlib.sha256(repr((edition(), identity, track, *names)).encode()).hexdigest()
    if content := _stored(key, number):
        return content
    # So long pictures hold up neither the controls of a page, nor a table of the same game.
    lane = f"{track.rstrip(digits)} of {_rules_of(subject).pk}"
    errand = lane, key, isinstance(subject, Game), subject.pk, track, list(names)
    _require_part(key, number)
    try:
        _draw.if_ready(*errand)
        _require_part(key, number)
        return _stored(key, number)
    except errands.Unanswered as unanswered:
        unanswered.wait(0)
    if not _waiting.acquire(blocking=False):
        return None
    try:
        if not Presence.objects.alive(Role.WORKER).exists():
            if not _rules_of(subject).bundled:
                raise Refused(_NO_WORKER, _NOT_NOW)
            _draw.run(*errand)
        deadline = time.monotonic() + _WAIT_SECONDS
        while not (content := _stored(key, number)) and time.monotonic() < deadline:
            time.sleep(_LOOK_SECONDS)
        return content
    finally:
        _waiting.release()


def _stored(key: str, number: int) -> bytes | None:
    found = Part.objects.filter(drawing=key, number=number).values_list("content", "drawing__read")
    for content, read in found:
        if read < timezone.now() - timedelta(hours=1):
            Drawing.objects.filter(key=key).update(read=timezone.now())
        return bytes(content)
    return None


def _require_part(key: str, number: int) -> None:
    parts = Drawing.objects.filter(key=key, is_whole=True).values_list("parts__number", flat=True)
    if parts and number not in parts:
        raise Refused("This game has no such frames.", HTTPStatus.NOT_FOUND)


def _rules_of(subject: Game | Table) -> GameVersion:
    return subject.match.game_version if isinstance(subject, Game) else subject.game_version


@errands.task(keep=timedelta(seconds=1))
def _draw(lane: str, key: str, is_game: bool, pk: int, track: str, names: list[str]) -> None:
    """Readers get each part as soon as it is there."""
    if Drawing.objects.filter(key=key, is_whole=True).exists():
        return
    subject = Game.objects.get(pk=pk) if is_game else Table.objects.get(pk=pk)
    record = replay_bytes(subject) if isinstance(subject, Game) else subject.record.encode()
    try:
        source = _rules_of(subject).source
        for _, number, content in tracks.draw_aside(record, source, names, track):
            _keep(key, number, content)
    except InvalidReplay as error:
        raise GameError(f"The replay of {subject} cannot be drawn: {error}") from None
    except GameError as error:
        _rules_of(subject).note_minor_fault("A replay could not be drawn", str(error))
        raise
    Drawing.objects.filter(key=key).update(is_whole=True)


def _keep(key: str, number: int, content: bytes) -> None:
    """It takes the place of the drawings that were read longest ago."""
    room, size = settings.FRAMES_MIB * 2**20, len(content) + _ROW_BYTES
    with transaction.atomic():
        if number == 0:
            Drawing.objects.update_or_create(key=key, defaults={"read": timezone.now()})
        this = Drawing.objects.filter(key=key)
        if (used := this.select_for_update().values_list("size", flat=True).first()) is None:
            raise Refused("Too many games are being drawn. Try again in a minute.", _NOT_NOW)
        if Part.objects.filter(drawing=key, number=number).exists():
            return  # from an attempt that was cut short
        if used + size > room:
            text = "This game's pictures need more room than the site keeps for all games."
            raise Refused(f"{text} The operator can raise HEGEMON_FRAMES_MIB.", _NOT_NOW)
        Part.objects.create(drawing_id=key, number=number, content=content)
        this.update(size=F("size") + size)
    excess = Drawing.objects.aggregate(all=Sum("size", default=0))["all"] - room
    while excess > 0 and (oldest := Drawing.objects.exclude(key=key).order_by("read").first()):
        excess -= oldest.size
        oldest.delete()
