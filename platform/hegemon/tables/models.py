import secrets
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.players.player import Conditions
from arena.replays.files import load_replay
from arena.replays.replay import Replay
from hegemon.accounts.models import User
from hegemon.games.models import GameVersion
from hegemon.jobs.models import Trust
from hegemon.ladders.models import Ladder
from hegemon.matches.models import Game
from hegemon_kit.playthrough import Clock

from .turns import Turn


class State(models.TextChoices):
    PERSON_TO_MOVE = "person"
    BOT_TO_MOVE = "bot"  # With a `problem`, it waits for the next day of UTC.
    FINISHED = "finished"
    STOPPED = "stopped"  # with no result; `problem` says why


def new_key() -> str:
    return secrets.token_hex(8)


def idle_since() -> datetime:
    return timezone.now() - timedelta(minutes=settings.TABLE_IDLE_MINUTES)


class TableQuerySet(models.QuerySet["Table"]):
    def open(self) -> Self:
        return self.filter(state__in=[State.PERSON_TO_MOVE, State.BOT_TO_MOVE])

    def active(self) -> Self:
        """Open, and not idle. Only these count against a limit, and have their bots running."""
        recent = models.Q(state=State.PERSON_TO_MOVE, changed__gt=idle_since())
        midnight = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
        is_due = models.Q(problem="") | models.Q(changed__lt=midnight)
        return self.filter(models.Q(is_due, state=State.BOT_TO_MOVE) | recent)

    def finished(self) -> Self:
        return self.filter(state=State.FINISHED)


class Table(models.Model):
    """The row is the whole game. A worker only lends it the bots' processes.

    Every change is a conditional UPDATE that demands the revision which its caller read.
    """

    key = models.CharField(max_length=16, unique=True, default=new_key, help_text="In its address.")
    ladder = models.ForeignKey(
        Ladder, models.CASCADE, related_name="+", help_text="Sets the limits, and who may watch."
    )
    game_version = models.ForeignKey(GameVersion, models.PROTECT, related_name="+", db_index=False)
    origin = models.ForeignKey(
        Game, models.CASCADE, null=True, related_name="+", help_text="The game whose deal it has."
    )
    first_move = models.PositiveIntegerField(default=0, help_text="Earlier ones were copied.")
    advice = models.TextField(blank=True, help_text="From a review, for the first move.")
    slots = models.JSONField(help_text="Version ids by seat, with null for the person.")
    trust = models.SmallIntegerField(choices=Trust, default=Trust.ANYONE)

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    browser = models.CharField(max_length=16, db_index=True, help_text="Kept in the session.")
    client = models.CharField(max_length=100, help_text="Account or address. Emptied when idle.")

    record = models.TextField(help_text="The replay so far. It is secret until the game is over.")
    state = models.CharField(max_length=8, choices=State)
    problem = models.TextField(blank=True)
    revision = models.IntegerField(default=0)
    changed = models.DateTimeField(default=timezone.now)
    host = models.CharField(max_length=100, blank=True, help_text="The worker that has its bots.")

    objects = TableQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "changed"], name="tables_by_state")]

    def __str__(self) -> str:
        return f"table {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.key])

    @property
    def seat(self) -> int:
        """The person's."""
        return int(self.slots.index(None))

    @property
    def is_open(self) -> bool:
        return self.state in (State.PERSON_TO_MOVE, State.BOT_TO_MOVE)

    @property
    def replay(self) -> Replay:
        return load_replay(self.record.encode(), self.game_version.source)

    @property
    def conditions(self) -> Conditions:
        replay = self.replay
        return replace(
            self.ladder.conditions,
            game=self.game_version.source,
            clock=Clock(**replay.clock or {}),
            options=replay.setup.get("options", {}),
        )

    def fields_for(self, turn: Turn) -> dict[str, object]:
        state = State.PERSON_TO_MOVE if self.seat in turn["waiting"] else State.BOT_TO_MOVE
        return {"record": turn["record"], "state": State.FINISHED if turn["is_over"] else state}

    def store(self, turn: Turn) -> bool:
        """False if someone else changed the table first."""
        return self._change(**self.fields_for(turn), problem="")

    def wait_for_tomorrow(self, problem: str) -> bool:
        return self._change(state=self.state, problem=problem)

    def stop(self, problem: str) -> bool:
        return self._change(state=State.STOPPED, problem=problem)

    def _change(self, **fields: object) -> bool:
        fields |= {"revision": self.revision + 1, "changed": timezone.now()}
        if fields["state"] in (State.FINISHED, State.STOPPED):
            fields["client"] = ""
        if is_first := Table.objects.filter(pk=self.pk, revision=self.revision).update(**fields):
            vars(self).update(fields)
        return bool(is_first)
