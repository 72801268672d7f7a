from operator import attrgetter
from typing import NamedTuple

from django import template

from hegemon.bots.models import Bot
from hegemon.lib.storage import UnreadableFile
from hegemon.matches.models import Game, Seat, Side
from hegemon_kit.rules import GameError
from hegemon_kit.vocabulary import Vocabulary, vocabulary_of

register = template.Library()


class NamedSide(NamedTuple):
    seat: Seat
    name: str
    version_number: int | None
    is_first: bool
    points: float | None
    """Where they are what counts."""


@register.filter
def players(game: Game) -> list[NamedSide]:
    """One for each side, named as in the replay. The game comes from `game_lists.with_seats`."""
    match, named = game.match, []
    names = match.names and match.layout.seated(match.names, game.rotation)
    for side in _sides(game):
        seat, bot = side.seat, side.seat.version.bot
        name = " + ".join({names[own.number]: 0 for own in side.seats}) if names else bot.name
        number = None if names or bot.is_house else seat.version.number
        is_first = match.has_rivals and seat.rank == 1 and not seat.forfeit
        named.append(
            NamedSide(seat, name, number, is_first, None if match.by_wins else side.points)
        )
    return named


@register.filter
def outcome_for(game: Game, bot: Bot) -> str:
    """One of "won", "tied", "lost", "played" and "forfeited"; empty if the bot did not play."""
    seats = [side.seat for side in _sides(game)]
    own = min(
        (seat for seat in seats if seat.bot_id == bot.pk), key=attrgetter("repeat"), default=None
    )
    if own is None:
        return ""
    if own.forfeit:
        return "forfeited"
    if not game.match.has_rivals:
        return "played"
    if own.rank > 1:
        return "lost"
    return "tied" if sum(seat.rank == 1 for seat in seats) > 1 else "won"


def _sides(game: Game) -> list[Side]:
    return Side.all_of(list(game.seats.all()), game.match.shape)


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
