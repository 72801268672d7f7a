import secrets
from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from hegemon.bots.models import Bot

WAIT_SECONDS = 25
"""For so long a request for messages is held while there are none."""
MAX_MATCHES = 16
_SILENCE = timedelta(seconds=WAIT_SECONDS + 20)


def new_key() -> str:
    return secrets.token_hex(16)


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def live(self) -> Self:
        return self.filter(seen__gt=timezone.now() - _SILENCE, matches__gt=0)


class Connection(models.Model):
    """The one client that may answer for a bot. A later one takes over, with a new key."""

    bot = models.OneToOneField(Bot, models.CASCADE, primary_key=True, related_name="connection")
    key = models.CharField(max_length=32, unique=True, default=new_key)
    matches = models.PositiveSmallIntegerField(help_text="How many it takes at a time.")
    seen = models.DateTimeField(default=timezone.now)

    objects = ConnectionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"connection of bot {self.pk}"

    @property
    def is_live(self) -> bool:
        return self.matches > 0 and self.seen > timezone.now() - _SILENCE


class MessageQuerySet(models.QuerySet["Message"]):
    def open(self) -> Self:
        return self.filter(answer__isnull=True)

    def settle(self, answer: str = "") -> int:
        """Only a message's first answer counts. An empty one means that none is wanted any more."""
        return self.open().update(answer=answer, body="")


class Message(models.Model):
    """One line of the protocol, for one seat.

    It is stored together with the moves that led to it. So a game can go on after a restart, and
    no bot sees a position that could be played differently afterwards.
    """

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="+", db_index=False)
    match = models.ForeignKey("matches.Match", models.CASCADE, related_name="+")
    rotation = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    body = models.TextField()
    is_unfetched_start = models.BooleanField(default=False)
    answer = models.TextField(null=True)  # noqa: DJ001
    news = models.TextField(
        help_text="Secret: the moves and forfeits since the game's last message."
    )
    created = models.DateTimeField(default=timezone.now)

    objects = MessageQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["bot"], condition=models.Q(answer__isnull=True), name="open_messages"
            )
        ]

    def __str__(self) -> str:
        return f"message {self.pk}"
