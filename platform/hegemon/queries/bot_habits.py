"""What the reviews of a bot's games add up to."""

from typing import NamedTuple

from arena.reviews.judging import Habit, costly_habits
from hegemon import access
from hegemon.accounts.models import Visitor
from hegemon.bots.models import Bot
from hegemon.jobs.models import Status
from hegemon.matches.models import Game
from hegemon.reviews.models import Review

_GAMES_AT_ONCE = 20
_MAX_SUMMED = 60


class HabitSummary(NamedTuple):
    habits: list[Habit[Game]]
    games: int
    mistakes: int
    waiting: int
    unreviewed: list[Game]
    """Among its latest."""


def habits_of(visitor: Visitor, bot: Bot) -> HabitSummary:
    """Of its current version, from the games whose reviews the visitor may see."""
    seats = access.reviewable_seats(visitor).filter(version=bot.current_id or 0, repeat=False)
    seats = seats.select_related("game").order_by("-game_id")
    asked = seats.filter(game__in=Review.objects.values("game")).select_related("game__review")
    jobs = [(seat, seat.game.review) for seat in asked[:_MAX_SUMMED]]
    played = [(seat.game, found, seat.number) for seat, job in jobs if (found := job.findings)]
    known = {seat.game_id for seat, _ in jobs}
    return HabitSummary(
        habits=costly_habits(played),
        games=len(played),
        mistakes=sum(len(found.costliest(seat)) for _, found, seat in played),
        waiting=sum(job.status in (Status.WAITING, Status.RUNNING) for _, job in jobs),
        unreviewed=[seat.game for seat in seats[:_GAMES_AT_ONCE] if seat.game_id not in known],
    )
