"""A worker's side of a game with remote bots."""

import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import chain

import msgspec
from django.conf import settings
from django.utils import timezone

from arena import cores
from arena.players import protocol
from arena.players.bot import Contestant
from arena.players.player import Conditions, Player
from arena.players.remote import Answer, RemotePlayer
from arena.replays.recording import Recording
from hegemon.jobs.models import Status
from hegemon_kit.playthrough import Forfeit, Move
from hegemon_kit.rules import Json
from sandbox.interface import Sandbox

from .models import Connection, Message
from .watching import watcher

_SECONDS_TO_FETCH_A_START = 30
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
_read_news = msgspec.json.Decoder(tuple[list[Move], list[Forfeit]]).decode


class NotThere(Exception):
    """A bot never fetched the start of its match. It has seen nothing, so it forfeits nothing."""


class Journal:
    """One game's messages, and with them its moves."""

    def __init__(self, match_id: int, rotation: int) -> None:
        self._game = {"match_id": match_id, "rotation": rotation}
        self._lock = threading.Lock()  # The seats of a round are asked from several threads.

    def go_on(self, recording: Recording) -> None:
        """Bring a new game to where its last attempt ended."""
        earlier, moves, forfeits = Message.objects.filter(**self._game), [], []
        for news in earlier.order_by("pk").values_list("news", flat=True):
            more_moves, more_forfeits = _read_news(news)
            moves += more_moves
            forfeits += more_forfeits
        is_seen = earlier.filter(is_unfetched_start=False).exists()
        self.has_begun = is_seen or self._game["rotation"] > 0
        earlier.settle()
        recording.go_on_after(moves, forfeits)
        self._recording, self._stored = recording, (len(moves), len(forfeits))

    def post(self, bot_id: int, seat: int, message: Json) -> int:
        with self._lock:
            self.has_begun |= message["type"] != "start"
            moves = self._recording.moves[self._stored[0] :]
            forfeits = self._recording.forfeits[self._stored[1] :]
            plain = [(move.seat, move.action, *move[2:]) for move in moves]
            row = Message.objects.create(
                **self._game,
                bot_id=bot_id,
                seat=seat,
                body=protocol.encode(message).decode().rstrip(),
                is_unfetched_start=message["type"] == "start",
                news=msgspec.json.encode((plain, forfeits)).decode(),
            )
            self._stored = self._stored[0] + len(moves), self._stored[1] + len(forfeits)
        return row.pk


@dataclass(frozen=True)
class _Line:
    journal: Journal
    bot_id: int

    def send(self, seat: int, message: Json) -> int:
        return self.journal.post(self.bot_id, seat, message)

    def receive(self, number: int, seconds: float) -> Answer:
        row, waited = Message.objects.filter(pk=number), 0.0
        if not self.journal.has_begun:
            waited = _wait_for(number, min(seconds, _SECONDS_TO_FETCH_A_START))
            if row.filter(is_unfetched_start=True).settle():
                Connection.objects.filter(pk=self.bot_id).update(seen=_LONG_AGO)
                raise NotThere
        waited += _wait_for(number, seconds - waited)
        if waited >= seconds:
            row.settle()  # If the database is down, this raises, and nobody is blamed.
        return Answer(row.values_list("answer", flat=True).get() or "", waited)


@dataclass(frozen=True)
class RemoteBot(Contestant):
    bot_id: int
    journal: Journal | None = None

    def sit_down(self, sandbox: Sandbox, conditions: Conditions) -> Player:
        assert self.journal
        line = _Line(self.journal, self.bot_id)
        return RemotePlayer(line, conditions, settings.REMOTE_GRACE_SECONDS)


def _wait_for(number: int, seconds: float) -> float:
    """Says how long the answer took, without the wait for the core after it."""
    over, started = threading.Event(), time.monotonic()
    watcher.watch(lambda messages: number not in chain(*messages.values()), seconds, over.set)
    with cores.waiting():
        while not over.wait(0.25):
            cores.raise_if_stopped()
        return time.monotonic() - started


def forget_old_messages() -> None:
    """A match's last ones stay for a minute, so that they can be fetched."""
    over, a_minute_ago = (Status.FINISHED, Status.CANCELLED), timezone.now() - timedelta(minutes=1)
    # Filtered here, or the database might search all finished matches.
    matches = Message.objects.values_list("match", "match__status", "match__finished").distinct()
    old = [pk for pk, status, at in matches if status in over and (at or _LONG_AGO) < a_minute_ago]
    Message.objects.filter(match__in=old).delete()
