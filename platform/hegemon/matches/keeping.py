"""The finished games of a match that is not over. Its next attempt goes on after them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import msgspec
from django.core import serializers

from hegemon.jobs.models import Status

from .models import Game, KeptGame, Match, Seat


class PlayedGame(NamedTuple):
    """Rows and files that are yet to be stored."""

    game: Game
    seats: Sequence[Seat]
    replay: bytes
    logs: Sequence[bytes]

    @classmethod
    def of(cls, kept: KeptGame, match: Match) -> Self:
        # A later release, which may have other fields, can read them too.
        rows = serializers.deserialize("json", kept.rows, ignorenonexistent=True)
        game, *seats = (row.object for row in rows)
        assert isinstance(game, Game)
        game.match, game.concealed = match, match.series is not None and match.series.concealed
        replay, *logs = msgspec.msgpack.decode(kept.files)
        return cls(game, [seat for seat in seats if isinstance(seat, Seat)], replay, logs)

    def keep(self) -> None:
        for row in (self.game, *self.seats):
            row.pk = None  # one from a transaction that failed
        kept = KeptGame(
            match=self.game.match,
            rotation=self.game.rotation,
            rows=serializers.serialize("json", [self.game, *self.seats]),
            files=msgspec.msgpack.encode([self.replay, *self.logs]),
        )
        KeptGame.objects.bulk_create([kept], ignore_conflicts=True)


def kept_games(match: Match) -> dict[int, PlayedGame]:
    """By rotation."""
    if match.attempt < 2:
        return {}
    return {kept.rotation: PlayedGame.of(kept, match) for kept in match.kept_games.all()}


def forget_needless_games() -> None:
    # Filtered here, or the database might search all finished matches.
    kept, over = (
        KeptGame.objects.values_list("pk", "match__status"),
        (Status.FINISHED, Status.CANCELLED),
    )
    KeptGame.objects.filter(pk__in=[pk for pk, status in kept if status in over]).delete()
