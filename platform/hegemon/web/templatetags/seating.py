from typing import NamedTuple

from django import template

from hegemon.bots.models import Bot
from hegemon.lib.storage import UnreadableFile
from hegemon.matches.models import Game, Seat
from hegemon_kit.rules import GameError
from hegemon_kit.vocabulary import Vocabulary, vocabulary_of

register = template.Library()


class NamedSeat(NamedTuple):
    seat: Seat
    name: str
    version_number: int | None = None

    @property
    def is_first(self) -> bool:
        return self.seat.rank == 1 and not self.seat.forfeit


@register.filter
def players(game: Game) -> list[NamedSeat]:
    """In seat order, and named as in the replay. The game comes from `listing.with_seats`."""
    seats = game.seats.all()
    if game.match.names:
        return list(
            map(NamedSeat, seats, game.match.layout.seated(game.match.names, game.rotation))
        )
    versions = [(seat, seat.version.bot, seat.version.number) for seat in seats]
    return [NamedSeat(seat, bot.name, None if bot.is_house else n) for seat, bot, n in versions]


@register.filter
def outcome_for(game: Game, bot: Bot) -> str:
    """One of "won", "tied", "lost" and "forfeited"; empty if the bot did not play."""
    seats = game.seats.all()
    own = next((seat for seat in seats if seat.bot_id == bot.pk and not seat.repeat), None)
    if own is None:
        return ""
    if own.forfeit:
        return "forfeited"
    if own.rank > 1:
        return "lost"
    return "tied" if sum(seat.rank == 1 for seat in seats) > 1 else "won"


@register.filter
def ending(game: Game) -> str:
    """How it ended. A stand-in can end a game but cannot win it, and then both ways are named."""
    vocabulary = _vocabulary(game)
    words, seats = vocabulary.ending(game.ending), game.seats.all()
    won_with = {
        habit.partition("/")[0] for seat in seats if seat.rank == 1 for habit in seat.habits
    }
    if not words.habit or words.habit in won_with or not any(seat.forfeit for seat in seats):
        return words.title
    cause = f"a stand-in's {words.title.lower()}"
    way = next((each for each in vocabulary.endings.values() if each.habit in won_with), None)
    return f"{way.title} after {cause}" if way else cause.capitalize()


def _vocabulary(game: Game) -> Vocabulary:
    try:
        return vocabulary_of(game.match.game_version.rules)
    except (GameError, UnreadableFile):  # a list holds other games too, and must still open
        return Vocabulary()
